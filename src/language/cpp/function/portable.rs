//! Edits that let an older GCC build what LeetCode's compiler takes.

use std::collections::BTreeMap;

use crate::language::c::function::preprocessor::{block_length, defines_class};
use crate::language::function::code::{Code, Edit, insertion};
use crate::text::pattern;

pub fn edits(code: &Code) -> Vec<Edit> {
    [recursive_lambdas(code), members_named_as_their_types(code)].concat()
}

/// Before C++23, `auto f = [&](this auto&& f, ...)` loses its `this`, and each call passes `f`.
/// The macros are in `driver_site.hpp`.
fn recursive_lambdas(code: &Code) -> Vec<Edit> {
    let lambda =
        pattern(r"\bauto\s+(\w+)\s*=\s*\[[^\]]*\]\s*\(\s*(this)\s[\w\s]*auto\s*&*\s*(\w+)");
    let call = pattern(r"(?:^|[^\w.>:]|[^-]>|[^:]:)(\w+)\s*\((\s*\))?");
    // Lambdas may nest and share a name, so one place may be found twice.
    let mut edits = BTreeMap::new();
    for found in lambda.captures_iter(&code.masked) {
        let (Some(this), (_, [outer, _, inner])) = (found.get(2), found.extract()) else {
            continue;
        };
        edits.insert(this.start(), (this.range(), "DISSENT_THIS".to_owned()));
        let end = this.end() + block_length(&code.masked[this.end()..]).unwrap_or(0);
        let mut at = this.end();
        while let Some((called, name)) = call
            .captures_at(&code.masked[..end], at)
            .and_then(|it| it.get(1).map(|name| (it, name)))
        {
            // The parenthesis may be what stands before the next call.
            at = name.end() + code.masked[name.end()..].find('(').unwrap_or(0);
            if [outer, inner].contains(&name.as_str()) {
                let comma = if called.get(2).is_some() { "" } else { "," };
                edits.insert(
                    at + 1,
                    insertion(at + 1, format!("DISSENT_SELF({}{comma}) ", name.as_str())),
                );
            }
        }
    }
    edits.into_values().collect()
}

/// GCC refuses the member `stack<int> stack;` unless its type is qualified.
fn members_named_as_their_types(code: &Code) -> Vec<Edit> {
    let containers = "array|deque|list|map|queue|set|stack|vector";
    let member = pattern(&format!(r"[\s;{{]({containers})\s*<[^;(){{}}]*>\s*({containers})\b"));
    let found = member.captures_iter(&code.masked);
    let clashes = found.filter(|it| it[1] == it[2] && !defines_class(code, &it[1]));
    clashes.map(|it| insertion(it.get_match().start() + 1, "std::")).collect()
}
