//! A zip of tests. Nothing is extracted: entries are read into memory, and only their case names
//! go further.

use std::io::{Cursor, Read};

use anyhow::{Context, Result, bail, ensure};
use zip::ZipArchive;

use super::page::ImportedCases;
use super::page::convert::{self, Example};
use crate::spec::Spec;
use crate::text;
use crate::workspace;

/// The limit on an archive, and on its tests once they are inflated.
pub const MAX_BYTES: u64 = 512 << 20;
const MAX_ENTRIES: usize = 250_000;
/// Folders of an ICPC package that test its validators, and of macOS.
const NOT_TESTS: [&str; 5] =
    ["invalid_input", "invalid_answer", "invalid_output", "valid_output", "__MACOSX"];

struct Archive<'a> {
    zip: ZipArchive<Cursor<&'a [u8]>>,
    /// How many more bytes may be inflated; `None` once that is exceeded.
    room: Option<u64>,
}

pub fn read(spec: Option<&Spec>, bytes: &[u8], origin: &str, limit: u64) -> Result<ImportedCases> {
    let too_large = || format!("{origin} holds more than the limit of {} MiB", limit >> 20);
    ensure!(bytes.len() as u64 <= limit, too_large());
    let zip =
        ZipArchive::new(Cursor::new(bytes)).with_context(|| format!("{origin} is damaged"))?;
    ensure!(zip.len() <= MAX_ENTRIES, "{origin} has more than the limit of {MAX_ENTRIES} entries");
    ensure!(!zip.has_duplicate_names(), "{origin} has two entries of one name");

    let mut cases = ImportedCases::default();
    let mut entries: Vec<(usize, String)> = Vec::new();
    for (index, name) in zip.file_names_raw().enumerate() {
        let shown = text::printable(&Vec::from_iter(
            name.iter().map(|&c| if c == b'\\' { b'/' } else { c }),
        ));
        let name = shown.trim_start_matches("./");
        let is_hidden = |part: &str| part.starts_with('.') || NOT_TESTS.contains(&part);
        if name.starts_with('/') || name.split('/').any(|part| part == "..") {
            cases.unread.push(format!("{origin}, {name}: this name leads out of the archive"));
        } else if !name.ends_with('/') && !name.split('/').any(is_hidden) {
            entries.push((index, name.to_owned()));
        }
    }
    let paths: Vec<&str> = entries.iter().map(|(_, name)| &**name).collect();
    let pairing = workspace::pair(&paths);
    let shared = shared_folders(pairing.pairs.iter().map(|pair| &*pair.name));
    let mut archive = Archive { zip, room: Some(limit) };
    for pair in &pairing.pairs {
        let mut example = || {
            let input = archive.inflate(entries[pair.input].0)?;
            let answer =
                pair.answer.map(|answer| archive.inflate(entries[answer].0)).transpose()?;
            let answer = answer.filter(|answer| !workspace::is_program(answer));
            Ok(Example {
                name: Some(pair.name[shared..].to_owned()),
                input: convert::plain_input(spec, &input, paths[pair.input])?,
                answer: answer.map(|answer| convert::typed_answer(spec, &answer)),
            })
        };
        cases.add(format!("{origin}, {}", paths[pair.input]), example());
        ensure!(archive.room.is_some(), too_large());
    }
    for stray in pairing.strays.iter().map(|&i| paths[i]).filter(|path| !path.ends_with("a.out")) {
        cases.unread.push(format!("{origin}, {stray}: no input goes with this answer"));
    }
    Ok(cases)
}

impl Archive<'_> {
    /// Counts the bytes that really come out, since the sizes that an archive states can be false.
    fn inflate(&mut self, index: usize) -> Result<Vec<u8>> {
        let entry = self.zip.by_index(index)?;
        if entry.is_symlink() {
            bail!("links are not followed in an archive; unpack it and use the folder");
        }
        let room = self.room.unwrap_or(0);
        let mut bytes = Vec::new();
        let outcome = entry.take(room + 1).read_to_end(&mut bytes);
        self.room = room.checked_sub(bytes.len() as u64);
        outcome?;
        ensure!(self.room.is_some(), "it is too large");
        Ok(bytes)
    }
}

/// The length of the folders that all of `names` start with.
fn shared_folders<'a>(mut names: impl Iterator<Item = &'a str>) -> usize {
    let first = names.next().unwrap_or_default().as_bytes();
    let alike = |name: &str| name.bytes().zip(first).take_while(|(a, b)| a == *b).count();
    let shared = names.map(alike).min().unwrap_or(first.len());
    first[..shared].iter().rposition(|byte| *byte == b'/').map_or(0, |slash| slash + 1)
}
