//! Tries every simple path from the start to the target.

use std::io;

type Cell = (usize, usize);

fn shortest(open: &mut [Vec<bool>], (r, c): Cell, target: Cell) -> Option<i32> {
    if (r, c) == target {
        return Some(0);
    }
    if !*open.get(r)?.get(c)? {
        return None;
    }
    open[r][c] = false;
    let rest = [(r + 1, c), (r, c + 1), (r.wrapping_sub(1), c), (r, c.wrapping_sub(1))]
        .into_iter()
        .filter_map(|side| shortest(open, side, target))
        .min();
    open[r][c] = true;
    Some(rest? + 1)
}

fn main() {
    let input = io::read_to_string(io::stdin()).unwrap();
    let numbers: Vec<usize> = input.split_whitespace().map(|n| n.parse().unwrap()).collect();
    let [_, w, ref cells @ .., sr, sc, tr, tc] = numbers[..] else { panic!("too short an input") };
    let mut open: Vec<Vec<bool>> =
        cells.chunks(w).map(|row| row.iter().map(|&cell| cell == 1).collect()).collect();
    println!("{}", shortest(&mut open, (sr, sc), (tr, tc)).unwrap_or(-1));
}
