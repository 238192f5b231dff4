//! The user's own generators: command lines with a place for the seed, which take turns.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Result, anyhow, ensure};

use super::{LanguageSettings, Problem, Source, files, language, source};
use crate::text;

const SEED: &str = "{seed}";

/// A program of a [`GeneratorScript`], by its place in `programs`, and its arguments.
#[derive(Debug, Clone, PartialEq)]
pub struct GeneratorCall {
    pub program: usize,
    pub arguments: Vec<String>,
}

#[derive(Debug, Clone, Default)]
pub struct GeneratorScript {
    /// Each once, however many lines call it.
    pub programs: Vec<Source>,
    /// With `{seed}` still in them. Never empty in a [`Problem`].
    pub lines: Vec<GeneratorCall>,
}

impl GeneratorScript {
    /// What makes input number `k` (from 0) of a search that starts at `seed`. The lines take
    /// turns, and `seed + k` stands for `{seed}` or, on a line without one, comes last.
    pub fn call(&self, seed: u64, k: u64) -> GeneratorCall {
        let line = &self.lines[(k % self.lines.len() as u64) as usize];
        let seed = seed.wrapping_add(k).to_string();
        let mut arguments: Vec<String> =
            line.arguments.iter().map(|word| word.replace(SEED, &seed)).collect();
        if arguments == line.arguments {
            arguments.push(seed);
        }
        GeneratorCall { program: line.program, arguments }
    }

    /// Adds a command line whose program lies in `dir`. A file's whole name needs no quotes.
    pub(super) fn add_line(
        &mut self,
        line: &str,
        dir: &Path,
        languages: &[Arc<LanguageSettings>],
    ) -> Result<(), String> {
        let mut words = match dir.join(line).exists() {
            true => vec![line.to_owned()],
            false => shlex::split(line).ok_or("a quote is not closed")?,
        };
        // Polygon's scripts end each line with the test's number: `> 7` or `> $`.
        words.truncate(words.iter().position(|it| it.starts_with('>')).unwrap_or(words.len()));
        // A line copied from a shell has that before the generator's own name.
        if words.len() > 1 && super::language::is_interpreter(&words[0]) {
            words.remove(0);
        }
        let (name, arguments) = words.split_first().ok_or("it names no program")?;
        if let Some(word) = arguments.iter().find(|word| is_misspelt_seed(word)) {
            return Err(format!(
                "`{word}` would be passed as it stands; write {SEED} for the seed"
            ));
        }
        if arguments.iter().any(|word| ["|", "<", "&&", ";"].contains(&&**word)) {
            return Err("no shell runs this line; give one program and its arguments".to_owned());
        }
        let source = source::named(&with_extension(dir.join(name), languages), languages)?;
        let program = place_among(&mut self.programs, source);
        self.lines.push(GeneratorCall { program, arguments: arguments.to_vec() });
        Ok(())
    }

    /// Adds each line of the file `path` that is not blank or a comment.
    pub(super) fn add_file(
        &mut self,
        path: &Path,
        languages: &[Arc<LanguageSettings>],
    ) -> Result<()> {
        let (shown, before) = (text::shown(path), self.lines.len());
        for (number, line) in (1..).zip(text::read(path)?.lines().map(str::trim)) {
            if !line.is_empty() && !line.starts_with('#') {
                self.add_line(line, path.parent().unwrap_or(path), languages)
                    .map_err(|reason| anyhow!("{shown}:{number}: {reason}"))?;
            }
        }
        ensure!(self.lines.len() > before, "{shown} has no lines such as: gen.py 10 {SEED}");
        Ok(())
    }
}

/// The place of `source` in `programs`, to which it is added if it is new.
pub(super) fn place_among(programs: &mut Vec<Source>, source: Source) -> usize {
    programs.iter().position(|known| known.path == source.path).unwrap_or_else(|| {
        programs.push(source);
        programs.len() - 1
    })
}

fn is_misspelt_seed(word: &str) -> bool {
    let rest = word.replace(SEED, "").to_lowercase();
    word.contains("${") || ["{seed", "$seed", "{}"].iter().any(|sign| rest.contains(sign))
}

/// Scripts call `gen.cpp` by the name of what it compiles to.
fn with_extension(path: PathBuf, languages: &[Arc<LanguageSettings>]) -> PathBuf {
    if path.is_dir() || language::of(&path, languages).is_some() {
        return path;
    }
    let mut beside = files::children(path.parent().unwrap_or(&path)).unwrap_or_default();
    beside.retain(|it| it.file_stem() == path.file_name() && language::of(it, languages).is_some());
    if beside.len() == 1 { beside.remove(0) } else { path }
}

impl Problem {
    /// Puts the command line's `templates` and `script`, if any, in place of the problem's own
    /// generators.
    pub fn use_generators(&mut self, templates: &[String], script: Option<&Path>) -> Result<()> {
        let mut given = GeneratorScript::default();
        for line in templates {
            // A file that is not in the current folder may be in one of the problem's own.
            let mut add = |dir: &Path| given.add_line(line, dir, &self.languages);
            let added = add(Path::new(".")).or_else(|reason| {
                add(&self.solutions_dir).or_else(|_| add(&self.cases_dir)).or(Err(reason))
            });
            added.map_err(|reason| {
                anyhow!("cannot use the generator `{}`: {reason}", text::printable(line.as_bytes()))
            })?;
        }
        if let Some(script) = script {
            given.add_file(script, &self.languages)?;
        }
        if !given.lines.is_empty() {
            let is_generator =
                |source: &Source| given.programs.iter().any(|it| it.path == source.path);
            self.variants.retain(|variant| !variant.source.as_ref().is_ok_and(is_generator));
            self.generators = Some(given);
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use crate::workspace::fixture::{TempFolder, variant_names};

    #[test]
    fn lines_take_turns_and_each_gets_the_seed() {
        let tree = TempFolder::new(&[
            "a.py",
            "make.py",
            "trees.cpp",
            "problem.toml=generator = 'make.py'\ngenerator_script = 'script.txt'",
            "script.txt=# sizes\n\npython3 make.py --seed={seed} 'a b'\r\n./trees 9 > $\n",
        ]);
        let problem = tree.load(".");
        assert_eq!(variant_names(&problem), ["a.py"]);
        let script = problem.generators.unwrap();
        let calls = [0, 1, 2, 3].map(|k| script.call(10, k));
        let calls = calls.map(|it| format!("{} {}", it.program, it.arguments.join("|")));
        assert_eq!(calls, ["0 10", "0 --seed=11|a b", "1 9|12", "0 13"]);
        for (line, cause) in [("gone 1", "gone"), ("make $seed", "{seed}"), ("make | x", "shell")] {
            tree.add(&format!("script.txt=\n{line}"));
            let error = tree.error(".");
            assert!(error.contains("script.txt:2") && error.contains(cause), "{error}");
        }
    }
}
