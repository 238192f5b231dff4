//! The outline of a function or a class, from the arguments of its examples.

use anyhow::{Context, Result, ensure};
use serde_json::Value;

use super::super::examples::NamedValue;
use super::formula::Formula::Number;
use super::outline::{ClassMethod, Holds, Outline, key, only};
use super::prototype::Prototype;
use super::shape::ValueShape;
use crate::spec::Type;

const GRID_NAMES: [&str; 6] = ["grid", "board", "mat", "matrix", "maze", "image"];
const WORD_NAMES: [&str; 4] = ["word", "str", "name", "dict"];
/// As many as LeetCode prints.
const DECIMALS: usize = 5;

/// What the examples and the declarations say of the function.
pub struct FunctionEvidence<'a> {
    pub calls: Vec<&'a [NamedValue]>,
    pub results: Vec<Value>,
    pub prototypes: Vec<Prototype>,
    /// The statement, in lower case.
    pub statement: String,
    pub has_constraints: bool,
    /// Whether the outputs are a length and the start of an argument: `2, nums = [1,2,_]`.
    pub shows_prefix: bool,
}

impl FunctionEvidence<'_> {
    /// The outline, and whatever doubt there is of its types.
    pub fn function(&self, name: &str) -> Result<(Outline, Vec<String>)> {
        let first = self.calls.first().context("there is no example")?;
        let is_even = self.calls.iter().all(|call| call.len() == first.len());
        ensure!(is_even, "the examples differ in their number of arguments");
        let mut outline = Outline { callee: name.to_owned(), ..Outline::default() };
        let mut doubts = Vec::new();
        let fitting: Vec<_> =
            self.prototypes.iter().filter(|it| it.parameters.len() == first.len()).collect();
        for (place, (given, _)) in first.iter().enumerate() {
            let named = |it: &&NamedValue| given.is_some() && it.0 == *given;
            let values =
                self.calls.iter().map(|call| &call.iter().find(named).unwrap_or(&call[place]).1);
            let name = given.as_ref().or(fitting.first().map(|it| &it.parameters[place].0));
            let shown = name.cloned().unwrap_or_else(|| (place + 1).to_string());
            let shape = ValueShape::of(&values.collect::<Vec<_>>())
                .with_context(|| format!("cannot describe the argument {shown}"))?;
            let declared = widest(fitting.iter().map(|it| &it.parameters[place].1));
            let kind = shape.kind(declared.or(self.node_by_name(&shown, &shape).as_ref()));
            let argument = outline.add(name.map_or_else(|| usual_name(&shape), String::as_str));
            self.describe(&mut outline, argument, &shape, &kind)
                .with_context(|| format!("cannot describe the argument {shown}"))?;
            let lacks_node = declared.is_some_and(is_node) && !is_node(&kind);
            if lacks_node && outline.pass_as_node(argument).is_none() {
                doubts.push(format!(
                    "the solutions take a node for `{shown}`, and the examples give none"
                ));
            }
            outline.arguments.push(argument);
        }
        outline.join_traversals();
        let takes_other_node = self.prototypes.iter().any(|it| it.takes_other_node);
        let declared = self.prototypes.iter().flat_map(|it| &it.parameters);
        let may_be_other = !declared.flat_map(|it| &it.1).any(is_node);
        let class = may_be_other.then(|| outline.pass_as_class(&self.statement)).flatten();
        if takes_other_node && class.is_none() {
            doubts.push("the solutions take a node that is no ListNode or TreeNode".to_owned());
        }
        outline.result = match class {
            Some("next") => "next".to_owned(),
            _ => self.result(&outline)?,
        };
        Ok((outline, doubts))
    }

    fn node_by_name(&self, name: &str, shape: &ValueShape) -> Option<Type> {
        let name = name.trim_end_matches(|c: char| c.is_ascii_digit()).to_lowercase();
        let is_linked = self.statement.replace('-', " ").contains("linked list");
        match &*name {
            "root" | "subroot" if shape.depth() == 1 => Some(Type::Binary),
            "head" => Some(Type::Linked),
            "l" | "list" | "lists" if is_linked => Some(Type::Linked),
            _ => None,
        }
    }

    fn result(&self, outline: &Outline) -> Result<String> {
        let is_void = self.prototypes.iter().any(|it| it.returns_nothing)
            && self.prototypes.iter().all(|it| it.result.is_none());
        let changed = outline.arguments.iter().find(|it| !outline[**it].axes.is_empty());
        if let Some(changed) = changed.filter(|_| is_void) {
            return Ok(outline[*changed].name.clone());
        }
        if let Some(changed) = changed.filter(|_| self.shows_prefix) {
            return Ok(format!("{} prefix", outline[*changed].name));
        }
        let returns_node = self.prototypes.iter().any(|it| it.result.as_ref().is_some_and(is_node));
        if returns_node && !self.results.is_empty() && !self.results.iter().any(Value::is_array) {
            return Ok(Type::NodeValue.to_string());
        }
        let shape =
            ValueShape::of(&Vec::from_iter(&self.results)).context("cannot describe the output")?;
        Ok(shape.kind(widest(self.prototypes.iter().map(|it| &it.result))).to_string())
    }

    /// Gives `argument` the axes and the values of `shape`.
    fn describe(
        &self,
        outline: &mut Outline,
        argument: usize,
        shape: &ValueShape,
        kind: &Type,
    ) -> Result<()> {
        let is_text = *kind.leaf() == Type::String;
        ensure!(
            !is_text || shape.values.iter().flatten().all(|code| (32..127).contains(code)),
            "an input.spec has only printable ASCII"
        );
        let lengths = |axis: usize| shape.lengths.get(axis).cloned().unwrap_or_default();
        let mut count = kind.depth() + usize::from(is_text || is_node(kind));
        // LeetCode writes a row of characters as a list of one-letter strings.
        let letters = lengths(count.saturating_sub(1)).concat();
        let name = outline[argument].name.to_lowercase();
        let is_words = is_text && WORD_NAMES.iter().any(|word| name.contains(word));
        if is_text && count > 1 && letters.len() > 2 && only(&letters) == Some(1) && !is_words {
            count -= 1;
            outline[argument].is_list = true;
        }
        ensure!(count <= 3, "it nests too deeply");
        let is_parameter = outline[argument].record.is_some();
        for axis in 0..count {
            let length = outline.add_axis(argument, None);
            outline[length].seen = lengths(axis);
            let is_even = lengths(axis).iter().all(|all| all.is_empty() || only(all).is_some());
            let is_grid =
                is_even && !is_words && self.is_grid(&name, is_text, &lengths(axis).concat());
            outline[length].is_unprinted = is_parameter || axis > 0 && !is_grid;
        }
        let described = &mut outline[argument];
        described.seen.clone_from(&shape.values);
        match kind.leaf() {
            Type::String => described.holds = Holds::Text,
            Type::Double => described.holds = Holds::Reals(DECIMALS),
            Type::Bool => described.domain = Some("{false, true}".to_owned()),
            node @ (Type::Linked | Type::Binary) => {
                described.modify(&node.to_string());
                described.aliases.extend(["Node", "node"].map(str::to_owned));
            }
            _ => {}
        }
        Ok(())
    }

    /// Whether rows that are equally long in the examples may be taken always to be.
    fn is_grid(&self, name: &str, is_text: bool, widths: &[i128]) -> bool {
        let is_told =
            ["grid", "matrix", "rectangular", " x n"].iter().any(|it| self.statement.contains(it));
        let is_tuple = !is_text && only(widths).is_some_and(|width| (2..=3).contains(&width));
        GRID_NAMES.iter().any(|grid| name.ends_with(grid))
            || !is_tuple && (is_told || !self.has_constraints)
    }

    /// The class that each example makes and then calls: `["Stack","push"]`, `[[],[1]]`.
    pub fn class_name(&self) -> Option<&str> {
        let name = |call: &[NamedValue]| match call {
            [(_, Value::Array(names)), (_, Value::Array(lists))] => {
                let is_call = |(name, list): (&Value, &Value)| {
                    let is_word = |it: &str| !it.is_empty() && key(it) == it.replace('_', "");
                    name.as_str().is_some_and(is_word) && list.is_array()
                };
                names.len() == lists.len() && names.iter().zip(lists).all(is_call)
            }
            _ => false,
        };
        let is_class = self.calls.iter().all(|call| name(call))
            && self.results.iter().all(|result| result.get(0).is_some_and(Value::is_null));
        let first = self.calls.first().filter(|_| is_class)?[0].1.get(0)?.as_str()?;
        first.starts_with(char::is_uppercase).then_some(first)
    }

    pub fn class(&self, class: &str) -> Result<Outline> {
        let mut outline = Outline { callee: class.to_owned(), ..Outline::default() };
        let rows = |call: &[NamedValue], place: usize| {
            call[place].1.as_array().cloned().unwrap_or_default()
        };
        let mut made: Vec<(Value, Value, Value)> = Vec::new();
        for (example, call) in self.calls.iter().enumerate() {
            let result = |row: usize| self.results.get(example).and_then(|it| it.get(row)).cloned();
            let pairs = rows(call, 0).into_iter().zip(rows(call, 1)).enumerate();
            made.extend(
                pairs.map(|(row, (name, list))| (name, list, result(row).unwrap_or_default())),
            );
        }
        let mut names = vec![class];
        let declared =
            self.prototypes.iter().filter(|it| it.result.is_some() || it.returns_nothing);
        for name in declared.map(|it| &*it.name).chain(made.iter().filter_map(|it| it.0.as_str())) {
            names.extend(Some(name).filter(|name| !names.contains(name)));
        }
        ensure!(names.len() <= 32, "the class has too many operations");
        let sequence = outline.add("calls");
        let count = outline.add_axis(sequence, None);
        outline[count].seen =
            self.calls.iter().map(|call| vec![rows(call, 0).len() as i128 - 1]).collect();
        for name in names {
            let uses: Vec<_> =
                made.iter().filter(|it| it.0 == name).map(|it| (&it.1, &it.2)).collect();
            let record = (name != class).then(|| outline.add(""));
            record.into_iter().for_each(|record| outline[record].axes = vec![count]);
            self.method(&mut outline, name, record, &uses)
                .with_context(|| format!("cannot describe {name}"))?;
        }
        Ok(outline)
    }

    /// Adds a method, or with no `record` the constructor. `uses` are arguments and results.
    fn method(
        &self,
        outline: &mut Outline,
        name: &str,
        record: Option<usize>,
        uses: &[(&Value, &Value)],
    ) -> Result<()> {
        let used = uses.first().and_then(|it| it.0.as_array()).map(Vec::len);
        let is_it = |it: &&Prototype| {
            it.name == name && used.is_none_or(|used| used == it.parameters.len())
        };
        let declared: Vec<_> = self.prototypes.iter().filter(is_it).collect();
        for place in 0..used.or(declared.first().map(|it| it.parameters.len())).unwrap_or(0) {
            let shape = ValueShape::of(&uses.iter().map(|it| &it.0[place]).collect::<Vec<_>>())?;
            let called =
                declared.first().map_or_else(|| usual_name(&shape), |it| &it.parameters[place].0);
            let parameter = match record {
                Some(record) => outline.add_column(record, called),
                None => outline.add(called),
            };
            outline.arguments.extend(record.is_none().then_some(parameter));
            let kind = shape.kind(widest(declared.iter().map(|it| &it.parameters[place].1)));
            self.describe(outline, parameter, &shape, &kind)?;
        }
        let Some(record) = record else { return Ok(()) };
        let results: Vec<_> = uses.iter().map(|it| it.1).filter(|it| !it.is_null()).collect();
        let kind = widest(declared.iter().map(|it| &it.result));
        let shape = ValueShape::of(&results)?;
        let result = (kind.is_some() || !results.is_empty()).then(|| shape.kind(kind).to_string());
        outline.methods.push(ClassMethod {
            name: name.to_owned(),
            record,
            result,
            preconditions: Vec::new(),
        });
        let count = outline.element(outline[record].axes[0]);
        outline.require(Number(1), 0, count);
        Ok(())
    }
}

fn is_node(kind: &Type) -> bool {
    matches!(kind.leaf(), Type::Linked | Type::Binary)
}

/// Python's `int` stands for a `long` too, so any other type outranks it.
fn widest<'a>(declared: impl Iterator<Item = &'a Option<Type>>) -> Option<&'a Type> {
    declared.flatten().min_by_key(|kind| *kind.leaf() == Type::Int)
}

fn usual_name(shape: &ValueShape) -> &'static str {
    match (shape.lengths.len(), shape.is_text()) {
        (0, _) => "x",
        (1, true) => "s",
        (1, false) => "a",
        (_, true) if shape.lengths[1].iter().any(|all| only(all).is_none()) => "words",
        _ => "grid",
    }
}
