//! Tables of nodes as LeetCode writes them.

use serde_json::{Value, json};

use super::{NodeClass, NodeTable, TableNode};

/// Shared subtrees are written once for each path to them, which could take for ever.
const MAX_ITEMS: usize = 10_000_000;
const CYCLE: &str = "its nodes form a cycle";

/// The items of a list, or what is wrong with the nodes.
type Items = Result<Vec<Value>, &'static str>;

impl NodeTable {
    pub fn argument_text(&self) -> String {
        let root = (!self.nodes.is_empty()).then_some(0);
        let items = match self.class {
            NodeClass::Next => self.level_order(root, 2, |node| node.val.into()),
            _ => self.items(root),
        };
        Value::from(items.unwrap_or_default()).to_string()
    }

    /// The result that starts at `root`. The first `given` nodes are the argument's, of which it
    /// must be a copy.
    pub fn result_text(&self, root: Option<usize>, given: usize) -> Result<String, &'static str> {
        if self.reached(root).iter().any(|place| *place < given) {
            return Err("it shares nodes with the argument, so it is no copy");
        }
        let is_intact = |(place, node): (usize, &TableNode)| {
            let next = Some(place + 1).filter(|next| *next < given);
            node.links.iter().flatten().all(|link| *link < given)
                && (self.class != NodeClass::Random || node.links[0] == next)
        };
        if !self.nodes.iter().take(given).enumerate().all(is_intact) {
            return Err("the links of the argument were changed");
        }
        Ok(Value::from(self.items(root)?).to_string().replace('"', ""))
    }

    fn items(&self, root: Option<usize>) -> Items {
        match self.class {
            NodeClass::Next => self.levels(root),
            NodeClass::Neighbors => self.adjacency(root),
            NodeClass::Random => self.pairs(root),
            NodeClass::Children => self.families(root),
            // Any value is right for a node that is no leaf.
            NodeClass::Quad => self.level_order(root, 4, |node| {
                json!([i64::from(node.is_leaf), if node.is_leaf { node.val } else { 1 }])
            }),
        }
    }

    fn reached(&self, root: Option<usize>) -> Vec<usize> {
        let (mut seen, mut pending) = (vec![false; self.nodes.len()], Vec::from_iter(root));
        while let Some(place) = pending.pop() {
            if !std::mem::replace(&mut seen[place], true) {
                pending.extend(self.nodes[place].links.iter().flatten());
            }
        }
        (0..seen.len()).filter(|place| seen[*place]).collect()
    }

    /// The levels of a tree whose children are each node's first `arity` links.
    fn tree_levels(
        &self,
        root: Option<usize>,
        arity: usize,
    ) -> Result<Vec<Vec<usize>>, &'static str> {
        let (mut levels, mut level, mut count) = (Vec::new(), Vec::from_iter(root), 0);
        while !level.is_empty() {
            let below =
                level.iter().flat_map(|it| self.nodes[*it].links.iter().take(arity).flatten());
            let below: Vec<_> = below.copied().take(MAX_ITEMS).collect();
            count += below.len();
            if levels.len() == self.nodes.len() || count >= MAX_ITEMS {
                return Err(CYCLE);
            }
            levels.push(std::mem::replace(&mut level, below));
        }
        Ok(levels)
    }

    fn level_order(
        &self,
        root: Option<usize>,
        arity: usize,
        item: fn(&TableNode) -> Value,
    ) -> Items {
        let parents = self.tree_levels(root, arity)?.concat();
        let below = parents.iter().flat_map(|place| &self.nodes[*place].links[..arity]);
        let item = |link: &Option<usize>| link.map_or(Value::Null, |it| item(&self.nodes[it]));
        Ok(trimmed([&root].into_iter().chain(below).map(item).collect()))
    }

    /// Level order, with `null` before each node's children.
    fn families(&self, root: Option<usize>) -> Items {
        let mut items = Vec::from_iter(root.map(|root| self.nodes[root].val.into()));
        for parent in self.tree_levels(root, usize::MAX)?.concat() {
            items.push(Value::Null);
            for child in &self.nodes[parent].links {
                items.push(self.nodes[child.ok_or("a child is null")?].val.into());
            }
        }
        Ok(trimmed(items))
    }

    fn chain(&self, first: Option<usize>, link: usize) -> Result<Vec<usize>, &'static str> {
        let chain = std::iter::successors(first, |place| self.nodes[*place].links[link]);
        let chain: Vec<_> = chain.take(self.nodes.len() + 1).collect();
        if chain.len() > self.nodes.len() { Err(CYCLE) } else { Ok(chain) }
    }

    /// Each level as its `next` links lead, and `#`.
    fn levels(&self, root: Option<usize>) -> Items {
        let mut items = Vec::new();
        for level in self.tree_levels(root, 2)? {
            let chain = self.chain(Some(level[0]), 2)?;
            items.extend(chain.iter().map(|place| Value::from(self.nodes[*place].val)));
            items.push("#".into());
            if items.len() > MAX_ITEMS {
                return Err("its `next` links leave their levels");
            }
        }
        Ok(items)
    }

    /// Each node's value, and the position that its `random` points to.
    fn pairs(&self, head: Option<usize>) -> Items {
        let (chain, mut positions) = (self.chain(head, 0)?, vec![None; self.nodes.len()]);
        chain.iter().enumerate().for_each(|(position, it)| positions[*it] = Some(position));
        let pair = |place: &usize| {
            let TableNode { val, links, .. } = &self.nodes[*place];
            let target = links[1].map(|it| positions[it].ok_or("a `random` link leaves the list"));
            Ok(json!([val, target.transpose()?]))
        };
        chain.iter().map(pair).collect()
    }

    /// For the values from 1 on, those of the neighbours in ascending order.
    fn adjacency(&self, root: Option<usize>) -> Items {
        if root.is_some_and(|root| self.nodes[root].val != 1) {
            return Err("it does not start at the node with the value 1");
        }
        let mut nodes: Vec<_> = self.reached(root).iter().map(|it| &self.nodes[*it]).collect();
        nodes.sort_by_key(|node| node.val);
        let row = |(node, wanted): (&&TableNode, i64)| {
            if node.val != wanted {
                return Err("its nodes do not have the values from 1 on, each once");
            }
            let values = node.links.iter().map(|link| Some(self.nodes[(*link)?].val));
            let mut values: Vec<_> = values.collect::<Option<_>>().ok_or("a neighbour is null")?;
            values.sort_unstable();
            Ok(values.into())
        };
        nodes.iter().zip(1..).map(row).collect()
    }
}

fn trimmed(mut items: Vec<Value>) -> Vec<Value> {
    while items.pop_if(|item| item.is_null()).is_some() {}
    items
}

/// A pasted result as [`NodeTable::result_text`] would write it; none if it is of another form.
pub fn normalised(class: NodeClass, value: &Value) -> Option<Value> {
    let item = |item: &Value| {
        let mut row = item.as_array().cloned();
        match (class, row.as_deref_mut()) {
            (NodeClass::Next | NodeClass::Children, None) => {}
            (NodeClass::Quad, None) if item.is_null() => {}
            (NodeClass::Quad, Some([is_leaf, val])) if *is_leaf == 0 => *val = 1.into(),
            (NodeClass::Quad | NodeClass::Random, Some([_, _])) => {}
            (NodeClass::Neighbors, Some(row)) => row.sort_by_key(Value::as_i64),
            _ => return None,
        }
        Some(row.map_or_else(|| item.clone(), Value::from))
    };
    Some(trimmed(value.as_array()?.iter().map(item).collect::<Option<_>>()?).into())
}
