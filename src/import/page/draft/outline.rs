//! What is known of a problem's input so far. The layout or the arguments give its quantities, and
//! each sentence that is understood adds to it.

use std::collections::BTreeSet;
use std::rc::Rc;

use super::formula::Formula::{self, Apply, Index, Value, Verbatim};
use super::legend::Legend;

const KEYWORDS: [&str; 19] = [
    "and", "or", "not", "where", "call", "either", "tests", "total", "len", "sum", "min", "max",
    "abs", "count", "tree", "graph", "distinct", "sorted", "base",
];
pub const PLACEHOLDER: &str = "THAT";
pub const LETTERS: [char; 4] = ['i', 'j', 'k', 'l'];

#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub enum Holds {
    #[default]
    Integers,
    /// With this many decimals.
    Reals(usize),
    Text,
}

/// A scalar, an array, a record, one of its columns, or the length of an axis.
#[derive(Debug, Clone, Default)]
pub struct Quantity {
    /// In the spec. Empty for a length that has none yet.
    pub name: String,
    /// On the page, less underscores and braces.
    pub aliases: Vec<String>,
    /// What the page calls the characters of a row.
    pub character_names: Vec<String>,
    /// The words with which prose describes it, in the singular.
    pub nouns: Vec<String>,
    pub holds: Holds,
    /// Whether the page states how many decimals it has.
    pub has_decimals: bool,
    /// What its strings may hold.
    pub characters: Option<BTreeSet<char>>,
    /// Its lengths, outermost first. A string is an axis.
    pub axes: Vec<usize>,
    /// For a length: whose it is, and along which axis.
    pub length_of: Option<(usize, usize)>,
    /// A length that the input does not print. Each row then has its own.
    pub is_unprinted: bool,
    /// What stands for it, if it is no variable of its own.
    pub same: Option<Formula>,
    /// The page's subscript for its first element.
    pub first: i128,
    pub record: Option<usize>,
    pub columns: Vec<usize>,
    /// Its values in each example; for text, the characters' codes.
    pub seen: Vec<Vec<i128>>,
    /// Whether a string stands for a list of characters.
    pub is_list: bool,
    /// A set or a span of codes, in place of a range.
    pub domain: Option<String>,
    pub modifiers: Vec<String>,
    pub edges: Option<EdgeList>,
    pub passed_as: Passing,
    /// For a function's list of rows: its kinds, each the row's first number and a record.
    pub kinds: Vec<(String, usize)>,
}

/// What a call makes of a quantity.
#[derive(Debug, Clone, Default, PartialEq)]
pub enum Passing {
    #[default]
    Itself,
    /// Nothing: it is part of another argument.
    Within,
    /// The node at this place of that tree or list.
    NodeOf(usize),
    /// Two traversals of it, by their names.
    Traversals([String; 2]),
    /// A tree of `Node` or `TreeNode`, whose level order may have no gaps.
    Tree { has_next: bool, is_complete: bool },
    /// An N-ary tree with these parents.
    Children(usize),
    /// The parent of each vertex of a tree, which the spec gives by its edges.
    Parents,
}

/// What a record's first two columns are promised to be.
#[derive(Debug, Clone, Default)]
pub struct EdgeList {
    pub vertices: Option<Formula>,
    pub base: i128,
    /// `tree`, `simple`, `connected`, `directed` and the like.
    pub kinds: Vec<String>,
}

/// `low + gap <= high`
#[derive(Debug, Clone)]
pub struct Inequality {
    pub low: Formula,
    pub high: Formula,
    pub gap: i128,
}

#[derive(Debug, Clone)]
pub enum InputLine {
    /// Quantities that share a line, or one record.
    Fields(Vec<usize>),
    /// Rows of several kinds, each a word and a record.
    Either(usize, Vec<(String, usize)>),
}

/// An operation of a class.
#[derive(Debug, Clone)]
pub struct ClassMethod {
    pub name: String,
    /// Its columns are the parameters, and its axis is the sequence of all calls.
    pub record: usize,
    pub result: Option<String>,
    pub preconditions: Vec<String>,
}

#[derive(Debug, Clone, Default)]
pub struct Outline {
    pub quantities: Vec<Quantity>,
    /// Empty for a function, whose lines may come in any order.
    pub lines: Vec<InputLine>,
    pub arguments: Vec<usize>,
    /// The function or the class.
    pub callee: String,
    /// What follows `->`.
    pub result: String,
    pub methods: Vec<ClassMethod>,
    /// The number of tests, if the input starts with one.
    pub tests: Option<usize>,
    pub totals: Vec<(Formula, Formula)>,
    pub inequalities: Vec<Inequality>,
    pub conditions: Vec<Formula>,
    /// The least and the greatest `result` that a function is promised to have.
    pub result_bounds: [Option<Formula>; 2],
    pub legend: Rc<Legend>,
    /// The sentences that say what to return, in lower case.
    pub question: Rc<str>,
    /// Whether the page says that edges have a direction.
    pub is_directed: bool,
    /// Whether the second argument only says where the first, a linked list, loops.
    pub has_cycle: bool,
    /// What the name [`PLACEHOLDER`] stands for, while a rule of a phrase is read.
    pub placeholder: Option<Formula>,
    /// The kind of query that the sentence at hand is about.
    pub kind_in_scope: Option<usize>,
}

impl std::ops::Index<usize> for Outline {
    type Output = Quantity;

    fn index(&self, quantity: usize) -> &Quantity {
        &self.quantities[quantity]
    }
}

impl std::ops::IndexMut<usize> for Outline {
    fn index_mut(&mut self, quantity: usize) -> &mut Quantity {
        &mut self.quantities[quantity]
    }
}

/// A name as it is looked up: `u_{i}`, `u_i` and `ui` are one.
pub fn key(name: &str) -> String {
    name.chars().filter(char::is_ascii_alphanumeric).collect()
}

impl Quantity {
    pub fn has(&self, modifier: &str) -> bool {
        self.modifiers.iter().any(|it| it == modifier)
    }

    pub fn modify(&mut self, modifier: &str) {
        if !self.has(modifier) {
            self.modifiers.push(modifier.to_owned());
        }
    }

    pub fn lacks_alphabet(&self) -> bool {
        let is_told = self.domain.is_some() || self.characters.is_some();
        self.is_text() && self.columns.is_empty() && !is_told
    }

    pub fn is_text(&self) -> bool {
        self.holds == Holds::Text
    }
}

impl Outline {
    pub fn ids(&self) -> std::ops::Range<usize> {
        0..self.quantities.len()
    }

    /// A name like `wanted` that a spec can use, and this one does not yet.
    pub fn fresh(&self, wanted: &str) -> String {
        let is_free = |name: &String| {
            !KEYWORDS.contains(&&**name) && self.quantities.iter().all(|it| it.name != *name)
        };
        let numbered = (2..).map(|number| format!("{wanted}{number}"));
        std::iter::once(wanted.to_owned()).chain(numbered).find(is_free).unwrap_or_default()
    }

    /// Adds a scalar that the page calls `name`, or does not name if that is empty.
    pub fn add(&mut self, name: &str) -> usize {
        let mut quantity = Quantity::default();
        if !name.is_empty() {
            (quantity.name, quantity.aliases) = (self.fresh(name), vec![key(name)]);
        }
        self.quantities.push(quantity);
        self.quantities.len() - 1
    }

    /// Gives `owner` one more axis, of this `length` or of an unprinted one.
    pub fn add_axis(&mut self, owner: usize, length: Option<Formula>) -> usize {
        let axis = self.add("");
        self[axis].length_of = Some((owner, self[owner].axes.len()));
        (self[axis].is_unprinted, self[axis].same) = (length.is_none(), length);
        self[owner].axes.push(axis);
        axis
    }

    pub fn add_column(&mut self, record: usize, name: &str) -> usize {
        let column = self.add(name);
        self[column].axes = vec![self[record].axes[0]];
        (self[column].record, self[column].first) = (Some(record), self[record].first);
        self[record].columns.push(column);
        column
    }

    /// How many subscripts one of its values takes.
    pub fn rank(&self, quantity: usize) -> usize {
        match self[quantity].length_of {
            Some((_, axis)) if self[quantity].is_unprinted => axis,
            _ => self[quantity].axes.len(),
        }
    }

    /// Any one of its values.
    pub fn element(&self, quantity: usize) -> Formula {
        Value(quantity, LETTERS.iter().take(self.rank(quantity)).map(|it| Index(*it)).collect())
    }

    /// `formula` in terms of the spec's variables.
    pub fn expanded(&self, formula: &Formula) -> Formula {
        let all = |inner: &[Formula]| inner.iter().map(|it| self.expanded(it)).collect::<Vec<_>>();
        match formula {
            Value(quantity, at) => match &self[*quantity].same {
                Some(same) => self.expanded(same),
                None => Value(*quantity, all(&at[..at.len().min(self.rank(*quantity))])),
            },
            Apply(operator, operands) => Formula::apply(operator, all(operands)).plus(0),
            Verbatim(text, operands) => Verbatim(text.clone(), all(operands)),
            other => other.clone(),
        }
    }

    pub fn length(&self, axis: usize) -> Formula {
        self.expanded(&self.element(axis))
    }

    /// The arrays and strings, with a record in place of its columns.
    pub fn arrays(&self) -> Vec<usize> {
        self.ids().filter(|it| !self[*it].axes.is_empty() && self[*it].record.is_none()).collect()
    }

    /// The kinds of query, each a word and a record.
    pub fn kinds(&self) -> impl Iterator<Item = &(String, usize)> {
        self.queries().into_iter().flat_map(|(_, kinds)| kinds)
    }

    /// The first list with rows of several kinds, and those kinds.
    pub fn queries(&self) -> Option<(usize, &[(String, usize)])> {
        let printed = self.lines.iter().find_map(|line| match line {
            InputLine::Either(table, kinds) => Some((*table, &kinds[..])),
            InputLine::Fields(_) => None,
        });
        let passed = || self.ids().find(|it| !self[*it].kinds.is_empty());
        printed.or_else(|| passed().map(|it| (it, &self[it].kinds[..])))
    }

    pub fn is_parameter(&self, quantity: usize) -> bool {
        self.methods.iter().any(|method| Some(method.record) == self[quantity].record)
    }

    /// Gives `part` the bounds that `whole` has so far.
    pub fn bound_like(&mut self, part: usize, whole: usize) {
        for known in self.inequalities.clone() {
            if known.low.bare() == Some(whole) {
                self.require(self.element(part), known.gap, known.high);
            } else if known.high.bare() == Some(whole) {
                self.require(known.low, known.gap, self.element(part));
            }
        }
    }

    pub fn require(&mut self, low: Formula, gap: i128, high: Formula) {
        self.inequalities.push(Inequality { low, high, gap });
    }
}

/// The one value that all of `values` have.
pub fn only(values: &[i128]) -> Option<i128> {
    values.first().copied().filter(|first| values.iter().all(|value| value == first))
}
