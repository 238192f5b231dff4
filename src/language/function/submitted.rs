//! The part of a file that an editor's plugin would send to the site.

use crate::text::pattern;

/// Comments between which lies all that is sent: leetgo's, and those of the LeetCode plugins.
const KEEP: [&str; 2] = [
    r"@lc code=(start|begin)|leetcode submit region begin",
    r"@lc code=end|leetcode submit region end",
];
/// Comments between which Topcoder's plugins keep their tests.
const CUT: [&str; 2] = ["BEGIN CUT HERE|CUT begin", "END CUT HERE|CUT end"];

/// `source` with the other lines left empty, or `None` if it has no such marks.
pub fn submitted_part(source: &str) -> Option<String> {
    let comment = |words| pattern(&format!(r"(?m)^\s*(//|#)\s*({words})"));
    let mut kinds = [(KEEP, true), (CUT, false)].into_iter();
    let (marks, keeps_inside) = kinds.find(|([begin, _], _)| comment(*begin).is_match(source))?;
    let [begin, end] = marks.map(comment);
    let mut is_inside = false;
    let kept = source.lines().map(|line| {
        is_inside = (is_inside || begin.is_match(line)) && !end.is_match(line);
        if is_inside == keeps_inside { line } else { "" }
    });
    Some(kept.collect::<Vec<_>>().join("\n") + "\n")
}
