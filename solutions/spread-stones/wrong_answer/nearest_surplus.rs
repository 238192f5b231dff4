//! Wrong: it fills each empty cell from the nearest surplus, which another cell may need more.

use std::io;

fn main() {
    let input = io::read_to_string(io::stdin()).unwrap();
    let mut stones: Vec<u8> = input.split_whitespace().map(|n| n.parse().unwrap()).collect();
    let mut moves = 0;
    for empty in 0..stones.len() {
        if stones[empty] == 0 {
            let (distance, source) = (0..stones.len())
                .filter(|&cell| stones[cell] > 1)
                .map(|cell| ((cell / 3).abs_diff(empty / 3) + (cell % 3).abs_diff(empty % 3), cell))
                .min()
                .unwrap();
            stones[source] -= 1;
            moves += distance;
        }
    }
    println!("{moves}");
}
