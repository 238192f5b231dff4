//! Parses the `call` and `class` lines, and gives each argument its type.

use super::Parser;
use super::cursor::Parsed;
use super::rows::OPERATION_HINT;
use crate::spec::arguments::Passed;
use crate::spec::{
    Argument, Call, CallOutput, Form, Operation, Spelling, Structure, Type, Variable,
};

const HINT: &str =
    "write it as in `call solve(grid, k) -> int` or `call Class.method(s) -> long[]`";
const TYPE_HINT: &str = "a result is `int`, `long`, `bool`, `double`, `string`, `linked` or \
    `binary`, with `[]` for a list; `node`, `next`, `neighbors`, `random`, `children` or `quad`; \
    or the name of an argument that is changed in place";

/// The type that holds the values of both.
fn wider(a: Type, b: Type) -> Option<Type> {
    let rank = |kind: &Type| [Type::Int, Type::Long, Type::Double].iter().position(|it| it == kind);
    match (rank(&a), rank(&b)) {
        (Some(x), Some(y)) => Some(if x < y { b } else { a }),
        _ => (a == b).then_some(a),
    }
}

impl Parser<'_> {
    pub fn call(&mut self) -> Parsed<(Call, Vec<Passed>)> {
        let (mut class, mut name) = (None, self.call_name()?);
        if self.cursor.eat(".") || self.cursor.eat("::") {
            class = Some(std::mem::replace(&mut name, self.call_name()?));
        }
        let (start, (arguments, passed)) = (self.cursor.start(), self.arguments()?);
        self.cursor.expect("->", HINT)?;
        let is_free = |word: &str| arguments.iter().all(|argument| argument.name != word);
        let kind = self.result_type().or_else(|| {
            Type::node_words().find(|(it, _)| is_free(it) && self.cursor.eat(it)).map(|it| it.1)
        });
        let output = match kind {
            Some(kind) => CallOutput::Returned(kind),
            None => self.changed(&arguments, &passed)?,
        };
        let call = Call { class, name, arguments, output };
        self.require_one_node_class(&call, start)?;
        Ok((call, passed))
    }

    fn require_one_node_class(&self, call: &Call, start: usize) -> Parsed<()> {
        let kinds = call.arguments.iter().map(|argument| &argument.kind).chain(call.result());
        let mut classes = kinds.filter(|kind| matches!(kind, Type::Node(_)));
        let first = classes.next();
        let Some((first, other)) = first.zip(classes.find(|it| Some(*it) != first)) else {
            return Ok(());
        };
        let message = format!("`{first}` and `{other}` are both named `Node`");
        Err(self.cursor.error(&self.cursor.since(start), message).hint("a call has one of them"))
    }

    /// `class` can name a variable, but then no name and bracket follow.
    pub fn sees_class(&mut self) -> bool {
        self.cursor.foresees(|it| it.eat("class") && it.name().is_some() && it.sees("("))
    }

    /// `class Name(arguments) ops[count]`, and its operations.
    pub fn class(&mut self) -> Parsed<(Call, Vec<Passed>)> {
        self.cursor.eat("class");
        let name = self.call_name()?;
        let (start, (arguments, mut passed)) = (self.cursor.start(), self.arguments()?);
        if self.cursor.at_line_end() {
            let hint = format!("write it as in `class {name}() ops[1..100]`; {OPERATION_HINT}");
            return Err(self.cursor.expected("the operations and their count").hint(hint));
        }
        let (rows, span) = self.new_name()?;
        let rows = self.row_count(rows, span)?;
        let tag = self.variables.len();
        let methods = self.either(&rows, true)?;
        let form = &self.blocks[self.variables[tag].block].form;
        let kinds = if let Form::Either(kinds) = form { &kinds[..] } else { &[] };
        let argument = |it: &usize| Argument::new(&self.variables[*it].name, self.type_of(*it, 1));
        let operations = kinds.iter().zip(&methods).map(|(kind, (columns, result))| Operation {
            name: kind.word.clone(),
            arguments: columns.iter().map(argument).collect(),
            result: result.clone(),
        });
        let output = CallOutput::Operations(operations.collect());
        passed.push(Passed::Operations(tag, methods.into_iter().map(|(it, _)| it).collect()));
        let call = Call { class: Some(name.clone()), name, arguments, output };
        self.require_one_node_class(&call, start)?;
        Ok((call, passed))
    }

    pub fn operation_result(&mut self) -> Parsed<Option<Type>> {
        if !self.cursor.eat("->") || self.cursor.eat("void") {
            return Ok(None);
        }
        self.result_type()
            .map(Some)
            .ok_or_else(|| self.cursor.expected("a type").hint(OPERATION_HINT))
    }

    fn result_type(&mut self) -> Option<Type> {
        let (_, leaf) = Type::WORDS.into_iter().find(|(word, _)| self.cursor.eat(word))?;
        Some(leaf.nested((0..4).take_while(|_| self.cursor.eat("[]")).count()))
    }

    /// The argument that is named as the output, whole or as a `prefix`.
    fn changed(&mut self, arguments: &[Argument], passed: &[Passed]) -> Parsed<CallOutput> {
        let start = self.cursor.start();
        let place = arguments.iter().position(|argument| self.cursor.eat(&argument.name));
        let place = place.ok_or_else(|| self.cursor.expected("a type").hint(TYPE_HINT))?;
        let can_change = match passed[place] {
            Passed::Variable(index) => !self.variables[index].is_scalar(),
            Passed::Nodes(class, _) => !class.is_copied(),
            Passed::Columns(_) | Passed::Kinds(_) | Passed::Traversal(..) => true,
            _ => false,
        };
        let message = match (can_change, self.cursor.eat("prefix"), &arguments[place].kind) {
            (true, false, _) => return Ok(CallOutput::Changed(place)),
            (true, true, Type::List(_) | Type::String) => return Ok(CallOutput::Prefix(place)),
            (_, true, _) => "only an array or a string has a prefix",
            _ => "only an array, a string, a tree or a list with an end is changed in place",
        };
        Err(self.cursor.error(&self.cursor.since(start), message).hint(TYPE_HINT))
    }

    fn call_name(&mut self) -> Parsed<String> {
        let name = self.cursor.name().map(|(name, _)| name);
        name.ok_or_else(|| self.cursor.expected("the function's name").hint(HINT))
    }

    fn arguments(&mut self) -> Parsed<(Vec<Argument>, Vec<Passed>)> {
        self.cursor.expect("(", HINT)?;
        let (mut arguments, mut passed) = (Vec::new(), Vec::new());
        while !self.cursor.eat(")") {
            let is_named = self.cursor.foresees(|it| it.name().is_some() && it.sees("="));
            let alias = if is_named { self.cursor.name() } else { None };
            let _ = is_named && self.cursor.eat("=");
            let (mut argument, source) = match self.made_argument()? {
                Some(made) => made,
                None if self.cursor.eat("(") => self.group()?,
                None => self.single((&arguments, &passed))?,
            };
            argument.name = alias.map_or(argument.name, |(name, _)| name);
            arguments.push(argument);
            passed.push(source);
            self.cursor.eat(",");
        }
        Ok((arguments, passed))
    }

    pub fn passed_variable(&mut self) -> Parsed<usize> {
        match self.cursor.name() {
            Some((name, span)) => self.lookup(&name, &span),
            None => Err(self.cursor.expected("a name or `)`").hint(HINT)),
        }
    }

    /// The type of what a variable holds from this axis on.
    fn type_of(&self, index: usize, axis: usize) -> Type {
        let variable = &self.variables[index];
        let axes = variable.dims.len() - axis;
        let (leaf, own_axes) = match (variable.structure, &variable.spelling) {
            (Structure::Linked, _) => (Type::Linked, 1),
            (Structure::Binary, _) => (Type::Binary, 1),
            (_, Spelling::Character) => (Type::String, 1),
            (_, Spelling::Words(_)) => (Type::String, 0),
            (_, Spelling::Bool) => (Type::Bool, 0),
            (_, Spelling::Decimal(_)) => (Type::Double, 0),
            _ => (self.number_type(variable), 0),
        };
        leaf.nested(axes.saturating_sub(own_axes))
    }

    pub fn number_type(&self, variable: &Variable) -> Type {
        let fits = |end: i128| i32::try_from(end).is_ok();
        if fits(variable.hull.low) && fits(variable.hull.high) { Type::Int } else { Type::Long }
    }

    /// The type that holds a row's value of any of these columns.
    fn common_type(&self, mut columns: impl Iterator<Item = usize>) -> Option<Type> {
        let first = self.type_of(columns.next()?, 1);
        columns.try_fold(first, |kind, column| wider(kind, self.type_of(column, 1)))
    }

    fn single(&mut self, earlier: (&[Argument], &[Passed])) -> Parsed<(Argument, Passed)> {
        let start = self.cursor.start();
        let index = self.passed_variable()?;
        if self.cursor.eat("[") {
            return self.node_argument(index, start, earlier);
        }
        let block = &self.blocks[self.variables[index].block];
        let kind = match &block.form {
            Form::Field => self.type_of(index, 0),
            Form::Record(_) => self.type_of(index, 1).nested(1),
            Form::Either(kinds) => {
                let numbered = kinds.iter().all(|kind| kind.word == kind.code.to_string());
                let kind = self.common_type(block.variables.clone());
                let Some(kind) = kind.filter(|it| numbered && matches!(it, Type::Int | Type::Long))
                else {
                    let error =
                        self.cursor.error(&self.cursor.since(start), "these rows are not integers");
                    return Err(
                        error.hint("to be passed, an `either` needs numbered kinds and no text")
                    );
                };
                kind.nested(2)
            }
        };
        let (argument, passed) =
            (Argument::new(&self.variables[index].name, kind), Passed::of(index, block));
        if argument.kind == Type::Linked && self.cursor.eat("cycle") {
            return Ok((Argument { has_cycle: true, ..argument }, self.cycle(index)?));
        }
        Ok((argument, passed))
    }

    /// The scalar after `head cycle`. It must name a node of the list, or be -1.
    fn cycle(&mut self, list: usize) -> Parsed<Passed> {
        let (start, target) = (self.cursor.start(), self.passed_variable()?);
        let span = self.cursor.since(start);
        if !self.require_place(target, list, -1, &span) {
            let error = self.cursor.error(&span, "this must be the index of a node, or -1");
            return Err(error.hint("declare it as in `pos : -1..<n`"));
        }
        Ok(Passed::Cycle(list, target))
    }

    /// One or more variables, up to `)`.
    pub fn listed_variables(&mut self) -> Parsed<Vec<usize>> {
        let mut variables = vec![self.passed_variable()?];
        while !self.cursor.eat(")") {
            self.cursor.eat(",");
            variables.push(self.passed_variable()?);
        }
        Ok(variables)
    }

    /// `(u v)`: columns of one record, passed as a list of rows.
    fn group(&mut self) -> Parsed<(Argument, Passed)> {
        let start = self.cursor.start();
        let columns = self.listed_variables()?;
        let block = &self.blocks[self.variables[columns[0]].block];
        let of_one_record = matches!(block.form, Form::Record(_))
            && columns.iter().all(|column| block.variables.contains(column));
        let Some(kind) = of_one_record.then(|| self.common_type(columns.iter().copied())).flatten()
        else {
            let message = "a group takes columns of one record, all numbers or all text";
            let hint = "after `(u v)[m] : graph(n)`, write `call f(n, (u v)) -> int`";
            return Err(self.cursor.error(&self.cursor.since(start), message).hint(hint));
        };
        let names: Vec<_> = columns.iter().map(|v| self.variables[*v].name.as_str()).collect();
        Ok((Argument::new(names.join("_"), kind.nested(2)), Passed::Columns(columns)))
    }
}
