//! From a test's variables to nodes and traversals, and from pasted ones back to the variables.

use std::collections::{HashMap, VecDeque};

use serde_json::Value;

use super::{NodeClass, NodeTable, TableNode};
use crate::spec::{Spec, Structure, Test, binary};

/// The deepest quad tree that is pasted: its grid has a million cells.
const MAX_QUAD_DEPTH: u32 = 10;

impl NodeTable {
    /// `sources` are the variables in the brackets of the `call` line.
    pub fn of(spec: &Spec, class: NodeClass, sources: &[usize], test: &Test) -> Self {
        let [first, last] = [0, sources.len() - 1].map(|at| &test.values[sources[at]]);
        let node = |val: i64, links: Vec<Option<usize>>| TableNode { val, is_leaf: false, links };
        let within = |place: usize| (place < first.len()).then_some(place);
        let mut nodes = Vec::new();
        match class {
            NodeClass::Next => {
                let order = match spec.variables[sources[0]].structure {
                    Structure::Binary => binary::level_order(&test.values[sources[0] - 1]),
                    _ => (0..first.len()).map(Some).collect(),
                };
                for (slot, place) in order.iter().enumerate() {
                    let Some(place) = place else { continue };
                    nodes.push(node(first[*place], vec![None; 3]));
                    if let Some(slot) = slot.checked_sub(1) {
                        nodes[slot / 2].links[slot % 2] = Some(nodes.len() - 1);
                    }
                }
            }
            NodeClass::Neighbors => {
                let Some(graph) = spec.blocks[spec.variables[sources[0]].block].graph() else {
                    return Self { class, nodes };
                };
                let count = graph.vertex_count(test).unwrap_or(0) as i64;
                nodes.extend((1..=count).map(|val| node(val, Vec::new())));
                for (from, to) in first.iter().zip(last).chain(last.iter().zip(first)) {
                    nodes[(from - graph.base) as usize]
                        .links
                        .push(Some((to - graph.base) as usize));
                }
                nodes.iter_mut().for_each(|node| node.links.sort_unstable());
            }
            NodeClass::Random => {
                nodes.extend(first.iter().zip(last).enumerate().map(|(place, (val, target))| {
                    node(*val, vec![within(place + 1), usize::try_from(*target).ok()])
                }));
            }
            NodeClass::Children => {
                nodes.extend(first.iter().map(|val| node(*val, Vec::new())));
                for (child, parent) in (1..first.len()).zip(last) {
                    nodes[*parent as usize].links.push(Some(child));
                }
            }
            NodeClass::Quad => {
                let side = first.len().isqrt();
                add_square(&mut nodes, (first, side), 0, side);
            }
        }
        Self { class, nodes }
    }
}

/// Where the quarters of the square with this `corner` start, in a grid so `wide`.
fn quarters(corner: usize, side: usize, wide: usize) -> [usize; 4] {
    [0, 1, wide, wide + 1].map(|step| corner + step * (side / 2))
}

fn add_square(nodes: &mut Vec<TableNode>, grid: (&[i64], usize), corner: usize, side: usize) {
    let ((cells, wide), place) = (grid, nodes.len());
    let mut rows = (0..side).map(|row| &cells[corner + row * wide..][..side]);
    let is_leaf = rows.all(|row| row.iter().all(|cell| *cell == cells[corner]));
    let val = if is_leaf { cells[corner] } else { 1 };
    nodes.push(TableNode { val, is_leaf, links: vec![None; 4] });
    for (link, quarter) in quarters(corner, side, wide).into_iter().enumerate() {
        if !is_leaf {
            nodes[place].links[link] = Some(nodes.len());
            add_square(nodes, grid, quarter, side / 2);
        }
    }
}

/// The corner, depth and value of each leaf of a pasted quad tree, in a grid so `wide`.
fn quad_leaves(literal: &Value, wide: usize) -> Option<Vec<(usize, u32, i64)>> {
    let (mut squares, mut leaves) = (VecDeque::from([Some((0, 0))]), Vec::new());
    for item in literal.as_array()? {
        match (squares.pop_front()?, item.as_array().map(Vec::as_slice)) {
            (None, None) => {}
            (Some((corner, depth)), Some([is_leaf, val])) if *is_leaf == 1 => {
                leaves.push((corner, depth, val.as_i64()?));
                squares.extend([None; 4]);
            }
            (Some((corner, depth @ ..MAX_QUAD_DEPTH)), Some([_, _])) => {
                squares
                    .extend(quarters(corner, wide >> depth, wide).map(|it| Some((it, depth + 1))));
            }
            _ => return None,
        }
    }
    squares.iter().all(Option::is_none).then_some(leaves)
}

/// The side of the smallest grid that has this quad tree.
pub fn quad_side(literal: &Value) -> Option<usize> {
    quad_leaves(literal, 0)?.iter().map(|(_, depth, _)| 1 << depth).max()
}

/// The grid of a quad tree, for a `wide` that is at least its [`quad_side`].
pub fn quad_grid(literal: &Value, wide: usize) -> Option<Value> {
    let mut cells = vec![0; wide * wide];
    for (corner, depth, val) in quad_leaves(literal, wide)? {
        let side = wide >> depth;
        (0..side).for_each(|row| cells[corner + row * wide..][..side].fill(val));
    }
    Some(cells.chunks(wide).collect())
}

/// The two lists from which a pasted graph, list with `random` or N-ary tree is made.
/// `base` is the first vertex of a graph.
pub fn split_literal(class: NodeClass, literal: &Value, base: i64) -> Option<[Vec<i64>; 2]> {
    let (items, mut first, mut second) = (literal.as_array()?, Vec::new(), Vec::new());
    let (mut parent, mut back) = (-1, Vec::new());
    for (item, place) in items.iter().zip(0_i64..) {
        match (class, item.as_array().map(Vec::as_slice)) {
            (NodeClass::Neighbors, Some(row)) => {
                for neighbour in row {
                    let (from, to) = (place + base, neighbour.as_i64()?.checked_add(base - 1)?);
                    if from < to {
                        first.push(from);
                        second.push(to);
                    } else {
                        back.push((to, from));
                    }
                }
            }
            (NodeClass::Random, Some([val, target])) => {
                first.push(val.as_i64()?);
                second.push(if target.is_null() { -1 } else { target.as_i64()? });
            }
            (NodeClass::Children, None) if item.is_null() => parent += 1,
            (NodeClass::Children, None) => {
                second.extend((!first.is_empty()).then_some(parent));
                first.push(item.as_i64()?);
            }
            _ => return None,
        }
    }
    // An edge is listed at both of its ends.
    let mut forth: Vec<_> = first.iter().copied().zip(second.iter().copied()).collect();
    [&mut forth, &mut back].into_iter().for_each(|edges| edges.sort_unstable());
    (class != NodeClass::Neighbors || forth == back).then_some([first, second])
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Traversal {
    Preorder,
    Inorder,
    Postorder,
}

impl Traversal {
    pub const WORDS: [(&str, Self); 3] =
        [("preorder", Self::Preorder), ("inorder", Self::Inorder), ("postorder", Self::Postorder)];

    /// The values of a tree that is kept from left to right, in this order.
    pub fn of(self, values: &[i64], depths: &[i64]) -> Vec<i64> {
        let (root, children) = binary::links(depths);
        let (mut order, mut pending) = (Vec::new(), Vec::from_iter(root));
        while let Some(node) = pending.pop() {
            order.push(values[node]);
            let [left, right] = children[node];
            let later_first = if self == Self::Preorder { [right, left] } else { [left, right] };
            pending.extend(later_first.into_iter().flatten());
        }
        match self {
            Self::Preorder => order,
            Self::Inorder => values.to_vec(),
            Self::Postorder => order.into_iter().rev().collect(),
        }
    }
}

/// The values and depths of a tree with these traversals, if their values tell the nodes apart.
pub fn tree_from(given: &[(Traversal, Vec<i64>)], is_sorted: bool) -> Option<(Vec<i64>, Vec<i64>)> {
    let find = |wanted| given.iter().find(|(order, _)| *order == wanted).map(|(_, it)| it);
    let (preorder, postorder) = (find(Traversal::Preorder), find(Traversal::Postorder));
    let mut values = match (find(Traversal::Inorder), preorder, postorder) {
        (Some(inorder), ..) => inorder.clone(),
        (_, Some(preorder), Some(postorder)) => some_inorder(preorder, postorder),
        _ => given.first()?.1.clone(),
    };
    if is_sorted {
        values.sort_unstable();
    }
    // A node comes before its descendants in either of these.
    let from_top = preorder.cloned().or(postorder.map(|it| it.iter().rev().copied().collect()));
    let ranks: HashMap<_, _> = from_top.into_iter().flatten().zip(0..).collect();
    let mut depths: Vec<i64> =
        values.iter().map(|it| ranks.get(it).copied().unwrap_or(0)).collect();
    binary::settle(&mut depths);
    let fits = given.iter().all(|(order, wanted)| order.of(&values, &depths) == *wanted);
    fits.then_some((values, depths))
}

/// An only child is taken to be on the left.
fn some_inorder(preorder: &[i64], postorder: &[i64]) -> Vec<i64> {
    let (mut inorder, mut path, mut ends) = (Vec::new(), Vec::new(), postorder.iter().peekable());
    for value in preorder {
        path.push((*value, false));
        while let Some((done, is_listed)) = path.pop_if(|(it, _)| ends.next_if_eq(&&*it).is_some())
        {
            inorder.extend((!is_listed).then_some(done));
            if let Some((parent, is_listed @ false)) = path.last_mut() {
                inorder.push(*parent);
                *is_listed = true;
            }
        }
    }
    inorder
}
