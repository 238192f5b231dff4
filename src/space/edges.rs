//! Edges of trees and graphs, by rank and at random. Vertices here count from 0.

use std::collections::HashSet;

use super::random::Random;
use crate::spec::{Graph, Test};

pub type Edge = (u64, u64);

/// The edge with this number, below `graph.slots(vertices)`.
pub fn slot(graph: &Graph, vertices: u64, number: u64) -> Edge {
    if graph.directed {
        let targets = vertices - u64::from(graph.simple);
        let (from, to) = (number / targets, number % targets);
        return (from, to + u64::from(graph.simple && to >= from));
    }
    let number = u128::from(number);
    let to = (8 * number + 1).isqrt().div_ceil(2);
    ((number - to * (to - 1) / 2) as u64, to as u64 - u64::from(!graph.simple))
}

/// Appends the edges of the tree that has this Prüfer code.
pub fn decode_tree(code: &[u64], degrees: &mut Vec<u32>, edges: &mut Vec<Edge>) {
    degrees.clear();
    degrees.resize(code.len() + 2, 1);
    code.iter().for_each(|vertex| degrees[*vertex as usize] += 1);
    for &parent in code.iter().chain(&[code.len() as u64 + 1]) {
        let leaf = degrees.iter().position(|degree| *degree == 1).unwrap_or(0);
        degrees[leaf] = 0;
        degrees[parent as usize] -= 1;
        edges.push((parent.min(leaf as u64), parent.max(leaf as u64)));
    }
}

pub fn store(graph: &Graph, edges: &[Edge], test: &mut Test) {
    for side in 0..2 {
        let column = &mut test.values[graph.from + side];
        column.clear();
        column.extend(edges.iter().map(|edge| [edge.0, edge.1][side] as i64 + graph.base));
    }
}

/// `count` edges, which must be among `graph.edge_counts(vertices)`.
pub fn draw(graph: &Graph, vertices: u64, count: usize, random: &mut Random) -> Vec<Edge> {
    if graph.acyclic {
        return draw_acyclic(graph, vertices, count, random);
    }
    let mut edges = Vec::with_capacity(count);
    if graph.connected || (count as u64 + 1 >= vertices && random.one_in(3)) {
        draw_tree(vertices, random, &mut edges);
        if graph.directed && random.one_in(2) {
            flip_some(&mut edges, random);
        }
    }
    if edges.len() < count {
        add_edges(graph, vertices, count, random, &mut edges);
    }
    if vertices <= 2 * count as u64 + 2 && !random.one_in(4) {
        let mut labels: Vec<_> = (0..vertices).collect();
        // The first vertex is often the root, so it sometimes stays at the end of a path.
        let kept = usize::from(vertices > 0 && random.one_in(2));
        random.shuffle(&mut labels[kept..]);
        edges
            .iter_mut()
            .for_each(|edge| *edge = (labels[edge.0 as usize], labels[edge.1 as usize]));
    }
    if !random.one_in(8) {
        random.shuffle(&mut edges);
        if !graph.directed {
            flip_some(&mut edges, random);
        }
    }
    edges
}

fn draw_acyclic(graph: &Graph, vertices: u64, count: usize, random: &mut Random) -> Vec<Edge> {
    let plain = Graph { acyclic: false, directed: false, simple: true, ..graph.clone() };
    if !graph.directed {
        // Any edges of a tree are a forest.
        let used = vertices.min(2 * count as u64 + 1);
        let mut edges = draw(
            &Graph { connected: true, ..plain },
            used,
            used.saturating_sub(1) as usize,
            random,
        );
        edges.truncate(count);
        return edges;
    }
    let different = plain.slots(vertices).min(count as u128) as usize;
    let mut edges = draw(&plain, vertices, different, random);
    (different..count).for_each(|_| edges.push(edges[random.index(different)]));
    // Each edge goes forward in one order of the vertices: theirs, its reverse, or any.
    let factor = [1, u64::MAX, random.bits() | 1, random.bits() | 1][random.index(4)];
    let place = |vertex: u64| (vertex + 1).wrapping_mul(factor);
    edges.into_iter().map(|(a, b)| if place(a) < place(b) { (a, b) } else { (b, a) }).collect()
}

fn flip_some(edges: &mut [Edge], random: &mut Random) {
    edges.iter_mut().filter(|_| random.one_in(2)).for_each(|edge| *edge = (edge.1, edge.0));
}

fn draw_tree(vertices: u64, random: &mut Random, edges: &mut Vec<Edge>) {
    let style = random.below(8);
    for child in 1..vertices {
        let parent = match style {
            0 => child - 1,                              // a path
            1 => 0,                                      // a star
            2 => (child - 1) / 2,                        // a binary tree
            3 => (child - 1) & !1,                       // a caterpillar
            4 => (child - 1).min(vertices / 2),          // a broom
            5 => child - 1 - random.below(child.min(4)), // deep
            _ => random.below(child),
        };
        edges.push((parent, child));
    }
}

fn add_edges(
    graph: &Graph,
    vertices: u64,
    count: usize,
    random: &mut Random,
    edges: &mut Vec<Edge>,
) {
    let key = |(from, to): Edge| if graph.directed || from < to { (from, to) } else { (to, from) };
    let mut seen: HashSet<_> = edges.iter().map(|edge| key(*edge)).collect();
    let slots = graph.slots(vertices);
    if graph.simple && slots <= 4 * count as u128 {
        // Too dense to draw edges until they are new.
        let all = (0..slots as u64).map(|number| slot(graph, vertices, number));
        let mut free: Vec<_> = all.filter(|edge| !seen.contains(edge)).collect();
        random.shuffle(&mut free);
        return edges.extend_from_slice(&free[..count - edges.len()]);
    }
    let (style, acyclic) = (random.below(5), random.one_in(3));
    let mut styled = true;
    while edges.len() < count {
        let from = random.below(vertices);
        let to = match style {
            0 if styled => (from + 1 + random.below(3)) % vertices, // neighbours
            1 if styled => random.below(vertices.min(2)),           // hubs
            _ => random.below(vertices),
        };
        let edge = if acyclic { (from.min(to), from.max(to)) } else { (from, to) };
        styled = !graph.simple || (from != to && seen.insert(key(edge)));
        if styled {
            edges.push(edge);
        }
    }
}
