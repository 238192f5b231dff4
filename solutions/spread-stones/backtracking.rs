//! Fills each empty cell in turn from each cell that still has a stone to spare.

use std::io;

fn fewest_moves(stones: &mut [usize]) -> usize {
    let Some(empty) = stones.iter().position(|&count| count == 0) else { return 0 };
    let mut best = usize::MAX;
    for source in 0..stones.len() {
        if stones[source] > 1 {
            let distance = (source / 3).abs_diff(empty / 3) + (source % 3).abs_diff(empty % 3);
            (stones[source], stones[empty]) = (stones[source] - 1, 1);
            best = best.min(distance + fewest_moves(stones));
            (stones[source], stones[empty]) = (stones[source] + 1, 0);
        }
    }
    best
}

fn main() {
    let input = io::read_to_string(io::stdin()).unwrap();
    let mut stones: Vec<usize> = input.split_whitespace().map(|n| n.parse().unwrap()).collect();
    println!("{}", fewest_moves(&mut stones));
}
