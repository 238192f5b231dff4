//! Tries every simple path from corner to corner that the candies suffice to cover.

use std::io;

/// The fewest empty cells on a path from (`r`, `c`) to the last corner, of at most `candies` cells.
fn fewest_empty(grid: &mut [Vec<u8>], r: usize, c: usize, candies: usize) -> Option<i32> {
    const ON_PATH: u8 = b'*';
    let cell = *grid.get(r)?.get(c)?;
    let steps_left = (grid.len() - 1 - r) + (grid[0].len() - 1 - c);
    if cell == ON_PATH || candies <= steps_left {
        return None;
    }
    let cost = i32::from(cell == b'.');
    if steps_left == 0 {
        return Some(cost);
    }
    grid[r][c] = ON_PATH;
    let rest = [(r + 1, c), (r, c + 1), (r.wrapping_sub(1), c), (r, c.wrapping_sub(1))]
        .into_iter()
        .filter_map(|(r, c)| fewest_empty(grid, r, c, candies - 1))
        .min();
    grid[r][c] = cell;
    Some(cost + rest?)
}

fn main() {
    let input = io::read_to_string(io::stdin()).unwrap();
    let mut grid: Vec<Vec<u8>> = input.split_whitespace().skip(2).map(Vec::from).collect();
    let candies = input.matches('#').count();
    println!("{}", fewest_empty(&mut grid, 0, 0, candies).unwrap_or(-1));
}
