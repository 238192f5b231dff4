//! LeetCode's classes named `Node`. Drivers read and write all of them in one form, a table of
//! nodes whose links are row numbers, and know nothing of the site's notations.

mod build;
mod notation;

pub use build::{Traversal, quad_grid, quad_side, split_literal, tree_from};
pub use notation::normalised;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum NodeClass {
    /// A binary tree whose nodes also point along their level.
    Next,
    Neighbors,
    Random,
    Children,
    Quad,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum FieldKind {
    Number,
    Flag,
    /// A row number, or -1.
    Link,
    /// A count, and that many links.
    Links,
}

impl NodeClass {
    pub const ALL: [Self; 5] =
        [Self::Next, Self::Neighbors, Self::Random, Self::Children, Self::Quad];

    /// As a spec spells it.
    pub fn word(self) -> &'static str {
        ["next", "neighbors", "random", "children", "quad"][self as usize]
    }

    /// In the order of a constructor's parameters, and of a row of the table.
    pub fn fields(self) -> &'static [(&'static str, FieldKind)] {
        use FieldKind::{Flag, Link, Links, Number};
        match self {
            Self::Next => &[("val", Number), ("left", Link), ("right", Link), ("next", Link)],
            Self::Neighbors => &[("val", Number), ("neighbors", Links)],
            Self::Random => &[("val", Number), ("next", Link), ("random", Link)],
            Self::Children => &[("val", Number), ("children", Links)],
            Self::Quad => &[
                ("val", Flag),
                ("isLeaf", Flag),
                ("topLeft", Link),
                ("topRight", Link),
                ("bottomLeft", Link),
                ("bottomRight", Link),
            ],
        }
    }

    /// Whether a result must have nodes of its own, and leave the argument's links as they were.
    pub fn is_copied(self) -> bool {
        matches!(self, Self::Neighbors | Self::Random)
    }
}

#[derive(Debug, Clone, Default, PartialEq)]
struct TableNode {
    val: i64,
    is_leaf: bool,
    links: Vec<Option<usize>>,
}

/// Every link is the place of a node. An argument starts at its first node.
#[derive(Debug, Clone, PartialEq)]
pub struct NodeTable {
    class: NodeClass,
    nodes: Vec<TableNode>,
}

impl NodeTable {
    pub fn len(&self) -> usize {
        self.nodes.len()
    }

    /// The number of nodes, then the fields of each.
    pub fn numbers(&self) -> Vec<i64> {
        let mut numbers = vec![self.nodes.len() as i64];
        for node in &self.nodes {
            numbers.push(node.val);
            match self.class.fields()[1].1 {
                FieldKind::Flag => numbers.push(node.is_leaf.into()),
                FieldKind::Links => numbers.push(node.links.len() as i64),
                FieldKind::Number | FieldKind::Link => {}
            }
            numbers.extend(node.links.iter().map(|link| link.map_or(-1, |place| place as i64)));
        }
        numbers
    }

    /// From the fields of each node. None if they are cut short, or a link leads nowhere.
    pub fn from_numbers(class: NodeClass, numbers: &[i64]) -> Option<Self> {
        let (mut numbers, mut nodes) = (numbers.iter().copied(), Vec::new());
        while let Some(val) = numbers.next() {
            let mut node = TableNode { val, ..TableNode::default() };
            for (_, kind) in &class.fields()[1..] {
                let number = numbers.next()?;
                match kind {
                    FieldKind::Number | FieldKind::Flag => node.is_leaf = number != 0,
                    FieldKind::Link => node.links.push(usize::try_from(number).ok()),
                    FieldKind::Links => {
                        for _ in 0..number {
                            node.links.push(usize::try_from(numbers.next()?).ok());
                        }
                    }
                }
            }
            nodes.push(node);
        }
        let mut links = nodes.iter().flat_map(|node| node.links.iter().flatten());
        links.all(|link| *link < nodes.len()).then_some(Self { class, nodes })
    }
}
