//! Dynamic programming over (cell, path length). A path cannot be longer than the number of
//! candies, and it costs one move for each empty cell on it.

use std::io;

const UNREACHED: i32 = 1 << 20;

fn fewest_moves(rows: &[&str]) -> Option<i32> {
    // A border of unreached cells saves the bounds checks.
    let stride = rows[0].len() + 2;
    let mut cost = vec![UNREACHED; (rows.len() + 2) * stride];
    for (r, row) in rows.iter().enumerate() {
        for (c, cell) in row.bytes().enumerate() {
            cost[(r + 1) * stride + c + 1] = i32::from(cell == b'.');
        }
    }
    let (start, goal) = (stride + 1, cost.len() - stride - 2);
    let candies = cost.iter().filter(|&&moves| moves == 0).count();

    let mut best = vec![UNREACHED; cost.len()];
    best[start] = cost[start];
    let mut longer = best.clone();
    for _ in 1..candies {
        for cell in start..=goal {
            let before = best[cell - 1].min(best[cell + 1]);
            let before = before.min(best[cell - stride]).min(best[cell + stride]);
            longer[cell] = best[cell].min(before + cost[cell]);
        }
        std::mem::swap(&mut best, &mut longer);
    }
    (best[goal] < UNREACHED).then_some(best[goal])
}

fn main() {
    let input = io::read_to_string(io::stdin()).unwrap();
    let rows: Vec<&str> = input.split_whitespace().skip(2).collect();
    println!("{}", fewest_moves(&rows).unwrap_or(-1));
}
