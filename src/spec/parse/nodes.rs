//! Parses the arguments that are made from other variables: a node of a tree or list, a traversal,
//! a tree's parents, and LeetCode's classes named `Node`.

use std::ops::Range;

use super::Parser;
use super::cursor::Parsed;
use super::dims::split_offset;
use crate::spec::arguments::Passed;
use crate::spec::nodes::Traversal;
use crate::spec::{
    Argument, Clause, Dim, Domain, Expr, Form, Node, NodeClass, Operator, Spelling, Structure,
    Type, Variable,
};

const COMPLETE: &str = "complete";
const PARENTS: &str = "parents";

/// What must be declared before each of these words.
fn usage(word: &str) -> String {
    let (declared, sources) = match word {
        COMPLETE => ("a[n] : 0..9", "a"),
        PARENTS => ("(u v)[n-1] : tree(n) base 0", "u, v"),
        "neighbors" => ("(u v)[m] : graph(n) simple connected", "u, v"),
        "random" => ("(val to)[n] : 0..9, -1..<n", "val, to"),
        "children" => ("val[n] : 0..9` and `parent[i in 1..<n] : 0..<i", "val, parent"),
        "quad" => ("n : {1, 2, 4}` and `grid[n][n] : 0..1", "grid"),
        _ => ("root[n] : 0..9 binary", "root"),
    };
    format!("after `{declared}`, pass `{word}({sources})`")
}

impl Parser<'_> {
    /// `word(variables)`, if that comes next. A variable of that name keeps its meaning, as commas
    /// between arguments may be left out.
    pub fn made_argument(&mut self) -> Parsed<Option<(Argument, Passed)>> {
        let (start, position) = (self.cursor.start(), self.cursor.position);
        let words = NodeClass::ALL.map(NodeClass::word).into_iter().chain([COMPLETE, PARENTS]);
        let mut words = words.chain(Traversal::WORDS.map(|(word, _)| word));
        let word = words.find(|word| self.cursor.eat(word));
        let is_variable = |word| self.lookup(word, &(0..0)).is_ok();
        let is_group = word.is_some_and(is_variable) && self.cursor.ahead(0) != Some(b'(');
        let Some(word) = word.filter(|_| !is_group && self.cursor.eat("(")) else {
            self.cursor.position = position;
            return Ok(None);
        };
        let is_wrapped =
            word == "next" && self.cursor.foresees(|it| it.eat(COMPLETE) && it.sees("("));
        let _ = is_wrapped && self.cursor.eat(COMPLETE) && self.cursor.eat("(");
        let sources = self.listed_variables()?;
        if is_wrapped {
            self.cursor.expect(")", "close the bracket")?;
        }
        let span = self.cursor.since(start);
        match self.made(word, sources, is_wrapped, &span) {
            None if self.lookup(word, &span).is_ok() => {
                self.cursor.position = position;
                Ok(None)
            }
            None => {
                let message = format!("`{word}` cannot be made of these variables");
                Err(self.cursor.error(&span, message).hint(usage(word)))
            }
            made => Ok(made),
        }
    }

    fn made(
        &mut self,
        word: &str,
        sources: Vec<usize>,
        is_complete: bool,
        span: &Range<usize>,
    ) -> Option<(Argument, Passed)> {
        let variables: Vec<_> = sources.iter().map(|it| self.variables[*it].clone()).collect();
        if variables.iter().any(|variable| variable.spelling != Spelling::Integer) {
            return None;
        }
        let is_tree = matches!(&variables[..], [only] if only.structure == Structure::Binary);
        let is_array = matches!(&variables[..], [only] if self.is_array(only));
        if let Some((_, order)) = Traversal::WORDS.into_iter().find(|(it, _)| *it == word) {
            let kind = self.number_type(&variables[0]).nested(1);
            return is_tree
                .then(|| (Argument::new(word, kind), Passed::Traversal(order, sources[0])));
        }
        let graph = self.blocks[variables[0].block].graph();
        let graph = graph.filter(|it| sources == [it.from, it.from + 1] && !it.directed);
        if word == PARENTS {
            let argument = Argument::new("parent", Type::Int.nested(1));
            let is_free = self.lookup(word, span).is_err();
            let tree = graph.filter(|it| is_free && it.tree && it.base == 0);
            return tree.map(|tree| (argument, Passed::Parents(tree.from)));
        }
        let Some(class) = NodeClass::ALL.into_iter().find(|class| class.word() == word) else {
            // A complete tree's level order has no gaps, so it is the array itself.
            let argument = Argument::new("root", Type::Binary);
            return is_array.then_some((argument, Passed::Variable(sources[0])));
        };
        let (name, fits) = match (class, &variables[..]) {
            (NodeClass::Next, _) => ("root", if is_complete { is_array } else { is_tree }),
            (NodeClass::Neighbors, _) => {
                ("adjList", graph.is_some_and(|it| it.simple && it.connected))
            }
            (NodeClass::Random, [val, target]) => {
                let is_record = matches!(self.blocks[val.block].form, Form::Record(_));
                let fits = is_record && val.block == target.block && val.dims.len() == 1;
                ("head", fits && self.require_place(sources[1], sources[0], -1, span))
            }
            (NodeClass::Children, [val, parent]) => ("root", self.are_parents(parent, val, span)),
            (NodeClass::Quad, [grid]) => (&*grid.name, self.require_square(grid, span)),
            _ => return None,
        };
        fits.then(|| (Argument::new(name, Type::Node(class)), Passed::Nodes(class, sources)))
    }

    fn is_array(&self, variable: &Variable) -> bool {
        let is_field = matches!(self.blocks[variable.block].form, Form::Field);
        is_field && variable.dims.len() == 1 && variable.structure == Structure::Array
    }

    fn require(&mut self, operator: Operator, left: Expr, right: Expr, span: &Range<usize>) {
        let expr = Expr::new(Node::Binary(operator, left.into(), right.into()), span.clone());
        self.clauses.push(Clause { rows: expr.row_variable(), expr });
    }

    /// Whether a scalar or a column can be a place in `list`, from `least` on; if so, it must be.
    pub fn require_place(
        &mut self,
        index: usize,
        list: usize,
        least: i128,
        span: &Range<usize>,
    ) -> bool {
        let (variable, list) = (&self.variables[index], &self.variables[list]);
        let node = match variable.dims.len() {
            0 => Node::Scalar(index),
            1 if variable.block == list.block && list.structure == Structure::Array => {
                Node::Cell(index)
            }
            _ => return false,
        };
        let fits = variable.spelling == Spelling::Integer && variable.hull.low >= least;
        let (true, [Dim::Fixed(length)]) = (fits, &list.dims[..]) else { return false };
        self.require(Operator::Less, Expr::new(node, span.clone()), length.clone(), span);
        true
    }

    /// Whether `parent` names an earlier node for each of `val` but the first.
    fn are_parents(&mut self, parent: &Variable, val: &Variable, span: &Range<usize>) -> bool {
        let (Domain::Range { high, .. }, [Dim::Fixed(count)], [Dim::Fixed(nodes)]) =
            (&parent.domain, &parent.dims[..], &val.dims[..])
        else {
            return false;
        };
        let is_before =
            matches!(split_offset(high), (Some(it), 0) if matches!(it.node, Node::Position(..)));
        let fits = self.is_array(parent) && self.is_array(val) && parent.hull.low >= 0 && is_before;
        if fits {
            self.require(Operator::AtMost, nodes.clone(), count.clone().plus(1), span);
        }
        fits
    }

    /// Whether it is a grid of bits; if so, it must be a square whose side is a power of two.
    fn require_square(&mut self, grid: &Variable, span: &Range<usize>) -> bool {
        let [Dim::Fixed(height), Dim::Fixed(width)] = &grid.dims[..] else { return false };
        let is_field = matches!(self.blocks[grid.block].form, Form::Field);
        if !is_field
            || grid.hull.low < 0
            || grid.hull.high > 1
            || height.bounds(&self.hulls()).low < 1
        {
            return false;
        }
        let number = |value: i128| Expr::new(Node::Number(value), span.clone());
        let rest = Expr::binary(Operator::Remainder, number(1 << 62), height.clone());
        self.require(Operator::Equal, height.clone(), width.clone(), span);
        self.require(Operator::Equal, rest, number(0), span);
        true
    }

    /// The rest of `root[p]`: the node at that place of a tree or list among the `earlier` arguments.
    pub fn node_argument(
        &mut self,
        owner: usize,
        start: usize,
        earlier: (&[Argument], &[Passed]),
    ) -> Parsed<(Argument, Passed)> {
        let hint = "after `p : 0..<n`, write it as in `call f(root, root[p]) -> node`";
        let place = self.passed_variable()?;
        self.cursor.expect("]", hint)?;
        let (span, mut before) = (self.cursor.since(start), Vec::new());
        for (argument, passed) in earlier.0.iter().zip(earlier.1) {
            let is_made = matches!(argument.kind.leaf(), Type::Linked | Type::Binary);
            match passed {
                Passed::Variable(index) | Passed::Cycle(index, _) if is_made && *index == owner => {
                    if !self.variables[place].is_scalar()
                        || !self.require_place(place, owner, 0, &span)
                    {
                        break;
                    }
                    let node = Argument::new(&self.variables[place].name, argument.kind.clone());
                    let passed = Passed::Node { owner, place, before };
                    return Ok((Argument { is_reference: true, ..node }, passed));
                }
                Passed::Variable(index) | Passed::Cycle(index, _) if is_made => before.push(*index),
                Passed::Columns(columns) if is_made => before.extend(columns),
                _ => {}
            }
        }
        let message = "this must be a place, from 0, in a tree or list that is passed before it";
        Err(self.cursor.error(&span, message).hint(hint))
    }
}
