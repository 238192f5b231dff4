//! Chooses the paths of a new case, in the way that the folder names its cases already.

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};

use super::pairing::{self, Naming, Pair};
use super::{CaseName, Kind};
use crate::text;

/// Hex digits in the name of a found case.
const FOUND_DIGITS: usize = 8;
/// Leaves room for what a layout adds within a file system's 255 bytes.
const LONGEST_PART: usize = 200;

pub struct Place {
    pub name: String,
    pub input: PathBuf,
    pub answer: PathBuf,
}

pub struct Namer<'a> {
    dir: &'a Path,
    /// The folder under `dir` that new cases join: empty, or ending in a slash.
    home: &'static str,
    naming: Naming,
    /// The next id is `stem` and then `number`, padded to `width`.
    stem: String,
    number: u64,
    width: usize,
    names: HashSet<String>,
}

impl<'a> Namer<'a> {
    /// `names` are those of all the cases in `dir`.
    pub fn new(dir: &'a Path, kind: Kind, pairs: &[Pair], names: HashSet<String>) -> Self {
        let home = if kind == Kind::Package { "secret/" } else { "" };
        let naming = match usual_naming(pairs) {
            // Groups such as sample/ have a meaning that a new case may not share.
            Some(usual) if kind == Kind::Workspace && *usual == Naming::native(&usual.input.0) => {
                None
            }
            usual => usual.filter(|_| kind != Kind::Package).cloned(),
        };
        let naming = naming.unwrap_or_else(|| Naming::native(home));
        let alike: Vec<&Pair> =
            pairs.iter().filter(|pair| pair.naming.input == naming.input).collect();
        let numbered = alike.iter().filter_map(|pair| {
            let stem = pair.id.trim_end_matches(|c: char| c.is_ascii_digit());
            let digits = &pair.id[stem.len()..];
            Some((digits.parse::<u32>().ok()?, digits.len(), stem))
        });
        // A bare `input.txt` counts as the first.
        let bare = alike.iter().any(|pair| pair.id.is_empty());
        let (last, width, stem) = numbered.max().unwrap_or((bare.into(), 1, ""));
        let (stem, number) = (stem.to_owned(), u64::from(last) + 1);
        Self { dir, home, naming, stem, number, width, names }
    }

    /// Reserves a place for a case whose input has `hash`.
    pub fn place(&mut self, name: CaseName, hash: &blake3::Hash, answered: bool) -> Result<Place> {
        let place = match name {
            CaseName::Given(name) => self.given(name, answered)?,
            CaseName::Preferred(name) => {
                self.given(name, answered).unwrap_or_else(|_| self.next(answered))
            }
            CaseName::Next => self.next(answered),
            CaseName::Found => {
                let (naming, hex) =
                    (Naming::native(&format!("{}found/", self.home)), hash.to_hex());
                (FOUND_DIGITS..=hex.len())
                    .find_map(|digits| self.vacancy(&naming, &hex[..digits]))
                    .unwrap_or_else(|| self.next(answered))
            }
        };
        self.names.insert(place.name.clone());
        Ok(place)
    }

    fn given(&self, name: &str, answered: bool) -> Result<Place> {
        let name = name.strip_suffix(".in").unwrap_or(name);
        let shown = text::printable(name.as_bytes());
        let is_safe = |part: &str| {
            super::is_plain_file_name(part) && !part.starts_with('.') && part.len() <= LONGEST_PART
        };
        ensure!(
            name.split('/').all(is_safe) && shown == name,
            "`{shown}` cannot name a case: give a name such as big or edge/empty, with no part \
             that starts with a dot"
        );
        let place = if !name.contains('/') {
            let is_worded = !self.naming.input.0.is_empty() && !self.naming.input.0.ends_with('/');
            self.usual(
                &if is_worded { format!("_{name}") } else { name.to_owned() },
                name,
                answered,
            )
        } else if name.starts_with("sample/") || name.starts_with(self.home) {
            self.vacancy(&Naming::native(""), name)
        } else {
            self.vacancy(&Naming::native(self.home), name)
        };
        match place {
            Some(place) if !self.names.contains(name) => Ok(place),
            _ => bail!(
                "the case name `{name}` is taken in {}; choose another",
                text::shown(self.dir)
            ),
        }
    }

    fn next(&mut self, answered: bool) -> Place {
        loop {
            let id = format!("{}{:02$}", self.stem, self.number, self.width);
            self.number += 1;
            if let Some(place) = self.usual(&id, &id, answered) {
                return place;
            }
        }
    }

    /// The place of `id` in the folder's own naming or, where the next run would not find it
    /// there, that of `fallback` in the ordinary one.
    fn usual(&self, id: &str, fallback: &str, answered: bool) -> Option<Place> {
        let paths = [self.naming.input.around(id), self.naming.answer.around(id)];
        let written: Vec<&str> =
            paths.iter().take(1 + usize::from(answered)).map(|it| &**it).collect();
        match &pairing::pair(&written).pairs[..] {
            [pair] if pair.input == 0 && pair.answer.is_some() == answered => {
                self.vacancy(&self.naming, id)
            }
            _ => self.vacancy(&Naming::native(self.home), fallback),
        }
    }

    /// The place of `id`, unless its name is taken or any file is there that would pair with it.
    fn vacancy(&self, naming: &Naming, id: &str) -> Option<Place> {
        let (input, answer) = (naming.input.around(id), naming.answer.around(id));
        let name = pairing::pair(&[&input, &answer]).pairs.pop()?.name;
        let exists = |path: &str| self.dir.join(path).symlink_metadata().is_ok();
        let taken = self.names.contains(&name)
            || exists(&input)
            || pairing::read(&input)?.answer_paths().any(|path| exists(&path));
        (!taken).then(|| Place { name, input: self.dir.join(input), answer: self.dir.join(answer) })
    }
}

/// The naming that most cases with an answer have.
fn usual_naming(pairs: &[Pair]) -> Option<&Naming> {
    let mut uses: BTreeMap<&Naming, (usize, usize)> = BTreeMap::new();
    for pair in pairs.iter().filter(|pair| !pair.name.starts_with("found/")) {
        let (answered, all) = uses.entry(&pair.naming).or_default();
        *answered += usize::from(pair.answer.is_some());
        *all += 1;
    }
    uses.into_iter().max_by_key(|(_, uses)| *uses).map(|(naming, _)| naming)
}
