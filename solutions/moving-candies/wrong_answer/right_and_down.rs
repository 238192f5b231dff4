//! Wrong: it steps only right and down, but the cheapest path may have to turn back.

use std::io;

fn main() {
    let input = io::read_to_string(io::stdin()).unwrap();
    let rows: Vec<&str> = input.split_whitespace().skip(2).collect();
    let (h, w) = (rows.len(), rows[0].len());

    let mut best = vec![i32::MAX; w];
    best[0] = 0;
    for row in &rows {
        let mut left = i32::MAX;
        for (above, cell) in best.iter_mut().zip(row.bytes()) {
            left = left.min(*above) + i32::from(cell == b'.');
            *above = left;
        }
    }
    let enough = input.matches('#').count() >= h + w - 1;
    println!("{}", if enough { best[w - 1] } else { -1 });
}
