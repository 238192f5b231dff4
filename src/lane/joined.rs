//! A quick function that has nowhere to keep state makes many calls in one run, which saves
//! putting its memory back after each. Whatever goes wrong there is repeated call by call.

use std::time::Duration;

/// The calls in one run.
pub const GROUP: usize = 64;
/// Joining saves about a microsecond a call, which a slower function would not notice.
pub const QUICK_CALL: Duration = Duration::from_micros(20);
/// The smallest inputs of a search each get a run of their own.
pub const FIRST_ALONE: usize = 4096;

/// What a driver prints before each result; all else is the function's debugging output.
pub const FRAME: &[u8] = b"\x1edissent:";

/// The driver's input for each whole group of `calls`. `None` unless each is one call.
pub fn join(calls: &[&[u8]]) -> Option<Vec<Vec<u8>>> {
    let join_group = |group: &[&[u8]]| {
        let mut joined = Vec::with_capacity(group.iter().map(|call| call.len()).sum());
        joined.extend_from_slice(format!("{}\n", group.len()).as_bytes());
        for call in group {
            joined.extend_from_slice(call.strip_prefix(b"1\n")?);
        }
        Some(joined)
    };
    calls.chunks_exact(GROUP).map(join_group).collect()
}

/// The frame of each call of a group. `None` if the function printed too, or ended the process.
pub fn split(mut printed: &[u8]) -> Option<[&[u8]; GROUP]> {
    let mut frames = [&printed[..0]; GROUP];
    for frame in &mut frames {
        let length = printed.strip_prefix(FRAME)?.iter().position(|byte| *byte == b'\n')?;
        (*frame, printed) = printed.split_at(FRAME.len() + length + 1);
    }
    printed.is_empty().then_some(frames)
}
