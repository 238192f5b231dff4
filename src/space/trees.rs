//! Shapes of binary trees, by rank and at random, as the depths of their nodes from left to right.

use super::random::Random;
use super::sequence::{TOO_MANY, take_digit};

/// Past this many nodes, 128 bits do not hold the number of shapes.
const MAX_COUNTED: usize = 80;

/// The Catalan numbers up to `nodes`, or up to one that is too large.
pub fn shape_counts(nodes: usize) -> Vec<u128> {
    let mut counts = vec![1_u128];
    while counts.len() <= nodes.min(MAX_COUNTED) && counts.last() != Some(&TOO_MANY) {
        let splits = counts.iter().zip(counts.iter().rev());
        counts.push(
            splits.map(|(left, right)| left.saturating_mul(*right)).fold(0, u128::saturating_add),
        );
    }
    counts
}

/// Appends the shape at `rank` among those of `nodes` nodes, with its root at `depth`.
pub fn unrank(counts: &[u128], nodes: usize, mut rank: u128, depth: i64, out: &mut Vec<i64>) {
    for left in 0..nodes {
        let right = nodes - 1 - left;
        let Some(later) = rank.checked_sub(counts[left] * counts[right]) else {
            let right_rank = take_digit(&mut rank, counts[right]);
            unrank(counts, left, rank, depth + 1, out);
            out.push(depth);
            return unrank(counts, right, right_rank, depth + 1, out);
        };
        rank = later;
    }
}

pub fn draw(nodes: usize, random: &mut Random) -> Vec<i64> {
    let (style, mut depths) = (random.below(12), vec![0; nodes]);
    let mut pending = vec![(0..nodes, 0)];
    while let Some((stretch, depth)) = pending.pop() {
        let Some(others) = stretch.len().checked_sub(1) else { continue };
        let half = (stretch.len() + 1).next_power_of_two() / 2;
        let left = match style {
            0 => 0,                                             // a path to the right
            1 => others,                                        // to the left
            2 => others * random.index(2),                      // a crooked path
            3 => others.saturating_sub(random.index(3)),        // deep
            4 => (others + random.index(2)) / 2,                // balanced
            5 => (half - 1).min(others + 1 - half.div_ceil(2)), // complete
            // Its own mirror image, if the count is odd: the sides of the root split alike.
            6 if depth > 0 && stretch.start > nodes / 2 => others - others / 3,
            6 => others / if depth > 0 { 3 } else { 2 },
            _ => random.index(others + 1),
        };
        let root = stretch.start + left;
        depths[root] = depth;
        pending.extend([(stretch.start..root, depth + 1), (root + 1..stretch.end, depth + 1)]);
    }
    depths
}
