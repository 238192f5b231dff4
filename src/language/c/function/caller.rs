//! The C statements that make one call. C has no generics, so each type's loops are written out.

use super::pointers;
use crate::language::function::{Definition, Parameter, Plan, Printed, Step, rank};
use crate::spec::{Argument, Type};
use crate::text::pattern;

/// An expression, with those that hold the sizes of its levels, outermost first.
struct Place {
    value: String,
    sizes: Vec<String>,
    /// How many times it can be indexed.
    pointers: usize,
}

impl Place {
    fn item(&self, index: &str) -> Place {
        Place {
            value: format!("{}[{index}]", self.value),
            sizes: self.sizes.iter().skip(1).map(|sizes| format!("{sizes}[{index}]")).collect(),
            pointers: self.pointers.saturating_sub(1),
        }
    }
}

pub fn statements(plan: &Plan, destructor: Option<&Definition>) -> String {
    if !plan.is_class() {
        return step(&plan.entry, "", "dissent_result");
    }
    let mut text = format!("dissent_put(\"[\");\n{}", step(&plan.entry, "", "dissent_object"));
    text += "for (long long dissent_left = dissent_integer(); dissent_left-- > 0;) {\n\
             dissent_put(\",\");\nswitch (dissent_integer()) {\n";
    for (index, operation) in plan.operations.iter().enumerate() {
        let call = step(operation, "dissent_object", "dissent_result");
        text += &format!("case {index}: {{\n{call}break;\n}}\n");
    }
    let free = destructor.map(|function| format!("{}(dissent_object);\n", function.name));
    text + "}\n}\ndissent_put(\"]\");\n" + &free.unwrap_or_default()
}

/// Calls a function, on `object` unless that is empty, and keeps what it returns in `result`.
fn step(step: &Step, object: &str, result: &str) -> String {
    let (function, mut text) = (&step.function, String::new());
    let mut passed = Vec::from_iter((!object.is_empty()).then(|| object.to_owned()));
    let mut places = Vec::new();
    for (i, (parameter, argument)) in function.parameters.iter().zip(step.arguments).enumerate() {
        let place = declare(&mut text, &format!("dissent_{i}"), parameter, &argument.kind);
        text += &format!(
            "dissent_name = {:?};\n{}",
            argument.name,
            read(&place, &argument.kind, argument)
        );
        passed.push(format!("{}{}", if place.pointers > 0 { "(void*)" } else { "" }, place.value));
        passed.extend(place.sizes.iter().take(parameter.sizes.len()).cloned());
        places.push(place);
    }
    let mut sizes = Vec::new();
    for (level, size) in function.result_sizes.iter().enumerate() {
        sizes.push(format!("{result}_size{level}"));
        text += &format!("__typeof__(*({})0) {result}_size{level} = 0;\n", plain(&size.type_text));
        passed.push(format!("&{result}_size{level}"));
    }
    let kept =
        if function.returns_value { format!("__auto_type {result} = ") } else { String::new() };
    text += &format!("{kept}{}({});\n", function.name, passed.join(", "));
    let returned = Place { value: result.into(), sizes, pointers: pointers(&function.result_text) };
    text + &match step.printed {
        Printed::Null => "dissent_put(\"null\");\n".into(),
        Printed::Result(kind) => put(&returned, kind),
        Printed::Argument(place, kind) => put(&places[place], kind),
        Printed::Prefix(place, kind) => format!(
            "dissent_put(\"@prefix \");\n{}dissent_put(\" \");\n{}",
            put(&returned, &Type::Long),
            put(&places[place], kind)
        ),
    }
}

/// A parameter's type as that of a variable that can be assigned.
fn plain(type_text: &str) -> String {
    let unqualified = pattern(r"\b(const|register|restrict)\b").replace_all(type_text, "");
    pattern(r"\[[^\]]*\]").replace(&unqualified, "*").into_owned()
}

fn declare(text: &mut String, name: &str, parameter: &Parameter, kind: &Type) -> Place {
    *text += &format!("{} {name};\n", plain(&parameter.type_text));
    let sizes = (0..rank(kind)).map(|level| {
        let own = parameter.sizes.get(level).map(|size| plain(&size.type_text));
        *text += &format!(
            "{} {name}_size{level};\n",
            own.unwrap_or(format!("int{}", "*".repeat(level)))
        );
        format!("{name}_size{level}")
    });
    Place { value: name.into(), sizes: sizes.collect(), pointers: pointers(&parameter.type_text) }
}

/// The loop over the items of a list, whose index is named after its level.
fn each_item(place: &Place, item: &Type, body: impl Fn(&Place, &str) -> String) -> String {
    let (index, size) = (format!("dissent_i{}", item.depth()), &place.sizes[0]);
    let body = body(&place.item(&index), &index);
    format!("for (long {index} = 0; {index} < (long){size}; {index}++) {{\n{body}}}\n")
}

fn read(place: &Place, kind: &Type, argument: &Argument) -> String {
    let Place { value, sizes, .. } = place;
    match kind {
        Type::List(item) => {
            let length = &sizes[0];
            let arrays = sizes[1..].iter().chain([value]);
            let allocate = |it| format!("{it} = dissent_allocate({length}, sizeof *{it});\n");
            format!("{length} = dissent_integer();\n{}", arrays.map(allocate).collect::<String>())
                + &each_item(place, item, |place, _| read(place, item, argument))
        }
        Type::String if place.pointers == 0 => format!("{value} = dissent_character();\n"),
        Type::String => format!("{value} = dissent_string({} = dissent_integer());\n", sizes[0]),
        Type::Double => format!("{value} = dissent_real();\n"),
        _ if argument.is_reference => format!("{value} = dissent_made.nodes[dissent_integer()];\n"),
        Type::Node(_) | Type::NodeValue => format!("{value} = dissent_nodes();\n"),
        Type::Linked => format!("{value} = dissent_linked({});\n", u8::from(argument.has_cycle)),
        Type::Binary => format!("{value} = dissent_binary();\n"),
        Type::Int | Type::Long | Type::Bool => format!("DISSENT_READ_INTEGER({value});\n"),
    }
}

fn put(place: &Place, kind: &Type) -> String {
    let Place { value, sizes, .. } = place;
    match kind {
        Type::List(_) if sizes.is_empty() => "_Static_assert(0, \"a function that returns a list \
            needs `int* returnSize`, and for lists of lists `int** returnColumnSizes`\");\n"
            .into(),
        Type::List(item) => {
            let items = each_item(place, item, |place, index| {
                format!("if ({index} > 0) dissent_put(\",\");\n{}", put(place, item))
            });
            format!("dissent_put(\"[\");\n{items}dissent_put(\"]\");\n")
        }
        Type::String if place.pointers == 0 => format!("dissent_put_string(&{value}, 1);\n"),
        Type::String => {
            format!("dissent_put_string({value}, {});\n", sizes.first().map_or("-1", |it| it))
        }
        Type::Bool => format!("dissent_put(({value}) * 1 != 0 ? \"true\" : \"false\");\n"),
        Type::Double => format!("dissent_put_real({value});\n"),
        Type::Linked => format!("dissent_put_linked({value});\n"),
        Type::Binary => format!("dissent_put_binary({value});\n"),
        Type::Node(_) => format!("dissent_put_nodes({value});\n"),
        Type::NodeValue => {
            format!("if ({value}) DISSENT_PUT_NUMBER({value}->val);\nelse dissent_put(\"null\");\n")
        }
        Type::Int | Type::Long => format!("DISSENT_PUT_NUMBER({value});\n"),
    }
}
