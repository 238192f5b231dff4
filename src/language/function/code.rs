//! A parsed source that can be searched, and edited without moving any line.

use std::borrow::Cow;
use std::ops::Range;
use std::path::Path;

use tree_sitter::{Node, Parser, Tree};

use crate::text::pattern;

pub struct Code<'a> {
    pub source: &'a str,
    /// It need not exist; the source's own headers and modules are looked for beside it.
    pub path: &'a Path,
    /// The source with blanks for comments and the insides of literals. Every byte keeps its place.
    pub masked: String,
    grammar: tree_sitter::Language,
    tree: Tree,
}

/// Text that replaces a range of the source. It has no line ends; those of the range are kept.
pub type Edit = (Range<usize>, String);

pub fn insertion(at: usize, text: impl Into<String>) -> Edit {
    (at..at, text.into())
}

/// Keeps the columns too.
pub fn erasure(range: Range<usize>) -> Edit {
    (range.clone(), " ".repeat(range.len()))
}

/// `text` with spaces for all but the line ends of `ranges`.
pub fn blanked(text: &str, ranges: impl IntoIterator<Item = Range<usize>>) -> String {
    let mut bytes = text.as_bytes().to_vec();
    for range in ranges {
        bytes[range].iter_mut().filter(|byte| **byte != b'\n').for_each(|byte| *byte = b' ');
    }
    // A range that cuts a character leaves bytes that must keep their places too.
    let chunks = bytes.utf8_chunks();
    chunks.map(|chunk| chunk.valid().to_owned() + &" ".repeat(chunk.invalid().len())).collect()
}

/// The named children of `node`, without comments.
pub fn children(node: Node) -> Vec<Node> {
    node.named_children(&mut node.walk())
        .filter(|child| !child.kind().contains("comment"))
        .collect()
}

/// Whether a keyword or a node of this kind stands directly in `node`.
pub fn has_child(node: Node, kind: &str) -> bool {
    node.children(&mut node.walk()).any(|child| child.kind() == kind)
}

/// The nodes around `node`, innermost first.
pub fn ancestors(node: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    std::iter::successors(node.parent(), Node::parent)
}

/// All that is under `node`, in the order of the text, but not what is under the kinds `closed`.
pub fn descendants<'t>(node: Node<'t>, closed: &[&str]) -> Vec<Node<'t>> {
    let (mut found, mut cursor) = (Vec::new(), node.walk());
    let mut moved = cursor.goto_first_child();
    while moved {
        found.push(cursor.node());
        moved = !closed.contains(&cursor.node().kind()) && cursor.goto_first_child();
        while !moved {
            moved = cursor.goto_next_sibling();
            if !moved && !cursor.goto_parent() {
                break;
            }
        }
    }
    found
}

fn parse(grammar: &tree_sitter::Language, text: &str) -> Tree {
    let mut parser = Parser::new();
    parser.set_language(grammar).expect("a grammar of this version");
    // A letter of another encoding may be part of a name.
    let text = text.replace(char::REPLACEMENT_CHARACTER, "___");
    parser.parse(text, None).expect("a parser with a grammar and no deadline")
}

/// Whether nodes of this kind, in any grammar, hold prose or data.
fn is_inert(kind: &str) -> bool {
    let endings = ["comment", "_content", "_fragment", "char_literal", "character_literal"];
    let others = ["escape_sequence", "regex_pattern", "rune_literal", "verbatim_string_literal"];
    endings.iter().any(|ending| kind.ends_with(ending)) || others.contains(&kind)
}

impl<'a> Code<'a> {
    pub fn parse(
        grammar: impl Into<tree_sitter::Language>,
        source: &'a str,
        path: &'a Path,
    ) -> Self {
        let grammar = grammar.into();
        let tree = parse(&grammar, source);
        let inert = descendants(tree.root_node(), &[]).into_iter().filter(|n| is_inert(n.kind()));
        let masked = blanked(
            source,
            inert.map(|node| {
                let text = source.get(node.byte_range()).unwrap_or_default();
                let quote = usize::from(
                    text.len() > 2
                        && text.starts_with('\'')
                        && text.ends_with('\'')
                        && node.kind().ends_with("literal"),
                );
                node.start_byte() + quote..node.end_byte() - quote
            }),
        );
        Code { source, path, masked, grammar, tree }
    }

    /// Takes the tree from `text`, which is the source with some of it blanked.
    pub fn reparse(&mut self, text: &str) {
        self.tree = parse(&self.grammar, text);
    }

    pub fn file_name(&self) -> Cow<'a, str> {
        self.path.file_name().unwrap_or_default().to_string_lossy()
    }

    pub fn root(&self) -> Node<'_> {
        self.tree.root_node()
    }

    /// The nodes of these kinds, in the order of the text.
    pub fn find(&self, kinds: &[&str]) -> Vec<Node<'_>> {
        let mut found = descendants(self.root(), &[]);
        found.retain(|node| node.is_named() && kinds.contains(&node.kind()));
        found
    }

    /// The innermost node that spans `range`.
    pub fn node_at(&self, range: &Range<usize>) -> Node<'_> {
        self.root().descendant_for_byte_range(range.start, range.end).unwrap_or(self.root())
    }

    /// The masked text of `node`, on one line.
    pub fn text(&self, node: Node) -> String {
        self.line(node.byte_range())
    }

    /// The masked text of `range`, on one line.
    pub fn line(&self, range: Range<usize>) -> String {
        let text = self.masked.get(range).unwrap_or_default();
        text.split_whitespace().collect::<Vec<_>>().join(" ")
    }

    /// The text of a field of `node`; empty if it has none.
    pub fn field(&self, node: Node, name: &str) -> String {
        node.child_by_field_name(name).map(|child| self.text(child)).unwrap_or_default()
    }

    pub fn mentions(&self, text: &str) -> bool {
        pattern(text).is_match(&self.masked)
    }

    pub fn matches(&self, text: &str) -> Vec<Range<usize>> {
        pattern(text).find_iter(&self.masked).map(|found| found.range()).collect()
    }

    pub fn line_of(&self, at: usize) -> usize {
        self.source.bytes().take(at).filter(|byte| *byte == b'\n').count() + 1
    }

    /// The line of the first text that the grammar cannot read.
    pub(super) fn first_error(&self) -> Option<usize> {
        let nodes = descendants(self.root(), &[]);
        let error = nodes.iter().find(|node| node.is_error() || node.is_missing())?;
        Some(self.line_of(error.start_byte()))
    }

    pub fn edited(&self, mut edits: Vec<Edit>) -> String {
        edits.sort_by_key(|(range, _)| (range.start, range.end));
        let (mut text, mut copied) = (String::new(), 0);
        for (range, replacement) in edits {
            if range.start >= copied {
                text.push_str(&self.source[copied..range.start]);
                text.push_str(&replacement);
                text.extend(self.source[range.clone()].matches('\n'));
                copied = range.end;
            }
        }
        text + &self.source[copied..]
    }
}
