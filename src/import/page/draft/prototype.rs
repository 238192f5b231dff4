//! What a solution, or the page itself, declares of a function.

use std::sync::LazyLock;

use regex::Regex;

use super::notation::split_outside;
use crate::spec::Type;
use crate::text;

/// A declaration in the manner of Java, at the start of a sentence.
static DECLARED: LazyLock<Regex> = LazyLock::new(|| {
    text::pattern(
        r"^(?:Method signature:+ ?)?(?:public )?(?:([\w<>\[\], ]+?) )??(\w+) ?\(([^()]*)\)",
    )
});
static TOPCODER: LazyLock<Regex> = LazyLock::new(|| {
    text::pattern(r"Class:+[*`|\s]*([A-Za-z_]\w*)[-*`|\s]*Method:+[*`|\s]*([A-Za-z_]\w*)")
});
static MENTIONED: LazyLock<Regex> = LazyLock::new(|| {
    text::pattern(
        r"\b(?:def|fn|function|method) +`?([A-Za-z_]\w{2,})`?\(|\bfunction +`?([a-z]+[A-Z_]\w*)|(?m:^(?:assert |print\()(?:Solution\(\)\.)?([A-Za-z_]\w*)\()",
    )
});

#[derive(Debug, Clone, Default)]
pub struct Prototype {
    pub name: String,
    pub parameters: Vec<(String, Option<Type>)>,
    pub result: Option<Type>,
    pub returns_nothing: bool,
    /// Whether it takes a node of a kind that no spec has.
    pub takes_other_node: bool,
}

impl Prototype {
    /// Reads `int count(String[] rows, int k)`, with whatever words follow it.
    pub fn declared_in(sentence: &str) -> Option<Self> {
        let found = DECLARED.captures(sentence).filter(|it| it[2].is_ascii())?;
        let parameter = |text: &str| {
            let (kind, name) = text.rsplit_once(' ').unwrap_or(("", text));
            let is_name = name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
                && name.starts_with(char::is_alphabetic);
            is_name.then(|| (name.to_owned(), declared_type(kind)))
        };
        let written = found.get(1).map_or("", |it| it.as_str());
        let result = declared_type(written);
        (result.is_some() || matches!(written, "" | "void")).then_some(())?;
        Some(Self {
            name: found[2].to_owned(),
            parameters: split_outside(&found[3], &[","])
                .into_iter()
                .map(parameter)
                .collect::<Option<_>>()?,
            result,
            returns_nothing: written == "void",
            takes_other_node: false,
        })
    }
}

fn declared_type(text: &str) -> Option<Type> {
    let depth = text.matches(['[', '<']).count();
    let words = text.split(|c: char| !c.is_alphabetic()).filter(|it| !it.is_empty());
    let words: Vec<String> = words.map(str::to_lowercase).collect();
    let leaf = match &**words.last()? {
        "int" | "integer" => Type::Int,
        "long" => Type::Long,
        "bool" | "boolean" => Type::Bool,
        "double" | "float" => Type::Double,
        "string" | "char" | "character" | "str" => Type::String,
        "listnode" => Type::Linked,
        "treenode" => Type::Binary,
        _ => return None,
    };
    (words.len() <= depth + 2 && depth <= 3).then(|| leaf.nested(depth))
}

/// Topcoder's `Class.method`.
pub fn topcoder_name(page: &str) -> Option<String> {
    TOPCODER.captures(page).map(|found| format!("{}.{}", &found[1], &found[2]))
}

/// A function that the page names in passing.
pub fn mentioned_name(page: &str) -> Option<String> {
    Some(MENTIONED.captures(page)?.iter().skip(1).flatten().next()?.as_str().to_owned())
}
