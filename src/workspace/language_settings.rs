//! `[languages.NAME]` tables.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use regex::Regex;
use serde::Deserialize;
use toml::Spanned;

use super::LanguageSettings;
use super::settings_file::SettingsFile;
use crate::diagnostic::{Diagnostic, nearest};
use crate::text::pattern;

const PLACEHOLDERS: [&str; 3] = ["{source}", "{exe}", "{dir}"];
/// `${name}` is left to a shell.
static PLACEHOLDER: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?:^|[^$])(\{[a-z_]+\})"));

pub type Tables = BTreeMap<Spanned<String>, Table>;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Table {
    extensions: Option<Spanned<Words>>,
    compiler: Option<Spanned<Words>>,
    interpreter: Option<Spanned<Words>>,
    flags: Option<Spanned<Words>>,
    build: Option<Spanned<Words>>,
    run: Option<Spanned<Words>>,
    readable: Option<Spanned<Words>>,
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "expected a string or an array of strings")]
enum Words {
    Line(String),
    List(Vec<String>),
}

/// Lays `tables` over `languages`, key by key.
pub fn apply(
    file: &SettingsFile,
    tables: &Tables,
    languages: &mut Vec<LanguageSettings>,
) -> Result<(), Diagnostic> {
    for (key, table) in tables {
        // A table with commands of its own may take a short name, such as `py`, for another language.
        let given = key.get_ref().as_str();
        let mut built_in = languages.iter().filter_map(|language| language.about);
        let meant = built_in.find(|about| about.aliases.contains(&given));
        let is_own = table.extensions.is_some() && (table.run.is_some() || table.build.is_some());
        let name = meant.filter(|_| !is_own).map_or(given, |about| about.name);
        let mut language = match languages.iter().position(|language| language.name == name) {
            Some(known) => languages.remove(known),
            None => LanguageSettings::custom(name),
        };
        table.change(file, &mut language)?;
        if language.is_custom() && (language.run.is_empty() || language.extensions.is_empty()) {
            let hint = match nearest(name, languages.iter().map(|language| &*language.name)) {
                Some(meant) if table.run.is_none() => format!("did you mean [languages.{meant}]?"),
                _ => "for example: extensions = [\"rb\"] and run = \"ruby {source}\"".to_owned(),
            };
            let message = format!("the language `{name}` needs `extensions` and `run`");
            return Err(file.error(key.span(), message, hint));
        }
        table.refuse_unused(file, &language)?;
        for other in languages.iter_mut() {
            other.extensions.retain(|extension| !language.extensions.contains(extension));
        }
        languages.push(language);
    }
    Ok(())
}

impl Table {
    fn change(
        &self,
        file: &SettingsFile,
        language: &mut LanguageSettings,
    ) -> Result<(), Diagnostic> {
        if let Some(extensions) = &self.extensions {
            let bare = |word: &String| word.trim_start_matches(['*', '.']).to_owned();
            language.extensions = words(file, extensions)?.iter().map(bare).collect();
        }
        if let Some(flags) = &self.flags {
            language.flags = words(file, flags)?;
        }
        if let Some(dirs) = &self.readable {
            language.readable = words(file, dirs)?.iter().map(|dir| file.dir.join(dir)).collect();
        }
        for (given, field) in [
            (&self.compiler, &mut language.compiler),
            (&self.interpreter, &mut language.interpreter),
            (&self.build, &mut language.build),
            (&self.run, &mut language.run),
        ] {
            if let Some(given) = given {
                *field = command(file, given)?;
            }
        }
        if self.build.is_some() || self.run.is_some() {
            language.about = None;
        }
        if language.run.is_empty() && language.build.iter().any(|word| word.contains("{exe}")) {
            language.run = vec!["{exe}".to_owned()];
        }
        Ok(())
    }

    /// A key that would have no effect is a mistake that the user should hear of.
    fn refuse_unused(
        &self,
        file: &SettingsFile,
        language: &LanguageSettings,
    ) -> Result<(), Diagnostic> {
        let (unused, hint) = match language.about {
            None => (
                self.compiler.as_ref().or(self.interpreter.as_ref()).or(self.flags.as_ref()),
                "write it into the `build` or `run` command",
            ),
            Some(about) if about.compilers.is_empty() => {
                (self.compiler.as_ref(), "use `interpreter`")
            }
            Some(about) if about.interpreters.is_empty() => {
                (self.interpreter.as_ref(), "use `compiler`")
            }
            Some(_) => return Ok(()),
        };
        let message = format!("this has no effect on the language `{}`", language.name);
        unused.map_or(Ok(()), |value| Err(file.error(value.span(), message, hint)))
    }
}

fn words(file: &SettingsFile, value: &Spanned<Words>) -> Result<Vec<String>, Diagnostic> {
    match value.get_ref() {
        Words::List(words) => Ok(words.clone()),
        Words::Line(line) => shlex::split(line).ok_or_else(|| {
            file.error(value.span(), "a quote is not closed", "close it, or give an array of words")
        }),
    }
}

fn command(file: &SettingsFile, value: &Spanned<Words>) -> Result<Vec<String>, Diagnostic> {
    let mut words = words(file, value)?;
    let used = words.iter().flat_map(|word| PLACEHOLDER.captures_iter(word));
    if let Some(unknown) =
        used.map(|it| it.extract::<1>().1[0]).find(|it| !PLACEHOLDERS.contains(it))
    {
        let hint = format!("the placeholders are {}", PLACEHOLDERS.join(", "));
        return Err(file.error(value.span(), format!("unknown placeholder {unknown}"), hint));
    }
    let Some(program) = words.first_mut() else {
        return Err(file.error(value.span(), "this command is empty", "remove the line"));
    };
    if program.contains('/') && !program.starts_with('{') {
        *program = file.dir.join(program.trim_start_matches("./")).to_string_lossy().into_owned();
    }
    Ok(words)
}
