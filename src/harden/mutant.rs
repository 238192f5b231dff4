//! One small change to a source, and the text that holds many of them at once.

use std::cmp::Reverse;
use std::ops::Range;

use crate::language::mutation::MutantSwitch;

#[derive(Debug, Clone, PartialEq)]
pub struct Mutant {
    /// The bytes that `to` replaces, in order. Only a type is changed in several places.
    pub places: Vec<Range<usize>>,
    pub to: String,
    /// `None` where the change has to be made before compiling.
    pub host: Option<Host>,
}

/// The expression or statement around a change, of which a running program can choose a version.
#[derive(Debug, Clone, PartialEq)]
pub struct Host {
    pub range: Range<usize>,
    pub is_statement: bool,
    /// Where the source's outermost item around it starts.
    pub item: usize,
}

impl Mutant {
    /// `source` with this change alone.
    pub fn applied(&self, source: &str) -> String {
        self.applied_within(source, 0..source.len())
    }

    fn applied_within(&self, source: &str, range: Range<usize>) -> String {
        let mut text = source[range.clone()].to_owned();
        for place in self.places.iter().rev() {
            text.replace_range(place.start - range.start..place.end - range.start, &self.to);
        }
        text
    }
}

/// `source` with all of `mutants` that have a host, each under its place in that list, from 1.
pub fn combined(source: &str, mutants: &[&Mutant], switch: &MutantSwitch) -> String {
    let hosted = (1..).zip(mutants).filter_map(|(id, it)| Some((id, *it, it.host.as_ref()?)));
    let mut hosted: Vec<_> = hosted.collect();
    hosted.sort_by_key(|(_, _, host)| {
        (host.range.start, Reverse(host.range.end), !host.is_statement)
    });
    let first = hosted.first().map_or(0, |(_, _, host)| host.item);
    let rest = switched(source, first..source.len(), &hosted, switch);
    [&source[..first], switch.declaration, &rest].concat()
}

/// Only the unchanged version of a host holds those within it, so the text cannot double.
fn switched(
    source: &str,
    range: Range<usize>,
    mut hosted: &[(usize, &Mutant, &Host)],
    switch: &MutantSwitch,
) -> String {
    let (mut text, mut done) = (String::new(), range.start);
    while let [(id, mutant, host), rest @ ..] = hosted {
        let inner = rest.iter().take_while(|(_, _, it)| it.range.start < host.range.end).count();
        let template = if host.is_statement { switch.statement } else { switch.expression };
        text += &source[done..host.range.start];
        // The source's own text may have such marks in it, so each is looked for only once.
        let mut pieces = template.split('@');
        text += pieces.next().unwrap_or_default();
        for piece in pieces {
            let (mark, after) =
                piece.split_at(piece.find(|c: char| !c.is_alphabetic()).unwrap_or(piece.len()));
            text += &match mark {
                "id" => id.to_string(),
                "mutant" => mutant.applied_within(source, host.range.clone()),
                _ => switched(source, host.range.clone(), &rest[..inner], switch),
            };
            text += after;
        }
        (done, hosted) = (host.range.end, &rest[inner..]);
    }
    text + &source[done..range.end]
}
