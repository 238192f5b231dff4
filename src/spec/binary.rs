//! The shape of a binary tree, kept as the depths of its nodes from left to right.
//!
//! Any numbers name a tree: the first of the least is its root, and so on for each side. So a tree
//! that loses nodes, or has depths changed, is a tree again after [`settle`].

/// The root, and each node's two children.
pub fn links(depths: &[i64]) -> (Option<usize>, Vec<[Option<usize>; 2]>) {
    let (mut children, mut spine) = (vec![[None; 2]; depths.len()], Vec::<usize>::new());
    for (node, depth) in depths.iter().enumerate() {
        while let Some(deeper) = spine.pop_if(|last| depths[*last] > *depth) {
            children[node][0] = Some(deeper);
        }
        if let Some(parent) = spine.last() {
            children[*parent][1] = Some(node);
        }
        spine.push(node);
    }
    (spine.first().copied(), children)
}

/// Replaces the numbers by the true depths in the tree that they name.
pub fn settle(depths: &mut [i64]) {
    let (root, children) = links(depths);
    let mut pending = Vec::from_iter(root.map(|root| (root, 0)));
    while let Some((node, depth)) = pending.pop() {
        depths[node] = depth;
        pending.extend(children[node].iter().flatten().map(|child| (*child, depth + 1)));
    }
}

/// The nodes level by level, with none for a missing child, as LeetCode lists them.
pub fn level_order(depths: &[i64]) -> Vec<Option<usize>> {
    let (root, children) = links(depths);
    let (mut order, mut next) = (vec![root], 0);
    while let Some(item) = order.get(next).copied() {
        order.extend(item.into_iter().flat_map(|node| children[node]));
        next += 1;
    }
    while order.pop_if(|last| last.is_none()).is_some() {}
    order
}

/// The values and depths, from left to right, of a tree in level order. None if a node has no parent.
pub fn from_level_order(items: &[Option<i64>]) -> Option<(Vec<i64>, Vec<i64>)> {
    // For each node in level order: its value, depth and children.
    let mut nodes: Vec<(i64, i64, [Option<usize>; 2])> = Vec::new();
    for (at, value) in items.iter().enumerate().filter_map(|(at, item)| Some((at, (*item)?))) {
        let (node, mut depth) = (nodes.len(), 0);
        if let Some(slot) = at.checked_sub(1) {
            let parent = nodes.get_mut(slot / 2)?;
            parent.2[slot % 2] = Some(node);
            depth = parent.1 + 1;
        }
        nodes.push((value, depth, [None; 2]));
    }
    let (mut tree, mut path) = ((Vec::new(), Vec::new()), Vec::new());
    let mut next = (!nodes.is_empty()).then_some(0);
    loop {
        path.extend(std::iter::successors(next, |node| nodes[*node].2[0]));
        let Some(node) = path.pop() else { return Some(tree) };
        tree.0.push(nodes[node].0);
        tree.1.push(nodes[node].1);
        next = nodes[node].2[1];
    }
}
