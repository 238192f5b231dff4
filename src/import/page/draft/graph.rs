//! What a page promises of a list of edges.

use super::formula::Formula::{self, Apply};
use super::outline::{EdgeList, Holds, Outline};

impl Outline {
    /// Takes `tree`, `simple`, `connected`, `acyclic`, `loopless` or `unrepeated`, and perhaps
    /// the list's name.
    pub fn learn_of_graph(&mut self, fact: &str) -> Option<()> {
        let (kind, name) = fact.split_once(" : ").unwrap_or((fact, ""));
        if kind.is_empty() {
            return Some(());
        }
        let mut lists = self.arrays();
        if !name.is_empty() {
            lists = name.split(" and ").flat_map(|name| self.named(name)).collect();
        }
        lists.retain(|list| {
            !self[*list].columns.is_empty() || self.clone().split(*list, &[]).is_some()
        });
        lists.iter().for_each(|list| _ = self.split(*list, &[]));
        let mut found: Vec<_> =
            lists.into_iter().filter_map(|list| Some((list, self.edge_list(list)?))).collect();
        // Pairs after the edges are queries.
        found.truncate(name.split(" and ").count());
        (!found.is_empty()).then_some(())?;
        found.into_iter().try_for_each(|(list, edges)| self.mark(list, edges, kind))
    }

    pub fn has_edges(&self) -> bool {
        self.ids().any(|it| self.edge_list(it).is_some())
    }

    /// The vertices, if the first two columns of `record` are bounded as the ends of edges are.
    fn edge_list(&self, record: usize) -> Option<EdgeList> {
        let [from, to, ..] = self[record].columns[..] else { return None };
        let is_plain = |it: usize| self[it].holds == Holds::Integers && self[it].axes.len() == 1;
        let is_scalar = |it: &Formula| it.quantities().iter().all(|it| self.rank(*it) == 0);
        let base = self
            .implied_bound(from, false, &is_scalar)?
            .number()
            .filter(|it| (0..=1).contains(it))?;
        let last = self.implied_bound(to, true, &is_scalar).filter(|it| it.number().is_none())?;
        let fresh = EdgeList { vertices: Some(last.plus(1 - base)), base, kinds: Vec::new() };
        (is_plain(from) && is_plain(to)).then(|| self[record].edges.clone().unwrap_or(fresh))
    }

    fn mark(&mut self, record: usize, mut edges: EdgeList, kind: &str) -> Option<()> {
        let ends = [self[record].columns[0], self[record].columns[1]];
        let are_ends = |one: &Formula, other: &Formula| {
            let pair = [one.bare(), other.bare()];
            ends.iter().all(|end| pair.contains(&Some(*end)))
        };
        let is_apart =
            |it: &Formula| matches!(it, Apply("!=", pair) if are_ends(&pair[0], &pair[1]));
        let is_ordered =
            self.inequalities.iter().any(|it| it.gap > 0 && are_ends(&it.low, &it.high));
        let has = |kind: &str| edges.kinds.iter().any(|it| it == kind);
        let is_loopless =
            is_ordered || has("tree") || has("simple") || self.conditions.iter().any(is_apart);
        let is_tree_sized = edges.vertices == Some(self.length(self[record].axes[0]).plus(1));
        let kind = match kind {
            "loopless" => {
                self.conditions.extend(
                    (!is_loopless).then(|| Apply("!=", ends.map(|it| self.element(it)).into())),
                );
                return Some(());
            }
            "unrepeated" if is_loopless => "simple",
            "unrepeated" => {
                return self.is_directed.then(|| self.learn_distinct_columns(record, &ends))?;
            }
            "connected" | "acyclic" if is_tree_sized && !self.is_directed => "tree",
            "tree" if !is_tree_sized => return None,
            "connected" | "acyclic" if self.is_directed != (kind == "acyclic") => return None,
            other => other,
        };
        if matches!(kind, "tree" | "simple") {
            self.conditions.retain(|it| !is_apart(it));
        }
        if !has(kind) {
            edges.kinds.push(kind.to_owned());
        }
        self[record].edges = Some(edges);
        Some(())
    }
}
