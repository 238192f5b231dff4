//! The messages between the harness and a lane server. All numbers are little-endian `u32`.
//!
//! A request, on the server's descriptor 3, is `count, bytes` and then `length, text` for each
//! input. Descriptor 4 gives one record for each input: `status, microseconds, peak KiB, length,
//! output`. After a record that is not clean, the server drops the rest of the request.
//!
//! | Low byte of `status` | Means |
//! |---|---|
//! | 0 | Clean. |
//! | 1 | The program failed. The third byte may hold its exit code, or the fourth its signal. |
//! | 2 | This server cannot run the program. |
//! | 3 | The server cannot tell how this one run would end. |
//! | 4 | No run: the server is loading libraries, and asks for that many more microseconds. |
//! | 5 | As 2, but the next server of this kind can. |
//!
//! The second byte holds the flags [`USED_CHANCE`] and [`RAN_AS_TOOL`]. `tool.rs` describes the
//! inputs of a checker, validator or generator.

use std::time::Duration;

use crate::exec::Ending;

/// The run read the clock, or drew random bytes or a hash seed.
const USED_CHANCE: u32 = 1 << 8;
/// The server took the input as a tool's call, and not as plain standard input.
const RAN_AS_TOOL: u32 = 1 << 9;

/// The most input bytes in one request; servers take 16 MiB.
pub const MAX_REQUEST: usize = 8 << 20;

pub enum RunStatus {
    Clean,
    Failed(Ending),
    Unsupported,
    Unsure,
    Loading,
    WantsNext,
}

/// What precedes each output.
pub struct RecordHeader {
    status: u32,
    pub time: Duration,
    pub peak_kib: u64,
    pub length: usize,
}

impl RecordHeader {
    /// The header at the start of `bytes`, and what follows it.
    pub fn split_from(bytes: &[u8]) -> Option<(Self, &[u8])> {
        let (header, rest) = bytes.split_first_chunk::<16>()?;
        let [status, micros, peak_kib, length] =
            std::array::from_fn(|i| u32::from_le_bytes(header.as_chunks().0[i]));
        let time = Duration::from_micros(micros.into());
        Some((Self { status, time, peak_kib: peak_kib.into(), length: length as usize }, rest))
    }

    pub fn status(&self) -> RunStatus {
        match self.status.to_le_bytes() {
            [0, ..] => RunStatus::Clean,
            [1, _, 0, 0] => RunStatus::Failed(Ending::Exited(1)),
            [1, _, code, 0] => RunStatus::Failed(Ending::Exited(code.into())),
            [1, _, _, signal] => RunStatus::Failed(Ending::Signalled(signal.into())),
            [3, ..] => RunStatus::Unsure,
            [4, ..] => RunStatus::Loading,
            [5, ..] => RunStatus::WantsNext,
            _ => RunStatus::Unsupported,
        }
    }

    pub fn used_chance(&self) -> bool {
        self.status & USED_CHANCE != 0
    }

    pub fn ran_as_tool(&self) -> bool {
        self.status & RAN_AS_TOOL != 0
    }
}

pub fn write_request(inputs: &[&[u8]], request: &mut Vec<u8>) {
    write_number(inputs.len(), request);
    write_number(inputs.iter().map(|input| 4 + input.len()).sum(), request);
    inputs.iter().for_each(|input| write_bytes(input, request));
}

pub fn write_number(number: usize, message: &mut Vec<u8>) {
    message.extend_from_slice(&(number as u32).to_le_bytes());
}

pub fn write_bytes(bytes: &[u8], message: &mut Vec<u8>) {
    write_number(bytes.len(), message);
    message.extend_from_slice(bytes);
}
