//! Saves new cases, losing and overwriting nothing.
//!
//! The folder is locked and listed afresh, so two harnesses take turns. Both files are written
//! under hidden names, then the answer is moved into place and the input last: a kill leaves at
//! worst an answer with no input, which is no case and whose name is never used again.

use std::collections::{HashMap, HashSet};
use std::fs::{self, File, Permissions};
use std::io::{self, BufRead, BufReader, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use blake3::Hash;
use tempfile::NamedTempFile;

use super::naming::Namer;
use super::{Problem, Stored, case_files, pairing};
use crate::text;

/// The largest batch whose files are each flushed to the disk. A larger one is an import, which
/// can be repeated after a power cut.
const FLUSHED_BATCH: usize = 64;

#[derive(Debug, Clone, Copy)]
pub enum CaseName<'a> {
    /// This name; it is an error if it is taken.
    Given(&'a str),
    /// This name if it is safe and free, else the next number.
    Preferred(&'a str),
    /// The next number.
    Next,
    /// A name made from the input, under `found/`.
    Found,
}

pub struct NewCase<'a> {
    pub name: CaseName<'a>,
    pub input: &'a [u8],
    pub answer: Option<&'a [u8]>,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Saved {
    New {
        name: String,
        input: PathBuf,
        answer: Option<PathBuf>,
    },
    /// The case `name` has this input already.
    Duplicate {
        name: String,
    },
}

impl Problem {
    /// Reads every stored input once: to save many, call [`Self::save_cases`].
    pub fn save_case(&self, name: CaseName, input: &[u8], answer: Option<&[u8]>) -> Result<Saved> {
        Ok(self.save_cases(&[NewCase { name, input, answer }])?.remove(0))
    }

    /// Saves each of `new` in turn, and says what became of each.
    pub fn save_cases(&self, new: &[NewCase]) -> Result<Vec<Saved>> {
        let dir = &self.cases_dir;
        let failed = || format!("cannot save a case in {}", text::shown(dir));
        let _lock = lock(dir).with_context(failed)?;
        let files = case_files::list(dir, self.kind)?.files;
        let pairs = pairing::pair(&case_files::relative_paths(&files)).pairs;

        // UTF-16 shrinks or grows when it is cleaned, but never doubles.
        let longest = new.iter().map(|case| 2 * case.input.len()).max().unwrap_or(0);
        let mut stored: Vec<(&str, Stored)> = Vec::new();
        for pair in &pairs {
            if self.home.has_case(&pair.name) {
                stored.push((&pair.name, Stored::file(files[pair.input].path.clone())));
            }
        }
        let mut names: HashSet<String> = pairs.iter().map(|pair| pair.name.clone()).collect();
        let unlisted = self.cases.iter().filter(|case| names.insert(case.name.clone()));
        stored.extend(unlisted.map(|case| (&*case.name, case.input.clone())));
        let mut known: HashMap<Hash, Vec<(String, Stored)>> = HashMap::new();
        for (name, input) in stored {
            if let Ok(hash) = input.open().and_then(|text| fingerprint(text, longest)) {
                known.entry(hash).or_default().push((name.to_owned(), input));
            }
        }

        let mut namer = Namer::new(self, &pairs, names);
        let flush = new.len() <= FLUSHED_BATCH;
        let save = |case: &NewCase| {
            let hash =
                fingerprint(case.input, longest).unwrap_or_else(|_| blake3::hash(case.input));
            let alike = known.entry(hash).or_default();
            if let Some((name, _)) = alike.iter().find(|(_, old)| !self.blanks_differ(old, case)) {
                return Ok(Saved::Duplicate { name: name.clone() });
            }
            let place = namer.place(case.name, &hash, case.answer.is_some())?;
            let answer = case.answer.map(|answer| (&*place.answer, answer));
            write_pair((&place.input, case.input), answer, flush).with_context(failed)?;
            alike.push((place.name.clone(), Stored::file(place.input.clone())));
            let answer = case.answer.map(|_| place.answer);
            Ok(Saved::New { name: place.name, input: place.input, answer })
        };
        new.iter().map(save).collect()
    }

    /// Whether two inputs that are the same but for trailing blanks would reach a program as two.
    /// With no spec to say so, blanks count only in a counterexample, which may rest on them.
    fn blanks_differ(&self, old: &Stored, new: &NewCase) -> bool {
        let canonical = |text: &mut dyn BufRead| {
            let (mut cleaned, mut printed) = (Vec::new(), Vec::new());
            text::clean(text, &mut cleaned).ok()?;
            let Some(spec) = &self.spec else { return Some(cleaned) };
            spec.print(&spec.read(&cleaned[..], "").ok()?, &mut printed);
            Some(printed)
        };
        (self.spec.is_some() || matches!(new.name, CaseName::Found))
            && old.open().ok().and_then(|mut old| canonical(&mut old))
                != canonical(&mut &*new.input)
    }
}

impl Stored {
    fn open(&self) -> io::Result<Box<dyn BufRead + '_>> {
        Ok(match &self.inline {
            Some(text) => Box::new(text.as_bytes()),
            None => Box::new(BufReader::new(File::open(&self.path)?)),
        })
    }
}

/// Makes `dir` if need be, and holds other harnesses out of it until the result is dropped.
pub(super) fn lock(dir: &Path) -> io::Result<File> {
    fs::create_dir_all(dir)?;
    let handle = File::open(dir)?;
    // Some network file systems cannot lock. Nothing is overwritten there either.
    let _ = handle.lock();
    Ok(handle)
}

type Content<'a> = (&'a Path, &'a [u8]);

fn write_pair(input: Content, answer: Option<Content>, flush: bool) -> io::Result<()> {
    let staged_input = stage(input, flush)?;
    if let Some(answer) = answer {
        stage(answer, flush)?.persist_noclobber(answer.0)?;
    }
    if let Err(failure) = staged_input.persist_noclobber(input.0) {
        answer.map(|(path, _)| fs::remove_file(path)).transpose()?;
        return Err(failure.error);
    }
    Ok(())
}

fn stage((path, bytes): Content, flush: bool) -> io::Result<NamedTempFile> {
    let dir = path.parent().unwrap_or(path);
    fs::create_dir_all(dir)?;
    let mut file =
        tempfile::Builder::new().permissions(Permissions::from_mode(0o666)).tempfile_in(dir)?;
    file.write_all(bytes)?;
    if flush {
        file.as_file().sync_data()?;
    }
    Ok(file)
}

/// A hash that ignores encoding, line ends, trailing blanks and final blank lines. It gives up on
/// text of more than `longest` bytes, so that a huge case is not read to its end.
fn fingerprint(from: impl BufRead, longest: usize) -> io::Result<Hash> {
    let mut trimmed = Trimmed { hasher: blake3::Hasher::new(), held: Vec::new(), room: longest };
    text::clean(from, &mut trimmed)?;
    Ok(trimmed.hasher.finalize())
}

struct Trimmed {
    hasher: blake3::Hasher,
    /// Whitespace that counts only if more text follows.
    held: Vec<u8>,
    room: usize,
}

impl Write for Trimmed {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let mut kept = Vec::with_capacity(bytes.len());
        for &byte in bytes {
            match byte {
                b' ' | b'\t' => self.held.push(byte),
                b'\n' => {
                    while self.held.pop_if(|held| *held != b'\n').is_some() {}
                    self.held.push(byte);
                }
                _ => {
                    kept.append(&mut self.held);
                    kept.push(byte);
                }
            }
        }
        self.room = self.room.checked_sub(kept.len()).ok_or(io::ErrorKind::FileTooLarge)?;
        self.hasher.update(&kept);
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
