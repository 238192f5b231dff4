//! A call's arguments, written for drivers and for people.

mod large;

use super::model::ArrayLines;
use super::nodes::{NodeClass, NodeTable, Traversal};
use super::spelling::push_integer;
use super::{Block, Call, Form, Input, Spec, Spelling, Structure, Test, binary, parents};

/// Where an argument's values come from.
#[derive(Debug, Clone)]
pub enum Passed {
    Variable(usize),
    /// Columns of one record, as a list of rows.
    Columns(Vec<usize>),
    /// The `either` that this variable heads, as a list of rows.
    Kinds(usize),
    /// A linked list, and the scalar that tells where its last node points.
    Cycle(usize, usize),
    /// The node of `owner` at the scalar `place`. The nodes of the variables `before` are made first.
    Node {
        owner: usize,
        place: usize,
        before: Vec<usize>,
    },
    /// The values of this binary tree.
    Traversal(Traversal, usize),
    /// The tree whose edges are this column and the next, as the parent of each vertex.
    Parents(usize),
    /// Nodes that are made of these variables.
    Nodes(NodeClass, Vec<usize>),
    /// The operations of a class: the variable of their kinds, and the columns that each takes.
    /// It follows the constructor's arguments.
    Operations(usize, Vec<Vec<usize>>),
}

impl Passed {
    pub fn of(variable: usize, block: &Block) -> Self {
        match block.form {
            Form::Either(_) => Self::Kinds(variable),
            Form::Field | Form::Record(_) => Self::Variable(variable),
        }
    }
}

/// A way to write arguments.
trait Notation {
    fn number(&mut self, spelling: &Spelling, value: i64);
    fn null(&mut self);
    /// One node, by its place among those made or by its value.
    fn node(&mut self, place: usize, value: i64);
    fn table(&mut self, table: &NodeTable);
    fn string(&mut self, bytes: impl ExactSizeIterator<Item = u8>);
    fn row_of_text(&mut self, codes: &[i64]) {
        self.string(codes.iter().map(|code| *code as u8));
    }
    fn list(&mut self, length: usize, item: impl FnMut(&mut Self, usize));

    #[inline]
    fn value(&mut self, spelling: &Spelling, value: i64) {
        match spelling {
            Spelling::Character | Spelling::Words(_) => {
                let mut bytes = Vec::new();
                spelling.push(&mut bytes, value);
                self.string(bytes.into_iter());
            }
            _ => self.number(spelling, value),
        }
    }

    /// An array from this axis on; `row` is the place on the first axis.
    fn array(&mut self, array: &mut ArrayLines, axis: usize, row: usize) {
        let variable = array.variable;
        if axis + 1 < variable.dims.len() {
            return self.list(array.length(axis, row), |out, inner| {
                out.array(array, axis + 1, if axis == 0 { inner } else { row });
            });
        }
        let line = array.next(row);
        if variable.is_text() {
            self.row_of_text(line);
        } else {
            self.list(line.len(), |out, index| out.value(&variable.spelling, line[index]));
        }
    }
}

/// What drivers read: one item a line, and every string and list has its length first.
struct Wire<'a>(&'a mut Vec<u8>);

impl Notation for Wire<'_> {
    #[inline]
    fn number(&mut self, spelling: &Spelling, value: i64) {
        match spelling {
            Spelling::Decimal(_) => spelling.push(self.0, value),
            _ => push_integer(self.0, value),
        }
        self.0.push(b'\n');
    }

    fn null(&mut self) {
        self.0.extend_from_slice(b"null\n");
    }

    fn node(&mut self, place: usize, _: i64) {
        self.number(&Spelling::Integer, place as i64);
    }

    fn table(&mut self, table: &NodeTable) {
        table.numbers().into_iter().for_each(|number| self.number(&Spelling::Integer, number));
    }

    fn string(&mut self, bytes: impl ExactSizeIterator<Item = u8>) {
        self.number(&Spelling::Integer, bytes.len() as i64);
        self.0.extend(bytes);
        self.0.push(b'\n');
    }

    fn list(&mut self, length: usize, mut item: impl FnMut(&mut Self, usize)) {
        self.number(&Spelling::Integer, length as i64);
        (0..length).for_each(|index| item(self, index));
    }
}

/// What a site's test box takes.
#[derive(Default)]
struct SiteLiteral {
    text: String,
    topcoder: bool,
    /// Whether a row of text is a list of characters.
    as_characters: bool,
}

impl Notation for SiteLiteral {
    fn number(&mut self, spelling: &Spelling, value: i64) {
        self.text += &spelling.text(value);
    }

    fn null(&mut self) {
        self.text += "null";
    }

    fn node(&mut self, _: usize, value: i64) {
        self.number(&Spelling::Integer, value);
    }

    fn table(&mut self, table: &NodeTable) {
        self.text += &table.argument_text();
    }

    fn string(&mut self, bytes: impl ExactSizeIterator<Item = u8>) {
        self.text += &serde_json::Value::String(bytes.map(char::from).collect()).to_string();
    }

    fn row_of_text(&mut self, codes: &[i64]) {
        if self.as_characters {
            self.list(codes.len(), |out, index| out.value(&Spelling::Character, codes[index]));
        } else {
            self.string(codes.iter().map(|code| *code as u8));
        }
    }

    fn list(&mut self, length: usize, mut item: impl FnMut(&mut Self, usize)) {
        let [open, comma, close] = if self.topcoder { ["{", ", ", "}"] } else { ["[", ",", "]"] };
        self.text += open;
        for index in 0..length {
            self.text += if index == 0 { "" } else { comma };
            item(self, index);
        }
        self.text += close;
    }
}

/// The columns of one block, which are written row after row.
struct Cells<'a> {
    spec: &'a Spec,
    test: &'a Test,
    arrays: Vec<(usize, ArrayLines<'a>)>,
}

impl<'a> Cells<'a> {
    /// A column that is listed twice is written twice.
    fn new(spec: &'a Spec, test: &'a Test, columns: &[usize]) -> Self {
        let arrays =
            columns.iter().enumerate().filter(|(_, it)| spec.variables[**it].dims.len() > 1);
        Self {
            spec,
            test,
            arrays: arrays.map(|(at, it)| (at, spec.array_lines(*it, test))).collect(),
        }
    }

    /// Writes `column`, which was listed at `place`.
    fn write(&mut self, place: usize, column: usize, row: usize, out: &mut impl Notation) {
        match self.arrays.iter_mut().find(|(at, _)| *at == place) {
            Some((_, array)) => out.array(array, 1, row),
            None => out.value(&self.spec.variables[column].spelling, self.test.values[column][row]),
        }
    }
}

impl Spec {
    /// Appends what a driver reads: the number of calls, then the arguments of each.
    pub fn print_arguments(&self, input: &Input, out: &mut Vec<u8>) {
        let passed = self.call.as_ref().map_or(&[][..], |(_, passed)| passed);
        Wire(out).list(input.tests.len(), |wire, index| {
            passed.iter().for_each(|passed| self.write(passed, &input.tests[index], wire));
        });
    }

    /// The arguments as the problem's site writes them, one call a line, or two lines for a class.
    /// `as_characters` tells, by an argument's place, whether the site's signature has lists of
    /// characters for its strings.
    pub fn literal(&self, input: &Input, as_characters: impl Fn(usize) -> bool) -> Option<String> {
        let (call, passed) = self.call.as_ref()?;
        let topcoder = call.class.as_ref().is_some_and(|class| class != "Solution");
        let calls = input.tests.iter().map(|test| {
            if let [constructor @ .., Passed::Operations(tag, columns)] = &passed[..] {
                return self.class_literal(call, constructor, (*tag, columns), test);
            }
            let mut parts = Vec::new();
            for (place, (argument, passed)) in call.arguments.iter().zip(passed).enumerate() {
                let mut part = |name: &str, passed: &Passed| {
                    let text = if topcoder { String::new() } else { format!("{name} = ") };
                    let as_characters = !topcoder && as_characters(place);
                    let mut literal = SiteLiteral { text, topcoder, as_characters };
                    self.write(passed, test, &mut literal);
                    parts.push(literal.text);
                };
                if let Passed::Cycle(list, target) = *passed {
                    part(&argument.name, &Passed::Variable(list));
                    part(&self.variables[target].name, &Passed::Variable(target));
                } else {
                    part(&argument.name, passed);
                }
            }
            parts.join(", ")
        });
        Some(calls.collect::<Vec<_>>().join("\n"))
    }

    fn class_literal(
        &self,
        call: &Call,
        constructor: &[Passed],
        (tag, columns): (usize, &[Vec<usize>]),
        test: &Test,
    ) -> String {
        let mut out = SiteLiteral::default();
        let kinds: Vec<_> = self.kind_places(tag, test).collect();
        out.list(kinds.len() + 1, |out, at| {
            let name =
                at.checked_sub(1).map_or(&call.name, |row| &call.operations()[kinds[row]].name);
            out.string(name.bytes());
        });
        out.text.push('\n');
        let mut cells: Vec<_> = columns.iter().map(|own| Cells::new(self, test, own)).collect();
        out.list(kinds.len() + 1, |out, at| match at.checked_sub(1) {
            None => out.list(constructor.len(), |out, at| self.write(&constructor[at], test, out)),
            Some(row) => {
                let (own, cells) = (&columns[kinds[row]], &mut cells[kinds[row]]);
                out.list(own.len(), |out, place| cells.write(place, own[place], row, out));
            }
        });
        out.text
    }

    /// For each row of an `either`, the place of its kind among those declared.
    fn kind_places(&self, tag: usize, test: &Test) -> impl Iterator<Item = usize> {
        let codes = self.variables[tag].domain.listed().unwrap_or_default();
        test.values[tag].iter().map(|code| codes.iter().position(|it| it == code).unwrap_or(0))
    }

    fn write<N: Notation>(&self, passed: &Passed, test: &Test, out: &mut N) {
        let integer = |out: &mut N, value: i64| out.number(&Spelling::Integer, value);
        let integers =
            |out: &mut N, all: Vec<i64>| out.list(all.len(), |out, at| integer(out, all[at]));
        match passed {
            Passed::Variable(index) => self.write_variable(*index, test, out),
            Passed::Cycle(list, target) => {
                [*list, *target].into_iter().for_each(|it| self.write_variable(it, test, out));
            }
            Passed::Node { owner, place, before } => {
                let position = test.values[*place][0] as usize;
                let own = match self.variables[*owner].structure {
                    Structure::Binary => {
                        let nodes = binary::level_order(&test.values[owner - 1]).into_iter();
                        nodes.flatten().take_while(|node| *node != position).count()
                    }
                    _ => position,
                };
                let earlier: usize = before.iter().map(|it| test.values[*it].len()).sum();
                out.node(earlier + own, test.values[*owner][position]);
            }
            Passed::Traversal(order, tree) => {
                integers(out, order.of(&test.values[*tree], &test.values[tree - 1]));
            }
            Passed::Parents(from) => {
                integers(out, parents::of(&test.values[*from], &test.values[from + 1]));
            }
            Passed::Nodes(class, sources) => out.table(&NodeTable::of(self, *class, sources, test)),
            Passed::Columns(columns) => {
                let (mut cells, block) =
                    (Cells::new(self, test, columns), self.variables[columns[0]].block);
                out.list(test.values[self.blocks[block].variables.start].len(), |out, row| {
                    out.list(columns.len(), |out, at| cells.write(at, columns[at], row, out));
                });
            }
            Passed::Kinds(tag) => out.list(test.values[*tag].len(), |out, row| {
                let columns = self.blocks[self.variables[*tag].block].columns(test, row);
                out.list(1 + columns.len(), |out, at| {
                    integer(
                        out,
                        test.values[if at == 0 { *tag } else { columns.start + at - 1 }][row],
                    );
                });
            }),
            Passed::Operations(tag, columns) => {
                let mut cells: Vec<_> =
                    columns.iter().map(|own| Cells::new(self, test, own)).collect();
                integer(out, test.values[*tag].len() as i64);
                for (row, kind) in self.kind_places(*tag, test).enumerate() {
                    integer(out, kind as i64);
                    for (place, column) in columns[kind].iter().enumerate() {
                        cells[kind].write(place, *column, row, out);
                    }
                }
            }
        }
    }

    fn write_variable(&self, index: usize, test: &Test, out: &mut impl Notation) {
        let (variable, values) = (&self.variables[index], &test.values[index]);
        let is_field = matches!(self.blocks[variable.block].form, Form::Field);
        if variable.is_scalar() {
            out.value(&variable.spelling, values[0]);
        } else if variable.structure == Structure::Binary {
            let nodes = binary::level_order(&test.values[index - 1]);
            out.list(nodes.len(), |out, at| match nodes[at] {
                Some(node) => out.value(&variable.spelling, values[node]),
                None => out.null(),
            });
        } else if is_field || variable.dims.len() > 1 {
            out.array(&mut self.array_lines(index, test), 0, 0);
        } else {
            out.list(values.len(), |out, row| out.value(&variable.spelling, values[row]));
        }
    }
}
