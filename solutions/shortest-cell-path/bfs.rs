//! Breadth-first search from the start.

use std::collections::VecDeque;
use std::io;

fn main() {
    let input = io::read_to_string(io::stdin()).unwrap();
    let mut numbers = input.split_whitespace().map(|n| n.parse::<usize>().unwrap());
    let mut next = || numbers.next().unwrap();
    let (h, w) = (next(), next());
    let mut open: Vec<bool> = (0..h * w).map(|_| next() == 1).collect();
    let (start, target) = ((next(), next()), (next(), next()));

    let mut queue = VecDeque::from([(start, 0)]);
    while let Some(((r, c), steps)) = queue.pop_front() {
        if (r, c) == target {
            println!("{steps}");
            return;
        }
        if r < h && c < w && std::mem::take(&mut open[r * w + c]) {
            let sides = [(r + 1, c), (r, c + 1), (r.wrapping_sub(1), c), (r, c.wrapping_sub(1))];
            queue.extend(sides.map(|cell| (cell, steps + 1)));
        }
    }
    println!("-1");
}
