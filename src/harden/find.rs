//! Finds the small wrong changes that can be made to a source.

use std::collections::HashMap;
use std::ops::Range;

use tree_sitter::{Node, Parser};

use super::mutant::{Host, Mutant};
use super::number;
use crate::language::Language;
use crate::language::mutation::MutationSyntax;

const OPERATORS: [(&str, &str); 11] = [
    ("<", "<="),
    ("<=", "<"),
    (">", ">="),
    (">=", ">"),
    ("==", "!="),
    ("!=", "=="),
    ("===", "!=="),
    ("!==", "==="),
    ("+", "-"),
    ("-", "+"),
    ("*", "/"),
];
const CONNECTIVES: [&str; 4] = ["&&", "||", "and", "or"];
const CALLEES: [(&str, &str); 4] = [
    ("min", "max"),
    ("max", "min"),
    ("lower_bound", "upper_bound"),
    ("upper_bound", "lower_bound"),
];
/// Deeper code is generated, and would overflow the stack.
const MAX_DEPTH: usize = 200;

/// In the order of the source. `None` for a language that has no mutants. Where `is_driven`, any
/// function may be the one that is called.
pub fn mutants(language: &dyn Language, source: &str, is_driven: bool) -> Option<Vec<Mutant>> {
    let mut parser = Parser::new();
    parser.set_language(&language.grammar()?).ok()?;
    let tree = parser.parse(source, None)?;
    let mut mentions = HashMap::new();
    words(source).for_each(|word| *mentions.entry(word).or_default() += 1);
    let syntax = language.mutation_syntax()?;
    let mut finder = Finder { syntax, source, is_driven, mentions, found: Vec::new() };
    let root = tree.root_node();
    for item in root.children(&mut root.walk()) {
        let place =
            Surroundings { item: item.start_byte(), depth: 0, runs: false, is_constant: false };
        finder.visit(item, place);
    }
    let mut found = finder.found;
    found.sort_by(|a, b| (a.places[0].start, &a.to).cmp(&(b.places[0].start, &b.to)));
    found.dedup_by(|a, b| (&a.places, &a.to) == (&b.places, &b.to));
    Some(found)
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric() && c != '_')
}

#[derive(Clone, Copy)]
struct Surroundings {
    item: usize,
    depth: usize,
    /// Whether it is in a function, and whether it has to be known when compiling all the same.
    runs: bool,
    is_constant: bool,
}

struct Finder<'a> {
    syntax: &'static MutationSyntax,
    source: &'a str,
    is_driven: bool,
    mentions: HashMap<&'a str, usize>,
    found: Vec<Mutant>,
}

impl<'a> Finder<'a> {
    fn text(&self, node: Node) -> &'a str {
        &self.source[node.byte_range()]
    }

    fn visit(&mut self, node: Node, mut around: Surroundings) {
        let (syntax, kind) = (self.syntax, node.kind());
        if around.depth > MAX_DEPTH || self.is_left_alone(node, around) || self.narrow(node) {
            return;
        }
        around.runs |= syntax.functions.contains(&kind);
        around.is_constant |= self.is_constant(node);
        if syntax.operations.contains(&kind) {
            self.change_operation(node, around);
        } else if syntax.numbers.contains(&kind) {
            self.change_number(node, around);
        } else if syntax.statements.contains(&kind) && self.may_drop(node) {
            self.add(node.byte_range(), syntax.empty_statement, node, around);
        } else if syntax.calls.contains(&kind) {
            self.change_callee(node, around);
        }
        // A number that ends a range is changed as a number.
        let end = (syntax.range_end)(node, self.source);
        if let Some(end) = end.filter(|end| !syntax.numbers.contains(&end.kind())) {
            let text = self.text(end);
            let bound = if text.contains(' ') { format!("({text})") } else { text.to_owned() };
            for step in ["- 1", "+ 1"] {
                self.add(end.byte_range(), &format!("{bound} {step}"), end, around);
            }
        }
        around.depth += 1;
        node.named_children(&mut node.walk()).for_each(|child| self.visit(child, around));
    }

    fn add(&mut self, place: Range<usize>, to: &str, host: Node, around: Surroundings) {
        let is_statement = self.syntax.statements.contains(&host.kind());
        let host = Host { range: host.byte_range(), is_statement, item: around.item };
        let host = Some(host).filter(|_| around.runs && !around.is_constant);
        self.found.push(Mutant { places: vec![place], to: to.to_owned(), host });
    }

    fn is_left_alone(&self, node: Node, around: Surroundings) -> bool {
        let (syntax, kind, text) = (self.syntax, node.kind(), self.text(node));
        let is_whole = syntax.statements.contains(&kind)
            || syntax.operations.contains(&kind) && text.starts_with("__")
            || text.starts_with('#')
            || around.depth == 0;
        let is_free_function = around.depth == 0 && syntax.functions.contains(&kind);
        let may_be_unused = syntax.definitions.contains(&kind) && !around.runs
            || is_free_function && !self.is_driven;
        // Such as `if (scanf("%d", &n) != 1) return 1;`, which no valid input takes.
        let guards_reading = syntax.branches.contains(&kind)
            && !text.contains('\n')
            && node.child_by_field_name("condition").is_some_and(|it| self.transfers(it));
        node.is_extra()
            || guards_reading
            || node.is_error()
            || is_among(node, syntax.untouched)
            || is_whole && syntax.noise.iter().any(|start| text.starts_with(start))
            || may_be_unused && self.is_unused(node)
    }

    fn is_unused(&self, mut node: Node) -> bool {
        let fields = ["name", "declarator", "left"];
        while let Some(inner) = fields.iter().find_map(|field| node.child_by_field_name(field)) {
            node = inner;
        }
        self.text(node) != "main" && self.mentions.get(self.text(node)) == Some(&1)
    }

    fn is_constant(&self, node: Node) -> bool {
        let Some(switch) = &self.syntax.switch else { return true };
        let (kind, text) = (node.kind(), self.text(node));
        let mut head = words(text).filter(|word| !word.is_empty()).take(2);
        let is_marked = match self.syntax.functions.contains(&kind) {
            // `static` and `const` say nothing of a function's body.
            true => head.any(|word| word == "constexpr"),
            false if kind.ends_with("declaration") && !text.contains('(') => {
                head.any(|word| switch.constant_words.contains(&word))
            }
            false => false,
        };
        is_marked || is_among(node, switch.constant_places)
    }

    /// Whether `node` is a type or a sentinel that has a narrower one.
    fn narrow(&mut self, node: Node) -> bool {
        let text = self.text(node).trim_end();
        let Some((_, to)) = self.syntax.narrower.iter().find(|(from, _)| *from == text) else {
            return false;
        };
        let is_name = |parent: Node| {
            let named = ["name", "declarator"].map(|field| parent.child_by_field_name(field));
            named.contains(&Some(node)) || parent.kind().contains("string")
        };
        let is_variable = node.kind() == "identifier" && !text.starts_with(char::is_uppercase);
        if node.parent().is_some_and(is_name) || is_variable && !self.syntax.narrows_everywhere {
            return true;
        }
        let place = node.start_byte()..node.start_byte() + text.len();
        let is_type = words(text).count() == 1;
        let earlier = self.found.iter_mut().find(|it| self.source[it.places[0].clone()] == *text);
        match earlier.filter(|_| self.syntax.narrows_everywhere && is_type) {
            Some(earlier) => earlier.places.push(place),
            None => {
                self.found.push(Mutant { places: vec![place], to: (*to).to_owned(), host: None })
            }
        }
        true
    }

    fn change_operation(&mut self, node: Node, around: Surroundings) {
        let parts: Vec<_> = node.children(&mut node.walk()).filter(|it| !it.is_extra()).collect();
        // Python chains comparisons.
        for window in parts.windows(3).step_by(2) {
            let [left, operator, right] = [window[0], window[1], window[2]];
            let sign = self.text(operator);
            let has_text = [left, right].iter().any(|it| {
                self.text(*it).contains('"') && sign == "+"
                    || it.kind().contains("string") && sign != "=="
            });
            if has_text {
                continue;
            }
            if let Some((_, to)) = OPERATORS.iter().find(|(from, _)| *from == sign) {
                self.add(operator.byte_range(), to, node, around);
            } else if sign == "%" || CONNECTIVES.contains(&sign) {
                self.add(node.byte_range(), self.text(left), node, around);
                // In a chain, the operands on the left are dropped one by one.
                let is_chain = left.kind() == node.kind()
                    && left.child(1).is_some_and(|it| self.text(it) == sign);
                if sign != "%" && !is_chain {
                    self.add(node.byte_range(), self.text(right), node, around);
                }
            }
        }
    }

    fn change_number(&mut self, node: Node, around: Surroundings) {
        let (before, text) =
            (self.source[..node.start_byte()].trim_end(), self.text(node).trim_end());
        if before.ends_with('.') && !before.ends_with("..") {
            // A field of a tuple.
            return;
        }
        let is_exponent = before.ends_with("<<") || before.ends_with("**");
        let digits = text.trim_start_matches('-');
        let place = node.start_byte() + text.len() - digits.len()..node.start_byte() + text.len();
        for to in number::changed(digits, is_exponent) {
            self.add(place.clone(), &to, node, around);
        }
    }

    fn change_callee(&mut self, call: Node, around: Surroundings) {
        let arguments = call.child_by_field_name("arguments");
        let callee = &self.source
            [call.start_byte()..arguments.map_or(call.end_byte(), |it| it.start_byte())];
        let name = words(callee).last().unwrap_or_default();
        if let Some((_, to)) = CALLEES.iter().find(|(from, _)| *from == name) {
            let end = call.start_byte() + callee.len();
            self.add(end - name.len()..end, to, call, around);
        }
    }

    /// Without its input or its output any program is wrong, and a function needs its `return`.
    fn may_drop(&self, statement: Node) -> bool {
        let (syntax, text) = (self.syntax, self.text(statement));
        if words(text).next() == Some("return") {
            let around = std::iter::successors(statement.parent(), Node::parent).take(2);
            let branch = around.into_iter().find(|it| syntax.branches.contains(&it.kind()));
            return branch.is_some_and(|it| it.child_by_field_name("alternative").is_none());
        }
        !text.contains('\n') && text.len() > 1 && !text.ends_with('}') && !self.transfers(statement)
    }

    fn transfers(&self, node: Node) -> bool {
        words(self.text(node)).any(|word| self.syntax.transfers.contains(&word))
    }
}

/// Whether `node` is of one of `places`, each a `kind`, or a `kind.field` of its parent.
fn is_among(node: Node, places: &[&str]) -> bool {
    places.iter().any(|place| match place.split_once('.') {
        None => node.kind() == *place,
        Some((kind, field)) => node
            .parent()
            .is_some_and(|it| it.kind() == kind && it.child_by_field_name(field) == Some(node)),
    })
}
