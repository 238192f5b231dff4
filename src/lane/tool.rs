//! Lanes for checkers, validators and generators, which take arguments and files and speak by
//! their exit code.
//!
//! The server finds the exit code of a clean run in `DISSENT_TOOL`. Each input is then a call:
//! the number of arguments and each of them; the number of files, and the name and content of
//! each; and the standard input. Every text follows its length, and arguments and names end in a
//! zero byte. Files that a run writes are thrown away.

use std::ffi::OsString;

use super::protocol::{write_bytes, write_number};
use super::{Ladder, Rungs};
use crate::exec::Bounds;
use crate::language::Server;
use crate::workspace::Limits;

/// How a tool is called, as far as that is the same each time.
pub struct ToolUse<'a> {
    /// Those of any one call. All calls have as many.
    pub arguments: &'a [&'a str],
    /// If they do, as a generator's seed does, no work of the tool's can be done just once.
    pub arguments_vary: bool,
    /// The exit code of a run whose output is passed on.
    pub success: i32,
}

/// One run of a tool.
pub struct ToolCall<'a> {
    pub arguments: &'a [&'a str],
    /// By their names in its working folder.
    pub files: &'a [(&'a str, &'a [u8])],
    pub stdin: &'a [u8],
}

impl Ladder {
    /// As [`Ladder::new`], for a lane whose inputs are made by [`ToolCall::write`].
    pub fn for_tool(
        mut servers: Vec<Server>,
        limits: Limits,
        bounds: Bounds,
        tool: &ToolUse,
    ) -> Self {
        for Server { job, .. } in &mut servers {
            job.argv.extend(tool.arguments.iter().map(OsString::from));
            job.env.push(("DISSENT_TOOL".into(), tool.success.to_string().into()));
            if tool.arguments_vary {
                job.env.push(("DISSENT_ARGUMENTS_VARY".into(), "1".into()));
            }
        }
        Self(Rungs { is_for_tool: true, ..Rungs::new(servers, limits, bounds) }.into())
    }
}

impl ToolCall<'_> {
    /// Appends the input by which a lane makes this call.
    pub fn write(&self, input: &mut Vec<u8>) {
        let write_word = |word: &str, input: &mut Vec<u8>| {
            write_number(word.len() + 1, input);
            input.extend_from_slice(word.as_bytes());
            input.push(0);
        };
        write_number(self.arguments.len(), input);
        self.arguments.iter().for_each(|argument| write_word(argument, input));
        write_number(self.files.len(), input);
        for (name, content) in self.files {
            write_word(name, input);
            write_bytes(content, input);
        }
        write_bytes(self.stdin, input);
    }

    /// The text in a written call, for a message.
    pub fn gist(input: &[u8]) -> Vec<u8> {
        let words = input.split(|byte| *byte == 0).filter(|word| word.len() > 1);
        words.collect::<Vec<_>>().join(&b' ')
    }
}
