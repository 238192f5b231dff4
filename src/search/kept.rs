//! A brute force's outputs, kept in the cache for the next search of the same inputs.
//!
//! The file is a row of batches, and only their headers are held in memory.
//! Each output is filed under its position and a hash of its input, so it is never taken for
//! that of another input.

use std::fs::{File, OpenOptions};
use std::io::Write;
use std::os::unix::fs::FileExt;
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use super::batch::{Column, Inputs, Slot};
use super::inputs::fingerprint;
use super::position::Position;
use crate::cache::{Cache, Key, Shelf};
use crate::judge::{BuiltVariant, Judge};

const MAX_FILE: u64 = 128 << 20;
const HEADER: usize = 48;

/// A position, the hash of the input there, and the output.
type KeptEntry<'a> = (Position, u64, &'a [u8]);

pub struct KeptOutputs {
    path: PathBuf,
    file: File,
    batches: Vec<KeptBatch>,
    is_function: bool,
    is_discarded: AtomicBool,
}

struct KeptBatch {
    first: Position,
    last: Position,
    length: u64,
    checksum: u64,
    offset: u64,
}

impl KeptOutputs {
    /// Those of `built` on the inputs that `identity` names; `None` where none can be kept.
    pub fn open(judge: &Judge, built: &BuiltVariant, identity: &str) -> Option<Self> {
        let program = built.program().filter(|it| it.is_cacheable)?;
        let problem = judge.problem;
        let key = Key::new("outputs")
            .with(program.folder.as_os_str().as_encoded_bytes())
            .with(problem.spec.as_ref().map_or("", |spec| spec.source()))
            .with_debug((identity, built.limits, &problem.input_file, &problem.output_file));
        let path = judge.engine.builder.cache.shelf(Shelf::Results).join(key.name());
        Self::at(path, program.is_function)
    }

    fn at(path: PathBuf, is_function: bool) -> Option<Self> {
        let file = OpenOptions::new().read(true).append(true).create(true).open(&path).ok()?;
        Cache::touch(&path);
        let (size, mut offset, mut batches) = (file.metadata().ok()?.len(), 0, Vec::new());
        let mut header = [0; HEADER];
        while file.read_exact_at(&mut header, offset).is_ok() {
            let [a, b, c, d, length, checksum] =
                std::array::from_fn(|at| u64::from_le_bytes(header.as_chunks().0[at]));
            let [first, last] = [(a, b), (c, d)].map(|(size, rank)| Position { size, rank });
            let start = offset + HEADER as u64;
            let Some(end) = start.checked_add(length).filter(|end| *end <= size) else { break };
            batches.push(KeptBatch { first, last, length, checksum, offset: start });
            offset = end;
        }
        if offset < size {
            // Nothing could be found behind a batch that was cut short.
            file.set_len(offset).ok()?;
        }
        Some(Self { path, file, batches, is_function, is_discarded: false.into() })
    }

    /// Fills the slots of those of the `wanted` inputs whose outputs it has.
    pub fn recall(&self, inputs: &Inputs, wanted: &[usize], column: &mut Column) {
        let Some((first, last)) = wanted.first().zip(wanted.last()) else { return };
        let (first, last) = (inputs.positions[*first], inputs.positions[*last]);
        let overlaps = |it: &&KeptBatch| it.first <= last && first <= it.last;
        for batch in self.batches.iter().filter(overlaps) {
            let mut body = vec![0; batch.length as usize];
            let is_sound = !self.is_discarded.load(Relaxed)
                && self.file.read_exact_at(&mut body, batch.offset).is_ok()
                && fingerprint(&body) == batch.checksum;
            let entries = is_sound.then(|| postcard::from_bytes::<Vec<KeptEntry>>(&body).ok());
            let mut rest =
                &wanted[wanted.partition_point(|it| inputs.positions[*it] < batch.first)..];
            for (position, input_hash, output) in entries.flatten().unwrap_or_default() {
                rest =
                    &rest[rest.iter().take_while(|it| inputs.positions[**it] < position).count()..];
                if let Some(&input) = rest.first()
                    && inputs.positions[input] == position
                    && fingerprint(inputs.stdin(input, self.is_function)) == input_hash
                {
                    column.slots[input] = Slot::Kept(column.outputs.push(output));
                }
            }
        }
    }

    /// Adds the outputs of the inputs that were `run` just now. What cannot be stored is only
    /// computed again.
    pub fn keep(&self, inputs: &Inputs, run: &[usize], column: &Column) {
        let entry = |input: &usize| {
            let input_hash = fingerprint(inputs.stdin(*input, self.is_function));
            Some((inputs.positions[*input], input_hash, column.plain_output(*input)?))
        };
        let entries: Vec<KeptEntry> = run.iter().filter_map(entry).collect();
        let (Some(first), Some(last), Ok(body)) =
            (entries.first(), entries.last(), postcard::to_stdvec(&entries))
        else {
            return;
        };
        let length = body.len() as u64;
        if self.file.metadata().is_ok_and(|status| status.len() + length <= MAX_FILE) {
            let header =
                [first.0.size, first.0.rank, last.0.size, last.0.rank, length, fingerprint(&body)];
            // One write, so that workers and other searches do not interleave.
            let _ = (&self.file)
                .write_all(&[header.map(u64::to_le_bytes).as_flattened(), &body].concat());
        }
    }

    /// For when an output of the program has proved to be not the only one.
    pub fn discard(&self) {
        self.is_discarded.store(true, Relaxed);
        let _ = std::fs::remove_file(&self.path);
    }
}
