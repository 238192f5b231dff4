//! Values as statements write them: JSON, Python, Topcoder's braces, and what a word processor or
//! Markdown makes of those.

use std::sync::LazyLock;

use regex::Regex;
use serde_json::Value;

use crate::text;

const MAX_DEPTH: usize = 16;

/// `nums =`, `arr[] =` or `k:`
static NAME: LazyLock<Regex> =
    LazyLock::new(|| text::pattern(r"^([A-Za-z_][A-Za-z0-9_]*)(?:\[\])*[`*\s]*[=:]"));
static NUMBER: LazyLock<Regex> = LazyLock::new(|| {
    text::pattern(r"^([-+−–]?)([0-9]+(?:\.[0-9]+)?(?:[eE][-+]?[0-9]+)?)(?:LL|L|ll)?")
});

pub type NamedValue = (Option<String>, Value);

#[derive(Debug, Clone)]
pub struct Mistake {
    /// The byte of the text at which reading stopped.
    pub at: usize,
    pub message: &'static str,
}

pub struct LiteralReader<'a> {
    text: &'a str,
    pub at: usize,
}

/// Whether these can only have been meant as literals, and not as a program's plain input.
pub fn is_evident(arguments: &[NamedValue]) -> bool {
    arguments.iter().any(|(name, value)| name.is_some() || value.is_array() || value.is_string())
}

/// Whether `line` begins as only a literal does.
pub fn begins(line: &str) -> bool {
    let mut reader = LiteralReader::new(line);
    reader.skip(true);
    let rest = reader.rest();
    rest.starts_with(['[', '{', '"', '“', '\''])
        || NAME.find(rest).is_some_and(|name| name.as_str().ends_with('='))
}

impl<'a> LiteralReader<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { text, at: 0 }
    }

    pub fn rest(&self) -> &'a str {
        &self.text[self.at..]
    }

    /// What is left of the line at hand.
    pub fn rest_of_line(&self) -> &'a str {
        self.rest().split('\n').next().unwrap_or_default()
    }

    pub fn next_line(&mut self) {
        self.at = self.text.len().min(self.at + self.rest_of_line().len() + 1);
    }

    /// Skips blanks and Markdown, and line ends too if `lines`. Says whether any text is left.
    pub fn skip(&mut self, lines: bool) -> bool {
        let is_noise = |c: char| match c {
            '\n' => lines,
            _ => c.is_whitespace() || matches!(c, '`' | '*' | '\\'),
        };
        self.at = self.text.len() - self.rest().trim_start_matches(is_noise).len();
        !self.rest().is_empty()
    }

    pub fn eat(&mut self, any: &[char]) -> bool {
        let rest = self.rest().strip_prefix(any);
        self.at = self.text.len() - rest.unwrap_or(self.rest()).len();
        rest.is_some()
    }

    pub fn mistake<T>(&self, message: &'static str) -> Result<T, Mistake> {
        Err(Mistake { at: self.at, message })
    }

    /// All the arguments that are left.
    pub fn arguments(&mut self) -> Result<Vec<NamedValue>, Mistake> {
        let mut arguments = Vec::new();
        while self.skip(true) {
            arguments.append(&mut self.line_of_arguments()?);
        }
        if arguments.is_empty() { self.mistake("expected a value") } else { Ok(arguments) }
    }

    /// Arguments with commas between, up to the end of a line. A value may span lines.
    pub fn line_of_arguments(&mut self) -> Result<Vec<NamedValue>, Mistake> {
        let mut arguments = Vec::new();
        loop {
            let argument = self.argument()?;
            let is_named = argument.0.is_some();
            arguments.push(argument);
            self.skip(false);
            let mut has_comma = self.eat(&[',', '，', ';']);
            self.skip(false);
            if self.rest().starts_with("and ") {
                self.at += "and ".len();
                has_comma = true;
            }
            if matches!(self.rest().as_bytes(), [] | [b'\n', ..] | [b'.'] | [b'.', b'\n', ..]) {
                self.next_line();
                return Ok(arguments);
            }
            if !(has_comma || is_named && NAME.is_match(self.rest())) {
                return self.mistake("expected a comma or the end of the line");
            }
        }
    }

    pub fn argument(&mut self) -> Result<NamedValue, Mistake> {
        self.skip(true);
        // A misspelt `Output:` must not pass for one more argument.
        let is_name = |name: &regex::Captures| {
            name[0].ends_with('=') || strsim::osa_distance(&name[1].to_lowercase(), "output") > 2
        };
        let name = NAME.captures(self.rest()).filter(is_name).map(|name| {
            self.at += name[0].len();
            name[1].to_owned()
        });
        Ok((name, self.value()?))
    }

    pub fn value(&mut self) -> Result<Value, Mistake> {
        self.nested(0)
    }

    fn nested(&mut self, depth: usize) -> Result<Value, Mistake> {
        self.skip(true);
        match self.rest().chars().next() {
            Some('[' | '{' | '(') if depth == MAX_DEPTH => self.mistake("lists nest too deeply"),
            Some('[') => self.list(']', depth),
            Some('{') => self.list('}', depth),
            Some('(') => self.list(')', depth),
            Some('"') => self.string(&['"']),
            Some('\'') => self.string(&['\'']),
            Some('“' | '”' | '„') => self.string(&['”', '“', '"']),
            Some('‘' | '’') => self.string(&['’', '‘', '\'']),
            Some(first) if first.is_ascii_alphabetic() => self.word(),
            _ => self.number(),
        }
    }

    fn list(&mut self, close: char, depth: usize) -> Result<Value, Mistake> {
        let open = self.at;
        self.at += 1;
        let mut items = Vec::new();
        let mut has_comma = true;
        while self.skip(true) {
            if self.eat(&[close]) {
                return Ok(Value::Array(items));
            }
            if !has_comma {
                return self.mistake("expected a comma or the end of the list");
            }
            items.push(self.nested(depth + 1)?);
            self.skip(true);
            has_comma = self.eat(&[',', '，']);
        }
        Err(Mistake { at: open, message: "this list is not closed" })
    }

    fn string(&mut self, closers: &[char]) -> Result<Value, Mistake> {
        let mut string = String::new();
        let mut chars = self.rest().chars();
        chars.next();
        while let Some(c) = chars.next().filter(|c| *c != '\n') {
            if closers.contains(&c) {
                self.at = self.text.len() - chars.as_str().len();
                return Ok(Value::String(string));
            }
            let meant = match c {
                '\\' => escape(&mut chars),
                '\u{a0}' => Some(' '),
                _ => Some(c),
            };
            let Some(meant) = meant else {
                return self.mistake("this string has an unknown escape");
            };
            string.push(meant);
        }
        self.mistake("this string is not closed")
    }

    fn word(&mut self) -> Result<Value, Mistake> {
        let word = self.rest().split(|c: char| !c.is_alphanumeric()).next().unwrap_or_default();
        let value = match word {
            "true" | "True" => Value::Bool(true),
            "false" | "False" => Value::Bool(false),
            "null" | "None" => Value::Null,
            _ => return self.mistake("expected a value; text needs quotes"),
        };
        self.at += word.len();
        Ok(value)
    }

    fn number(&mut self) -> Result<Value, Mistake> {
        let Some((whole, [sign, digits])) = NUMBER.captures(self.rest()).map(|it| it.extract())
        else {
            return self.mistake("expected a value");
        };
        let written = format!("{}{digits}", if matches!(sign, "" | "+") { "" } else { "-" });
        let number = match digits.bytes().all(|byte| byte.is_ascii_digit()) {
            true if digits.len() > 1 && digits.starts_with('0') => {
                return self.mistake("a number cannot start with 0; text needs quotes");
            }
            true => written.parse::<i64>().ok().map(Into::into),
            false => written.parse().ok().and_then(serde_json::Number::from_f64),
        };
        let Some(number) = number else { return self.mistake("this number is too large") };
        self.at += whole.len();
        Ok(Value::Number(number))
    }
}

/// The character that the text after a backslash stands for.
fn escape(chars: &mut std::str::Chars) -> Option<char> {
    match chars.next()? {
        'n' => Some('\n'),
        't' => Some('\t'),
        'r' => Some('\r'),
        'u' => char::from_u32(u32::from_str_radix(&chars.take(4).collect::<String>(), 16).ok()?),
        c => c.is_ascii_punctuation().then_some(c),
    }
}
