//! The rules that the edges of a graph must keep. They take one edge at a time.

use std::collections::{HashMap, HashSet};

use super::{Fault, Graph, Test};

/// Which vertices the edges so far have joined.
pub struct Components {
    /// For each low vertex, how far below it its parent is; 0 for a root.
    steps: Vec<u32>,
    /// The parents of the vertices past `steps`.
    parents: HashMap<i64, i64>,
    joins: u64,
}

impl Components {
    /// Takes any vertices from 0 up, and is fastest for those up to `usual`.
    pub fn new(usual: u64) -> Self {
        Self { steps: vec![0; usual.min(1 << 24) as usize + 1], parents: HashMap::new(), joins: 0 }
    }

    fn parent(&self, vertex: i64) -> i64 {
        match self.steps.get(vertex as usize) {
            Some(step) => vertex - i64::from(*step),
            None => self.parents.get(&vertex).copied().unwrap_or(vertex),
        }
    }

    fn link(&mut self, vertex: i64, parent: i64) {
        match self.steps.get_mut(vertex as usize) {
            Some(step) => *step = (vertex - parent) as u32,
            None => drop(self.parents.insert(vertex, parent)),
        }
    }

    /// The least vertex of its component.
    pub fn root(&mut self, mut vertex: i64) -> i64 {
        while self.parent(vertex) != vertex {
            let grandparent = self.parent(self.parent(vertex));
            self.link(vertex, grandparent);
            vertex = grandparent;
        }
        vertex
    }

    /// Joins two vertices; false if they were joined already.
    pub fn join(&mut self, a: i64, b: i64) -> bool {
        let (a, b) = (self.root(a), self.root(b));
        if a != b {
            self.link(a.max(b), a.min(b));
            self.joins += 1;
        }
        a != b
    }
}

/// Checks the edges of one graph in one test.
pub struct EdgeCheck<'a> {
    graph: &'a Graph,
    vertices: u64,
    seen: HashSet<(i64, i64)>,
    components: Components,
    /// The edges, if directed cycles are forbidden.
    arcs: Vec<(i64, i64)>,
}

impl<'a> EdgeCheck<'a> {
    pub fn new(graph: &'a Graph, test: &Test) -> Result<Self, Fault> {
        let vertices = graph.vertex_count(test)?;
        let components = Components::new(if graph.connected { vertices } else { 0 });
        Ok(Self { graph, vertices, seen: HashSet::new(), components, arcs: Vec::new() })
    }

    pub fn push(&mut self, from: i64, to: i64) -> Result<(), Fault> {
        let graph = self.graph;
        if graph.acyclic && graph.directed {
            self.arcs.push((from, to));
        }
        let is_forest = graph.tree || (graph.acyclic && !graph.directed);
        let joins = (graph.connected || is_forest) && self.components.join(from, to);
        let key = if graph.directed || from < to { (from, to) } else { (to, from) };
        let why = if graph.simple && from == to {
            "is a loop"
        } else if is_forest && !joins {
            "closes a cycle"
        } else if graph.simple && !graph.tree && !self.seen.insert(key) {
            "is repeated"
        } else {
            return Ok(());
        };
        Err(Fault::new(&graph.span, format!("the edge {from} {to} {why}")))
    }

    pub fn finish(&self) -> Result<(), Fault> {
        let parts = self.vertices.saturating_sub(self.components.joins);
        let message = match parts {
            0 if self.graph.tree => "a tree has at least one vertex".to_owned(),
            2.. if self.graph.connected => format!("the edges leave {parts} separate components"),
            _ if !is_acyclic(&self.arcs) => "the edges have a cycle".to_owned(),
            _ => return Ok(()),
        };
        Err(Fault::new(&self.graph.span, message))
    }
}

/// Whether directed edges have no cycle: vertices that nothing enters can all be taken away.
fn is_acyclic(edges: &[(i64, i64)]) -> bool {
    let mut vertices: HashMap<i64, (usize, Vec<i64>)> = HashMap::new();
    for &(from, to) in edges {
        vertices.entry(from).or_default().1.push(to);
        vertices.entry(to).or_default().0 += 1;
    }
    let sources = vertices.iter().filter(|(_, (entering, _))| *entering == 0);
    let mut sources: Vec<_> = sources.map(|(vertex, _)| *vertex).collect();
    while let Some((_, targets)) = sources.pop().and_then(|source| vertices.remove(&source)) {
        for target in targets {
            let entering = &mut vertices.entry(target).or_default().0;
            *entering -= 1;
            sources.extend((*entering == 0).then_some(target));
        }
    }
    vertices.is_empty()
}
