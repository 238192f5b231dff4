//! What a type means as it is written in a signature, in any language.

use std::sync::LazyLock;

use regex::Regex;

use crate::spec::Type;
use crate::text::pattern;

const LISTS: &str = "vector deque list array span pair Vec VecDeque List ArrayList LinkedList \
    IList IEnumerable Array Sequence";
/// Words that change nothing in what a type holds.
const WRAPPERS: &str = "std const final mut struct register restrict readonly ref typing java util \
    Option Optional Box Rc RefCell None null undefined";
const INTS: &str = "int short signed unsigned Integer i32 u32 int32 int32_t uint32 uint32_t uint \
    number";
const LONGS: &str = "long Long ll i64 u64 usize isize int64 int64_t uint64 uint64_t size_t ulong \
    bigint";
const CHARACTERS: &str = "char Character character u8 byte rune";

/// A lifetime; or a word, with the bracket of its type argument; or a mark of a list.
static TOKEN: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"'\w+\b[^'\w\[]|\b([A-Za-z_]\w*)(\[\s*['\x22]?[A-Za-z])?|[\[*(]|\.\.\.")
});

/// What a type holds, and how many lists deep.
#[derive(PartialEq)]
struct WrittenType {
    /// A character counts as `String`.
    leaf: Type,
    is_character: bool,
    depth: usize,
}

fn is_among(word: &str, words: &str) -> bool {
    words.split_whitespace().any(|known| known == word)
}

fn leaf_named(word: &str) -> Option<Type> {
    Some(match word {
        _ if is_among(word, INTS) => Type::Int,
        _ if is_among(word, LONGS) => Type::Long,
        _ if is_among(word, CHARACTERS) => Type::String,
        "string" | "string_view" | "String" | "str" => Type::String,
        "bool" | "boolean" | "Boolean" => Type::Bool,
        "double" | "Double" | "float" | "f32" | "f64" | "float64" => Type::Double,
        "ListNode" => Type::Linked,
        "TreeNode" => Type::Binary,
        _ => return None,
    })
}

/// `None` unless every word of the type is known.
fn layout(text: &str) -> Option<WrittenType> {
    let (mut leaf, mut is_character) = (None, false);
    let (mut depth, mut pointers, mut tuples, mut at) = (0, 0, 0, 0);
    while let Some(token) = TOKEN.captures_at(text, at) {
        // Of `List[int]`, the bracket is skipped and `int` is read next.
        at = token.get(2).map_or(token.get(0)?.end(), |argument| argument.end() - 1);
        match token.get(1).map_or(&token[0], |word| word.as_str()) {
            "*" => pointers += 1,
            "(" => tuples += 1,
            "[" | "..." => depth += 1,
            word if is_among(word, LISTS) => depth += 1,
            word if is_among(word, WRAPPERS) || word.starts_with('\'') => {}
            // An array with a named size.
            _ if token.get(2).is_some() => return None,
            word => {
                is_character |= is_among(word, CHARACTERS);
                // Of `long int`, the first word decides.
                let named = leaf_named(word)?;
                leaf = leaf.filter(|_| named == Type::Int).or(Some(named));
            }
        }
    }
    let leaf = leaf?;
    depth += if is_node(&leaf) { pointers.max(1) - 1 } else { pointers + tuples };
    Some(WrittenType { leaf, is_character, depth })
}

/// The type that a spec would give for a written one. Lists of characters are strings.
pub(super) fn stated_type(text: &str) -> Option<Type> {
    let WrittenType { leaf, is_character, depth } = layout(text)?;
    Some(leaf.nested(depth.saturating_sub(is_character.into())))
}

/// Whether a parameter can be given a value of `kind`; `None` if its type is not known.
pub(super) fn admits(text: &str, kind: &Type) -> Option<bool> {
    let WrittenType { leaf, is_character, depth } = layout(text)?;
    let same_depth = depth == kind.depth();
    Some(match (&leaf, kind.leaf()) {
        (Type::String, Type::String) => same_depth || (is_character && depth == rank(kind)),
        (Type::String, given) => is_character && same_depth && is_integer(given),
        (Type::Linked | Type::Binary, given) => same_depth && leaf == *given,
        (_, Type::Double) => same_depth && (leaf == Type::Double || text.contains("number")),
        (_, given) => same_depth && is_integer(given),
    })
}

/// Whether a type has lists of characters for the strings of `kind`; `None` if it is not known.
/// A `char*` is a string.
pub(super) fn lists_characters(text: &str, kind: &Type, is_binding: bool) -> Option<bool> {
    let WrittenType { leaf, is_character, depth } = layout(text)?;
    let holds_characters = is_character || (leaf == Type::String && !is_binding);
    Some(is_text(kind) && holds_characters && depth == rank(kind) && !text.contains('*'))
}

fn is_integer(kind: &Type) -> bool {
    matches!(kind, Type::Int | Type::Long | Type::Bool)
}

pub fn is_text(kind: &Type) -> bool {
    *kind.leaf() == Type::String
}

/// Whether it is or holds nodes.
pub fn is_node(kind: &Type) -> bool {
    matches!(kind.leaf(), Type::Linked | Type::Binary | Type::Node(_))
}

/// How many lists deep a type is, counting a string as a list of characters.
pub fn rank(kind: &Type) -> usize {
    kind.depth() + usize::from(is_text(kind))
}
