//! Two outputs around their first difference, with the differing token marked.

use similar::ChangeTag;
use unicode_width::UnicodeWidthStr;

use super::page::{GUTTER, Page, Span, clip, clip_start};
use super::{BAD, FAINT, GOOD, PLAIN};
use crate::judge::{Diff, Excerpt};
use crate::report::diff::{later_lines, marked_token};

/// `labels` name the two sides, such as `expected` and `actual`.
pub fn write(page: &mut Page, diff: &Diff, labels: [&str; 2]) {
    let (expected, actual, room) = (&diff.expected, &diff.actual, page.width - GUTTER - 2);
    let sign = |style, sign: &str| (style, format!("{sign} "));
    let mut lines = vec![vec![
        (GOOD, format!("- {}", labels[0])),
        (PLAIN, "  ".into()),
        (BAD, format!("+ {}", labels[1])),
        (FAINT, format!("  at line {}", actual.line)),
    ]];
    lines
        .extend(actual.before.iter().map(|line| vec![sign(PLAIN, " "), (PLAIN, clip(line, room))]));
    lines.push([vec![sign(GOOD, "-")], marked(expected, GOOD, room).0].concat());
    let (line, caret) = marked(actual, BAD, room);
    lines.extend([[vec![sign(BAD, "+")], line].concat(), vec![sign(PLAIN, " "), (BAD, caret)]]);

    for (change, line) in later_lines(diff) {
        let (style, mark) = match change {
            ChangeTag::Equal => (PLAIN, " "),
            ChangeTag::Delete => (GOOD, "-"),
            ChangeTag::Insert => (BAD, "+"),
        };
        lines.push(vec![sign(style, mark), (style, clip(&line, room))]);
    }
    page.labelled("diff", lines);
}

/// The marked line, and the carets that go beneath its token.
fn marked(excerpt: &Excerpt, style: anstyle::Style, room: usize) -> (Vec<Span>, String) {
    let head = clip_start(&excerpt.head, room / 2);
    let token = clip(marked_token(excerpt), room - head.width() - 4);
    let tail = clip(&excerpt.tail, room - head.width() - token.width());
    let caret = " ".repeat(head.width()) + &"^".repeat(token.width().max(1));
    (vec![(PLAIN, head), (style.underline(), token), (PLAIN, tail)], caret)
}
