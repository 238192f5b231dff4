//! Examples that are lines of code: `assert f([1], 2) == 3` and `print(f([1], 2))  # 3`.

use std::sync::LazyLock;

use regex::Regex;

use super::super::markup::Line;
use super::literal::LiteralReader;
use super::pasted::{Attempted, PastedAnswer, PastedExample};
use crate::text;

static CALL: LazyLock<Regex> = LazyLock::new(|| {
    let callee = r"(?:new )?(?:\w+(?:\(\))?\.)?\w+";
    let asserted =
        format!(r"assert[ (]\s*{callee}\((.+?)\)\s*(?:===?|is)\s*(.+?)\)?;?\s*(?:#.*|//.*)?");
    let printed = format!(
        r"(?:print|console\.log|System\.out\.println)\({callee}\((.+)\)\);?\s*(?:#|//)\s*(?i:(?:expected|output|prints|returns|should be)\s*:?|[-=]>)?\s*(.+)"
    );
    text::pattern(&format!(r"^\s*(?:{asserted}|{printed})$"))
});

pub fn examples(lines: &[Line]) -> Vec<Attempted> {
    let example = |line: &Line| {
        let (_, [arguments, answer]) = CALL.captures(&line.text)?.extract();
        let mut reader = LiteralReader::new(answer);
        let read = LiteralReader::new(arguments).arguments().and_then(|arguments| {
            let value = reader.value()?;
            if reader.skip(true) {
                return reader.mistake("expected one value as the answer");
            }
            let answer =
                PastedAnswer { may_be_empty: false, text: format!("{answer}\n"), value: Ok(value) };
            Ok(PastedExample {
                answer: Some(answer),
                ..PastedExample::of_arguments(line.number, arguments)
            })
        });
        Some(read.map_err(|mistake| (line.number, mistake.message.to_owned())))
    };
    lines.iter().filter_map(example).collect()
}
