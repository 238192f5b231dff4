//! Why two outputs differ, where a setting would have them agree.

use std::io;

use super::{Comparison, Layout, Order, json_values};
use crate::blob::{Blob, SMALL};

/// The tolerances that problems state.
const TOLERANCES: [&str; 3] = ["1e-9", "1e-6", "1e-4"];

impl Comparison {
    /// Advice on outputs that are known to differ.
    pub fn hint(&self, expected: &Blob, actual: &Blob) -> io::Result<Option<String>> {
        if expected.len().max(actual.len()) > SMALL {
            return Ok(None);
        }
        for (looser, what, setting) in self.loosenings() {
            if looser.difference(expected, actual)?.is_none() {
                return Ok(Some(format!(
                    "the outputs differ only in {what}; if the judge allows that, set {setting} \
                     in problem.toml"
                )));
            }
        }
        let is_prose = self.layout == Layout::Structure && json_values(expected).is_none();
        Ok(if is_prose && json_values(actual).is_some_and(|values| !values.is_empty()) {
            Some("the answer is not written as a function's result is; mend it".to_owned())
        } else if self.order != Order::Fixed {
            Some("the outputs differ in any order; the mark is where they first part".to_owned())
        } else {
            None
        })
    }

    /// Each with what it overlooks and the setting that brings it about, the strictest first.
    fn loosenings(&self) -> Vec<(Self, &'static str, String)> {
        if self.layout == Layout::Exact {
            let tokens = Self { layout: Layout::Tokens, ..*self };
            return vec![(tokens, "whitespace", "compare = \"tokens\"".to_owned())];
        }
        let within = |tolerance: Option<f64>| Self {
            absolute_tolerance: tolerance,
            relative_tolerance: tolerance,
            ..*self
        };
        let setting = |tolerance| format!("float_tolerance = {tolerance}");
        let equal = "how equal numbers are written, such as the sign of a zero";
        let mut all = vec![
            (Self { ignore_case: true, ..*self }, "letter case", "ignore_case = true".to_owned()),
            (within(Some(0.0)), equal, setting(TOLERANCES[0])),
        ];
        // Where a tolerance is set, the problem has said what it allows.
        let tolerances = TOLERANCES.into_iter().filter(|_| !self.has_tolerance());
        all.extend(
            tolerances.map(|it| (within(it.parse().ok()), "their last digits", setting(it))),
        );
        if self.layout == Layout::Structure {
            let orders = [(Order::Any, "any"), (Order::AnyNested, "any-nested")];
            all.extend(orders.map(|(order, name)| {
                (Self { order, ..*self }, "order", format!("order = \"{name}\""))
            }));
        }
        all
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_setting_is_named_only_where_it_would_help() {
        for (layout, expected, actual, wanted) in [
            (Layout::Tokens, "YES 1", "Yes 1", Some("ignore_case")),
            (Layout::Tokens, "YES 1", "Yes 2", None),
            (Layout::Tokens, "0.00", "-0.00", Some("sign of a zero")),
            (Layout::Tokens, "0.50", "-0.50", None),
            (Layout::Tokens, "0.666667", "0.66666666", Some("1e-6")),
            (Layout::Tokens, "1000000000", "1000000001", None),
            (Layout::Exact, "1 2\n", "1 2 \n", Some("whitespace")),
            (Layout::Structure, "[[1,2],[3]]", "[[3],[2,1]]", Some("any-nested")),
            (Layout::Structure, "Any of the two", "[1]", Some("not written as")),
        ] {
            let comparison = Comparison { layout, ..Comparison::default() };
            let hint = comparison.hint(&expected.as_bytes().into(), &actual.as_bytes().into());
            match (hint.unwrap(), wanted) {
                (Some(hint), Some(wanted)) => assert!(hint.contains(wanted), "{hint}"),
                (hint, wanted) => assert_eq!(hint.as_deref(), wanted, "{actual}"),
            }
        }
    }
}
