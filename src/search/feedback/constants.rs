//! The numbers and strings that stand in the sources, with constant expressions worked out.

use std::collections::BTreeSet;

use tree_sitter::{Node, Parser};

use crate::judge::Judge;
use crate::language;
use crate::space::mutate::Constants;

/// A source with a large table has more, and they say little.
const MAX_OF_A_KIND: usize = 300;
const LONGEST_TEXT: usize = 40;
const MAX_SOURCE: usize = 1 << 18;
/// Deeper expressions are taken apart instead.
const MAX_DEPTH: usize = 12;

#[derive(Default)]
struct Literals {
    numbers: BTreeSet<i64>,
    texts: BTreeSet<Vec<u8>>,
}

pub fn constants_of(judge: &Judge) -> Constants {
    let mut found = Literals::default();
    for source in judge.variants.iter().filter_map(|built| built.variant.source.as_ref().ok()) {
        let Some(grammar) = language::of(&source.language).grammar() else { continue };
        if let Ok(text) = language::entry_text(source) {
            found.scan(&grammar, &text[..text.floor_char_boundary(MAX_SOURCE)]);
        }
    }
    // Small numbers are tried in any case.
    found.numbers.retain(|number| number.unsigned_abs() > 2);
    Constants { numbers: thinned(found.numbers), texts: thinned(found.texts) }
}

fn thinned<T>(all: BTreeSet<T>) -> Vec<T> {
    let step = all.len().div_ceil(MAX_OF_A_KIND).max(1);
    all.into_iter().step_by(step).collect()
}

impl Literals {
    fn scan(&mut self, grammar: &tree_sitter::Language, source: &str) {
        let mut parser = Parser::new();
        let Some(tree) =
            parser.set_language(grammar).ok().and_then(|()| parser.parse(source, None))
        else {
            return;
        };
        let mut pending = vec![tree.root_node()];
        while let Some(node) = pending.pop() {
            let (kind, text) = (node.kind(), source.get(node.byte_range()).unwrap_or_default());
            if kind == "preproc_arg" && !text.contains('#') && !text.starts_with("int _=") {
                // The body of a macro is not parsed with the rest.
                self.scan(grammar, &format!("int _={text};"));
            } else if ["include", "import", "comment"].iter().any(|word| kind.contains(word)) {
            } else if let Some(quoted) = quoted(kind, text) {
                self.texts.insert(quoted.into());
            } else {
                self.numbers.extend(value(node, source, 0).and_then(|it| i64::try_from(it).ok()));
                pending.extend(node.children(&mut node.walk()));
            }
        }
    }
}

/// The grammars name their nodes alike enough for this to serve them all.
fn quoted<'t>(kind: &str, text: &'t str) -> Option<&'t str> {
    ["string", "char", "rune"].iter().any(|word| kind.contains(word)).then_some(())?;
    let rest = text.trim_start_matches(char::is_alphabetic);
    let quote = rest.chars().next().filter(|first| ['"', '\'', '`'].contains(first))?;
    let inner = rest.strip_prefix(quote)?.strip_suffix(quote)?;
    ((1..=LONGEST_TEXT).contains(&inner.len()) && !inner.contains('\\')).then_some(inner)
}

fn value(node: Node, source: &str, depth: usize) -> Option<i128> {
    (depth < MAX_DEPTH && node.child_count() <= 3).then_some(())?;
    let text = |node: Node| source.get(node.byte_range()).unwrap_or_default();
    let of = |node| value(node, source, depth + 1);
    match node.children(&mut node.walk()).collect::<Vec<_>>()[..] {
        [] => literal(text(node)),
        [open, inner, _] if text(open) == "(" => of(inner),
        [sign, inner] if text(sign) == "-" => of(inner)?.checked_neg(),
        [left, operator, right] => {
            let (a, b) = (of(left)?, of(right)?);
            match text(operator) {
                "+" => a.checked_add(b),
                "-" => a.checked_sub(b),
                "*" => a.checked_mul(b),
                "/" | "//" => a.checked_div(b),
                "**" => a.checked_pow(b.try_into().ok()?),
                "<<" => a.checked_mul(2_i128.checked_pow(b.try_into().ok()?)?),
                _ => None,
            }
        }
        _ => None,
    }
}

/// Such as `1'000LL`, `0x3f3f3f3f`, `2e5` and `200_000usize`.
fn literal(text: &str) -> Option<i128> {
    if let Some(rest) = text.strip_prefix('-') {
        return Some(-literal(rest)?);
    }
    text.starts_with(|first: char| first.is_ascii_digit()).then_some(())?;
    let text = text.to_ascii_lowercase().replace(['_', '\''], "");
    let (radix, digits) = match text.split_at_checked(2) {
        Some(("0x", digits)) => (16, digits),
        Some(("0b", digits)) => (2, digits),
        _ => (10, &text[..]),
    };
    let is_suffix = |it: char| !it.is_digit(radix) && (radix != 10 || !".e+-".contains(it));
    let digits = digits.split(is_suffix).next()?;
    let whole = || digits.parse().ok().filter(|it: &f64| it.fract() == 0.0 && *it < 1e30);
    i128::from_str_radix(digits, radix).ok().or_else(|| whole().map(|it| it as i128))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn constants_are_found_in_each_kind_of_source() {
        let sources = [
            ("cpp", "#include <x>\n#define N (1<<20)\nlong m = 1e9+7, c = 1'000LL; char s = '*';"),
            ("py", "N = 2**20  # 55\nm = 10**9 + 7\nc = 1_000\ns = '*'"),
            ("rs", "const N: usize = 0x100000; fn f() { g(1_000_000_007u64, 1000., b'*'); }"),
            (
                "java",
                "class A { long n = 1L << 20, m = 1000000007L, c = 10 * 100; String s = \"*\"; }",
            ),
        ];
        for (name, source) in sources {
            let mut found = Literals::default();
            found.scan(&language::named(name).unwrap().grammar().unwrap(), source);
            for number in [1 << 20, 1_000_000_007, 1000] {
                assert!(found.numbers.contains(&number), "{name} has {:?}", found.numbers);
            }
            assert!(!found.numbers.contains(&55));
            assert_eq!(Vec::from_iter(found.texts), [b"*"], "{name}");
        }
    }
}
