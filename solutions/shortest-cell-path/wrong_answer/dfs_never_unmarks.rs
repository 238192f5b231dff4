//! Wrong: a cell stays marked once a long path has passed it, so no shorter path can use it.

fn search(grid: &mut [Vec<u8>], r: usize, c: usize, target: (usize, usize)) -> Option<i32> {
    if (r, c) == target {
        return Some(0);
    }
    if std::mem::take(grid.get_mut(r)?.get_mut(c)?) == 0 {
        return None;
    }
    let down_up_left_right =
        [(r + 1, c), (r.wrapping_sub(1), c), (r, c.wrapping_sub(1)), (r, c + 1)];
    let rest = down_up_left_right.into_iter().filter_map(|(r, c)| search(grid, r, c, target));
    Some(rest.min()? + 1)
}

fn main() {
    let input = std::io::read_to_string(std::io::stdin()).unwrap();
    let mut grid: Vec<Vec<u8>> = input
        .lines()
        .skip(1)
        .map(|line| line.split_whitespace().map(|n| n.parse().unwrap()).collect())
        .collect();
    let ends: Vec<usize> = grid.pop().unwrap().into_iter().map(usize::from).collect();
    println!("{}", search(&mut grid, ends[0], ends[1], (ends[2], ends[3])).unwrap_or(-1));
}
