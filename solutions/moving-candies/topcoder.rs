//! Topcoder style. Dijkstra over (cell, path length), where each empty cell costs one move.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

pub struct MovingCandies;

impl MovingCandies {
    pub fn min_moved(t: Vec<String>) -> i32 {
        let (h, w) = (t.len(), t[0].len());
        let candies: usize = t.iter().map(|row| row.matches('#').count()).sum();
        let cost = |r: usize, c: usize| i32::from(t[r].as_bytes()[c] == b'.');

        // Paths leave the heap cheapest first, so a later one is of use only if it is shorter.
        let mut shortest = vec![candies + 1; h * w];
        let mut paths = BinaryHeap::from([Reverse((cost(0, 0), 1, 0, 0))]);
        while let Some(Reverse((moves, length, r, c))) = paths.pop() {
            if length >= shortest[r * w + c] {
                continue;
            }
            if (r, c) == (h - 1, w - 1) {
                return moves;
            }
            shortest[r * w + c] = length;
            for (r, c) in [(r + 1, c), (r, c + 1), (r.wrapping_sub(1), c), (r, c.wrapping_sub(1))] {
                if r < h && c < w && length + 1 < shortest[r * w + c] {
                    paths.push(Reverse((moves + cost(r, c), length + 1, r, c)));
                }
            }
        }
        -1
    }
}
