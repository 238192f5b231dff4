//! What drivers are told of LeetCode's classes named `Node`.

use crate::spec::{FieldKind, NodeClass, Type};

/// A type as drivers know it. A class of nodes is its word, `copy` or `same`, and each field after
/// a sign of its kind: `random:copy:#val:>next:>random`.
pub fn driver_word(kind: &Type) -> String {
    let Type::Node(class) = kind else { return kind.to_string() };
    let fields = each_field(*class, "", [":#$", ":?$", ":>$", ":*$"]);
    format!("{kind}:{}{fields}", if class.is_copied() { "copy" } else { "same" })
}

/// The `texts` for a number, a flag, a link and a list of links, one for each field, with the
/// field's name for `$`, and capitalised for `$^`.
pub fn each_field(class: NodeClass, separator: &str, texts: [&str; 4]) -> String {
    field_texts(class, texts).join(separator)
}

pub fn field_texts(class: NodeClass, texts: [&str; 4]) -> Vec<String> {
    let text = |(name, kind): &(&str, FieldKind)| {
        let capitalised = name[..1].to_uppercase() + &name[1..];
        texts[*kind as usize].replace("$^", &capitalised).replace('$', name)
    };
    class.fields().iter().map(text).collect()
}
