//! Queries that prose lists by their forms: "1 l r (1 <= l <= r <= n) -- add up a stretch".

use super::super::claim::{Claim, Force};
use super::super::outline::{InputLine, key};
use super::Prose;
use super::patterns::PATTERNS;
use super::sentence::Sentence;

const MAX_KINDS: usize = 16;

impl Prose {
    /// This reading with one more kind of query, if `sentence` starts with its form.
    pub(super) fn with_kind(&self, sentence: &Sentence) -> Option<Self> {
        let found = PATTERNS.kind.captures(&sentence.words)?;
        let (word, mut next) = (found[1].to_owned(), self.clone());
        if let Some(rows) = next.rows.take() {
            let table = next.outline.add("query");
            next.outline.add_axis(table, Some(rows));
            next.outline.lines.push(InputLine::Either(table, Vec::new()));
        }
        let Some(&InputLine::Either(table, _)) = next.outline.lines.last() else { return None };
        let record = next.outline.add("");
        next.outline[record].axes = next.outline[table].axes.clone();
        for name in found[2].split_whitespace() {
            let plain = name.split('_').next().unwrap_or(name);
            // A browser's copy runs a name and its subscript together.
            let plain = plain.strip_suffix(['i', 'j']).filter(|it| it.len() == 1).unwrap_or(plain);
            let own = if name.contains(char::is_numeric) { key(name) } else { plain.to_owned() };
            next.outline.add_column(record, &own);
        }
        if let Some(InputLine::Either(_, kinds)) = next.outline.lines.last_mut() {
            (kinds.len() < MAX_KINDS && kinds.iter().all(|it| it.0 != word)).then_some(())?;
            kinds.push((word.clone(), record));
        }
        for rule in &sentence.rules {
            next.claims.push(Claim::implied(&format!("@within {word} ;; {rule} ;; @within"), rule));
        }
        let meaning = format!("{}{}", sentence.head, sentence.remark);
        next.claims
            .push(Claim { force: Force::Aside, ..Claim::implied(&meaning, &sentence.words) });
        next.latest.clear();
        Some(next)
    }
}
