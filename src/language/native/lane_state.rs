//! Whether a function in C or C++ has anywhere to keep state, by the symbols of its object file.

use std::ffi::OsString;
use std::path::Path;
use std::{fs, io};

/// The variables of the driver, and those that the compiler adds.
const HARMLESS: [&str; 3] = ["dissent", "__ioinit", "DW.ref."];
/// Parts of the names of library functions that keep state of their own.
const STATEFUL: [&str; 8] =
    ["rand", "strtok", "locale", "feset", "environ", "setenv", "_key_", "hcreate"];

/// Present in the build of a function that surely has no global or static variable.
const NO_VARIABLES: &str = "no-variables";

/// Notes in the `folder` of a function's build what its `objects` show, as they are not kept.
pub fn inspect(folder: &Path, objects: &[OsString]) -> io::Result<()> {
    match objects {
        [object] if keeps_state(&fs::read(object)?) == Some(false) => {
            fs::write(folder.join(NO_VARIABLES), "")
        }
        _ => Ok(()),
    }
}

pub fn has_no_variables(folder: &Path) -> bool {
    folder.join(NO_VARIABLES).exists()
}

/// `None` unless `object` is a little-endian ELF file of 64 bits.
fn keeps_state(object: &[u8]) -> Option<bool> {
    const SYMBOL_TABLE: usize = 2;
    const WRITABLE: usize = 1;
    let number = |at: usize, size: usize| {
        let bytes = object.get(at..at.checked_add(size)?)?;
        Some(bytes.iter().rev().fold(0, |value, byte| value << 8 | usize::from(*byte)))
    };
    object.strip_prefix(b"\x7fELF\x02\x01")?;
    let (first, count, section_names) = (number(40, 8)?, number(60, 2)?, number(62, 2)?);
    let section = |index: usize| first + 64 * index;
    let text = |table: usize, offset: usize| {
        let rest = object.get(number(section(table) + 24, 8)? + offset..)?;
        std::ffi::CStr::from_bytes_until_nul(rest).ok()?.to_str().ok()
    };
    let table = (0..count).map(section).find(|it| number(it + 4, 4) == Some(SYMBOL_TABLE))?;
    let (start, names) = (number(table + 24, 8)?, number(table + 40, 4)?);
    for symbol in (start..start + number(table + 32, 8)?).step_by(24) {
        let (name, home) = (text(names, number(symbol, 4)?)?, number(symbol + 6, 2)?);
        let is_state = match home {
            0 => STATEFUL.iter().any(|part| name.contains(part)),
            _ if number(symbol + 16, 8)? == 0 => false,
            _ if HARMLESS.iter().any(|part| name.contains(part)) => false,
            _ if home >= count => true,
            _ => {
                let home_name = text(section_names, number(section(home), 4)?)?;
                number(section(home) + 8, 8)? & WRITABLE != 0 && !home_name.contains(".rel.ro")
            }
        };
        if is_state {
            return Some(true);
        }
    }
    Some(false)
}
