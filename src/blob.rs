//! An input or output of any size: small ones in memory, large ones in a file.

use std::borrow::Cow;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::os::unix::fs::FileExt;
use std::path::Path;
use std::sync::Arc;

/// The most bytes that are held in memory.
pub const SMALL: u64 = 1 << 20;

pub const NO_ROOM: &str = "cannot write a temporary file; free some space or set TMPDIR";

/// Whether the disk that holds `folder` has fewer than `bytes` free.
pub fn has_less_room(folder: &Path, bytes: u64) -> bool {
    // Some file systems give no figures at all.
    rustix::fs::statvfs(folder)
        .is_ok_and(|disk| disk.f_blocks > 0 && disk.f_bavail.saturating_mul(disk.f_frsize) < bytes)
}

#[derive(Debug, Clone)]
pub enum Blob {
    Bytes(Arc<[u8]>),
    File { file: Arc<File>, len: u64 },
}

impl Blob {
    pub fn from_file(file: File) -> io::Result<Self> {
        let len = file.metadata()?.len();
        if len > SMALL {
            return Ok(Self::File { file: Arc::new(file), len });
        }
        let mut bytes = vec![0; len as usize];
        file.read_exact_at(&mut bytes, 0)?;
        Ok(bytes.into())
    }

    /// What `fill` writes, which is about as long as `like`.
    pub fn written(
        like: &Self,
        fill: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> io::Result<Self> {
        if like.len() <= SMALL {
            let mut bytes = Vec::with_capacity(like.len() as usize);
            fill(&mut bytes)?;
            return Ok(bytes.into());
        }
        let mut file = io::BufWriter::with_capacity(1 << 16, tempfile::tempfile()?);
        fill(&mut file)?;
        Self::from_file(file.into_inner()?)
    }

    pub fn len(&self) -> u64 {
        match self {
            Self::Bytes(bytes) => bytes.len() as u64,
            Self::File { len, .. } => *len,
        }
    }

    /// Any number of readers can be at work at once.
    pub fn reader(&self) -> Box<dyn BufRead + '_> {
        match self {
            Self::Bytes(bytes) => Box::new(&bytes[..]),
            Self::File { file, len } => {
                Box::new(BufReader::with_capacity(1 << 16, ReadAt { file, offset: 0 }.take(*len)))
            }
        }
    }

    /// Up to `len` bytes from `start` on.
    pub fn slice(&self, start: u64, len: u64) -> io::Result<Cow<'_, [u8]>> {
        let start = start.min(self.len());
        let len = len.min(self.len() - start) as usize;
        match self {
            Self::Bytes(bytes) => Ok(Cow::Borrowed(&bytes[start as usize..][..len])),
            Self::File { file, .. } => {
                let mut bytes = vec![0; len];
                file.read_exact_at(&mut bytes, start)?;
                Ok(Cow::Owned(bytes))
            }
        }
    }

    pub fn whole(&self) -> io::Result<Cow<'_, [u8]>> {
        self.slice(0, self.len())
    }

    /// The offset of the first byte at which the two differ.
    pub fn mismatch(&self, other: &Self) -> io::Result<Option<u64>> {
        const STEP: u64 = 1 << 16;
        for start in (0..self.len().max(other.len())).step_by(STEP as usize) {
            let (ours, theirs) = (self.slice(start, STEP)?, other.slice(start, STEP)?);
            if ours != theirs {
                let common = ours.iter().zip(theirs.iter()).take_while(|(a, b)| a == b).count();
                return Ok(Some(start + common as u64));
            }
        }
        Ok(None)
    }

    pub fn same_bytes(&self, other: &Self) -> io::Result<bool> {
        Ok(self.len() == other.len() && self.mismatch(other)?.is_none())
    }

    pub fn digest(&self) -> io::Result<blake3::Hash> {
        let mut hasher = blake3::Hasher::new();
        io::copy(&mut self.reader(), &mut hasher)?;
        Ok(hasher.finalize())
    }
}

impl Default for Blob {
    fn default() -> Self {
        Self::Bytes(Arc::default())
    }
}

impl From<Vec<u8>> for Blob {
    fn from(bytes: Vec<u8>) -> Self {
        Self::Bytes(bytes.into())
    }
}

impl From<&[u8]> for Blob {
    fn from(bytes: &[u8]) -> Self {
        Self::Bytes(bytes.into())
    }
}

struct ReadAt<'a> {
    file: &'a File,
    offset: u64,
}

impl Read for ReadAt<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.file.read_at(buffer, self.offset)?;
        self.offset += count as u64;
        Ok(count)
    }
}
