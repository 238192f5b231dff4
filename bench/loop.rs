//! The loop that one would write to call the function on every 4x5 grid, on two cores.

#[rustfmt::skip]
mod topcoder;

fn half(first: u32) -> i64 {
    let cell = |grid: u32, index: u32| if grid >> index & 1 == 1 { '#' } else { '.' };
    let rows = |grid| (0..4).map(|r| (0..5).map(|c| cell(grid, r * 5 + c)).collect()).collect();
    let moves = |grid| i64::from(topcoder::MovingCandies::min_moved(rows(grid)));
    (first..1 << 20).step_by(2).map(moves).sum()
}

fn main() {
    let other = std::thread::spawn(|| half(1));
    println!("{}", half(0) + other.join().unwrap());
}
