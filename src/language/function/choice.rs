//! Chooses among a source's definitions those that a spec's `call` or `class` line means.

use heck::{ToLowerCamelCase, ToSnakeCase};

use super::code::Code;
use super::plan::{Plan, Printed, Step};
use super::written::{admits, is_node, is_text, lists_characters, rank};
use super::{Definition, Dialect, Receiver, Typing};
use crate::spec::{Argument, Call, CallOutput, Type};
use crate::text::pattern;

/// The name as given, then in snake_case and in camelCase.
pub(super) fn spellings(name: &str) -> Vec<String> {
    let mut names = vec![name.to_owned()];
    for spelling in [name.to_snake_case(), name.to_lower_camel_case()] {
        if !names.contains(&spelling) {
            names.push(spelling);
        }
    }
    names
}

/// What all spellings of a name have in common. A leading underscore makes another name.
pub fn plain_name(name: &str) -> String {
    let mark = if name.starts_with('_') { "_" } else { "" };
    mark.to_owned() + &name.to_snake_case().replace('_', "")
}

pub(super) enum NoPlan {
    /// The source has nothing of that name.
    Absent,
    /// Why what it has cannot be called.
    Unfit(String),
}

/// One call that a spec asks for.
#[derive(Clone, Copy)]
struct WantedCall<'a> {
    name: &'a str,
    arguments: &'a [Argument],
    printed: Printed<'a>,
    /// Whether a function that returns nothing may leave its result in its first argument.
    may_work_in_place: bool,
}

impl<'a> WantedCall<'a> {
    fn new(name: &'a str, arguments: &'a [Argument], result: Option<&'a Type>) -> Self {
        let printed = result.map_or(Printed::Null, Printed::Result);
        WantedCall { name, arguments, printed, may_work_in_place: false }
    }

    fn of_function(call: &'a Call) -> Self {
        let request = WantedCall::new(&call.name, &call.arguments, call.result());
        match call.output {
            CallOutput::Changed(place) => WantedCall {
                printed: Printed::Argument(place, &call.arguments[place].kind),
                ..request
            },
            CallOutput::Prefix(place) => WantedCall {
                printed: Printed::Prefix(place, &call.arguments[place].kind),
                ..request
            },
            _ => WantedCall { may_work_in_place: true, ..request },
        }
    }
}

pub(super) struct Chooser<'c> {
    pub dialect: &'c dyn Dialect,
    pub code: &'c Code<'c>,
    pub found: &'c [Definition],
    /// In a program, a function may be a mere helper of the same name, so it gets no benefit of
    /// the doubt.
    pub is_program: bool,
}

impl Chooser<'_> {
    pub fn plan<'a>(&self, call: &'a Call) -> Result<Plan<'a>, NoPlan> {
        if !call.operations().is_empty() {
            return self.class_plan(call);
        }
        let name = plain_name(&call.name);
        let named = self.found.iter().filter(|function| {
            function.receiver != Receiver::NewObject && plain_name(&function.name) == name
        });
        let entry = self.best(named, WantedCall::of_function(call), call.class.as_deref())?;
        Ok(Plan { entry, operations: Vec::new() })
    }

    /// Whether `function` could serve for `call`, were it not for its name.
    pub fn would_fit(&self, function: &Definition, call: &Call) -> bool {
        self.best([function].into_iter(), WantedCall::of_function(call), None).is_ok()
    }

    fn class_plan<'a>(&self, call: &'a Call) -> Result<Plan<'a>, NoPlan> {
        let class = plain_name(&call.name);
        let in_class =
            |method: &&Definition| method.class().is_some_and(|c| plain_name(c) == class);
        let some_method = self.found.iter().filter(in_class).min_by_key(|it| it.scopes.len());
        let some_method = some_method.ok_or(NoPlan::Absent)?;
        let members = || self.found.iter().filter(|member| member.scopes == some_method.scopes);

        let implicit = Definition {
            name: call.name.clone(),
            span: some_method.span.start..some_method.span.start,
            scopes: some_method.scopes.clone(),
            receiver: Receiver::NewObject,
            // A decorator or a base from a library may give it parameters.
            variadic: self.dialect.typing() != Typing::Checked,
            ..Definition::default()
        };
        let mut constructors: Vec<_> =
            members().filter(|member| member.receiver == Receiver::NewObject).collect();
        if constructors.is_empty() {
            constructors.push(&implicit);
        }
        let request = WantedCall::new(&call.name, &call.arguments, None);
        let entry = self.best(constructors.into_iter(), request, None)?;

        let operations = call.operations().iter().map(|operation| {
            // C has no methods, so there the name starts with that of the class.
            let name = plain_name(&operation.name);
            let names = [format!("{class}{name}"), name];
            let named = members().filter(|method| names.contains(&plain_name(&method.name)));
            let request =
                WantedCall::new(&operation.name, &operation.arguments, operation.result.as_ref());
            self.best(named, request, None).map_err(|refusal| match refusal {
                NoPlan::Absent => self.unfit(
                    some_method,
                    &format!(
                        "`{}` has no method `{}`, which input.spec lists",
                        call.name, request.name
                    ),
                ),
                unfit => unfit,
            })
        });
        Ok(Plan { entry, operations: operations.collect::<Result<_, _>>()? })
    }

    fn unfit(&self, function: &Definition, reason: &str) -> NoPlan {
        let line = self.code.line_of(function.span.start);
        NoPlan::Unfit(format!("{}:{line}: {reason}", self.code.file_name()))
    }

    fn best<'a, 'd>(
        &self,
        candidates: impl Iterator<Item = &'d Definition>,
        request: WantedCall<'a>,
        class: Option<&str>,
    ) -> Result<Step<'a>, NoPlan> {
        let count = Some(request.arguments.len());
        let mut candidates: Vec<_> =
            candidates.map(|function| self.dialect.adapt(function.clone(), count)).collect();
        candidates.sort_by_cached_key(|function| self.preference(function, request, class));
        let mut refusal = NoPlan::Absent;
        for function in candidates {
            let checked = self.check_arguments(&function, request);
            match checked.and_then(|()| self.printed(&function, request)) {
                Ok(printed) => {
                    let places = 0..request.arguments.len();
                    let wants = |at| self.wants_characters(&function, at, request, printed);
                    let (arguments, as_characters): (_, Vec<_>) =
                        (request.arguments, places.map(wants).collect());
                    let gives_characters =
                        gives_characters(&function, arguments, &as_characters, printed);
                    return Ok(Step {
                        function,
                        arguments,
                        as_characters,
                        printed,
                        gives_characters,
                    });
                }
                Err(reason) if matches!(refusal, NoPlan::Absent) => {
                    refusal = self.unfit(&function, &reason);
                }
                Err(_) => {}
            }
        }
        Err(refusal)
    }

    /// The definition with the lowest key is tried first.
    fn preference(
        &self,
        function: &Definition,
        request: WantedCall,
        class: Option<&str>,
    ) -> [usize; 7] {
        let owner = match function.class() {
            Some(own) if Some(own) == class => 0,
            Some("Solution") => 1,
            None => 2,
            Some(own) if self.code.file_name().split('.').next() == Some(own) => 3,
            Some(_) => 4,
        };
        let pairs = function.parameters.iter().zip(request.arguments);
        let doubts = pairs.filter(|(it, given)| admits(&it.type_text, &given.kind) != Some(true));
        let is_typed = self.dialect.typing() == Typing::Checked;
        let names = spellings(request.name);
        let wants_value = matches!(request.printed, Printed::Result(_) | Printed::Prefix(..));
        [
            owner,
            function.scopes.len(),
            function.private.into(),
            (function.parameters.len() != request.arguments.len()).into(),
            (function.returns_value != wants_value).into(),
            names.iter().position(|name| *name == function.name).unwrap_or(names.len()),
            if is_typed { doubts.count() } else { 0 },
        ]
    }

    fn check_arguments(&self, function: &Definition, request: WantedCall) -> Result<(), String> {
        let (name, given) = (&function.name, request.arguments.len());
        let (declared, typing) = (function.parameters.len(), self.dialect.typing());
        let may_differ = function.wrapped || (typing == Typing::Loose && given < declared);
        let fits = function.takes(given) || (may_differ && !self.is_program);
        if !fits {
            let names: Vec<_> = request.arguments.iter().map(|argument| &*argument.name).collect();
            let plural = if declared == 1 { "" } else { "s" };
            let line = if function.receiver == Receiver::NewObject { "class" } else { "call" };
            return Err(format!(
                "`{name}` takes {declared} argument{plural}, but the `{line}` line in input.spec \
                 gives it {given}: ({})",
                names.join(", ")
            ));
        }
        for (parameter, argument) in function.parameters.iter().zip(request.arguments) {
            let (written, kind) = (&parameter.type_text, &argument.kind);
            if typing == Typing::Checked && admits(written, kind) == Some(false) {
                let mend = match parameter.stated_type().filter(is_node) {
                    Some(node) => format!("; declare it `{}` there", node.leaf()),
                    None => String::new(),
                };
                return Err(format!(
                    "`{name}` takes `{written}` where input.spec gives it `{}`, which is {kind}{mend}",
                    argument.name,
                ));
            }
        }
        Ok(())
    }

    /// Where `function` leaves what the spec asks for.
    fn printed<'a>(
        &self,
        function: &Definition,
        request: WantedCall<'a>,
    ) -> Result<Printed<'a>, String> {
        let name = &function.name;
        let prints = pattern(r"(?i)\b(cout|f?print\w*|puts|console|write\w*)\b");
        let prints_answer = self.is_program
            && !function.returns_value
            && prints.is_match(&self.code.masked[function.span.clone()]);
        let is_copy = |place: usize| function.parameters.get(place).is_some_and(|it| it.is_copy);
        match request.printed {
            Printed::Prefix(..) if !function.returns_value && !function.wrapped => {
                Err(format!("`{name}` returns nothing, but input.spec expects a prefix's length"))
            }
            Printed::Argument(place, _) | Printed::Prefix(place, _)
                if is_copy(place) || prints_answer =>
            {
                Err(format!(
                    "input.spec judges `{}` after the call, but `{name}` takes a copy of it; \
                 take it by reference",
                    request.arguments[place].name
                ))
            }
            Printed::Result(result) if !function.returns_value => {
                let holds_result = request.arguments.first().is_some_and(|first| {
                    // `string[][]` is how a grid of single characters is written.
                    let kind = &first.kind;
                    let same_depth = [kind.depth(), rank(kind)].contains(&result.depth());
                    let same_leaf =
                        is_text(kind) == is_text(result) && is_node(kind) == is_node(result);
                    (rank(kind) > 0 || is_node(kind)) && same_depth && same_leaf
                });
                // One that declares a result has only forgotten to return it.
                let is_void = request.may_work_in_place && function.stated_result().is_none();
                if is_void && holds_result && !is_copy(0) && !prints_answer {
                    Ok(Printed::Argument(0, result))
                } else if function.wrapped && !self.is_program {
                    Ok(request.printed)
                } else {
                    Err(format!("`{name}` returns nothing, but input.spec expects {result}"))
                }
            }
            printed => Ok(printed),
        }
    }

    /// Where no type says so, a function shows it by changing a string, which it could not.
    fn wants_characters(
        &self,
        function: &Definition,
        place: usize,
        request: WantedCall,
        printed: Printed,
    ) -> bool {
        let kind = &request.arguments[place].kind;
        let Some(parameter) = function.parameters.get(place).filter(|_| is_text(kind)) else {
            return false;
        };
        let is_typed = self.dialect.typing() == Typing::Checked;
        let stated = lists_characters(&parameter.type_text, kind, is_typed);
        if is_typed || stated.is_some() {
            return stated == Some(true);
        }
        let name = regex::escape(&parameter.name);
        let cell = format!(r"\b{name}{}", r"\[(?:[^\[\]]|\[[^\[\]]*\])*\]".repeat(rank(kind)));
        let assigned = self.code.mentions(&format!(r"{cell}\s*\]?\s*=[^=]"));
        // A function that first makes its own lists of characters expects strings.
        let copied = pattern(&format!(r"\b{name}(\[\w+\])?\s*=[^=].*(list|split|from|\.\.\.)"));
        let in_place = printed.changed() == Some(place) && kind.depth() == 0;
        in_place || (assigned && !copied.is_match(&self.code.masked[function.span.clone()]))
    }
}

/// Whether lists of characters are meant in the output of `function`, and are no forgotten `join`.
fn gives_characters(
    function: &Definition,
    arguments: &[Argument],
    as_characters: &[bool],
    printed: Printed,
) -> bool {
    let Printed::Result(kind) = printed else { return true };
    lists_characters(&function.result_text, kind, false).unwrap_or_else(|| {
        let may_be_grid = kind.depth() == 1 && arguments.iter().any(|it| it.kind == *kind);
        may_be_grid || as_characters.contains(&true)
    })
}
