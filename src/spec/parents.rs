//! A tree on the vertices from 0, as the parent of each. Vertex 0 is the root, and has -1.

/// The parents in the tree that has these edges.
pub fn of(from: &[i64], to: &[i64]) -> Vec<i64> {
    // Each vertex keeps the xor of its neighbours, so that of a leaf is its parent.
    let (mut degrees, mut parents) = (vec![0_u32; from.len() + 1], vec![0; from.len() + 1]);
    for (one, other) in from.iter().zip(to).chain(to.iter().zip(from)) {
        degrees[*one as usize] += 1;
        parents[*one as usize] ^= other;
    }
    for mut leaf in 1..parents.len() {
        while leaf != 0 && degrees[leaf] == 1 {
            let parent = parents[leaf] as usize;
            (degrees[leaf], degrees[parent]) = (0, degrees[parent] - 1);
            parents[parent] ^= leaf as i64;
            leaf = parent;
        }
    }
    parents[0] = -1;
    parents
}

/// The two ends of the edges. Whether they form a tree is for the spec to check.
pub fn edges(parents: &[i64]) -> Option<[Vec<i64>; 2]> {
    let [-1, others @ ..] = parents else { return None };
    Some([others.to_vec(), (1..).take(others.len()).collect()])
}
