//! A package's programs: what can be run, and its validators.

use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock};

use anyhow::{Result, anyhow, bail};
use regex::Regex;

use super::metadata::Metadata;
use crate::text::{self, pattern};
use crate::workspace::{Helper, HelperStyle, LanguageSettings, Problem, Source};
use crate::workspace::{files, language, source};

pub const PYTHON_2: &str = "Python 2 is not supported";
/// Builds a copy of a program that has its own scripts. `$1` is one of them, `$2` the copy.
const SCRIPTED_BUILD: &str = r#"from=$(dirname "$1"); files=$(mktemp -d) && cp -RL "$from/." "$files" &&
mv "$files" "$2" && cd "$2" && chmod -R u+wx . &&
if [ -f build ]; then ./build; fi && chmod +x run"#;

static PYTHON_2_ONLY: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r#"(?m)(^|:)[ \t]*print[ \t]+[\w"'\[-]|(^|[^.\w])(raw_input *|xrange *|long|unicode|unichr)\(|\bsys\.maxint\b|\.(iter(items|keys|values)|has_key) *\("#,
    )
});
static PYTHON_3_AWARE: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"\A#!.*(python|pypy)3|\b(raw_input|xrange|long|unicode|unichr) *=|\bdef +(long|unicode|iter(items|keys|values)|has_key)\b|\bsix\b",
    )
});

pub fn read_source(path: &Path) -> String {
    text::lossy(&files::head(path, source::SEARCHED))
}

/// Refuses a program that would build or run, but not as its author meant: its failure could then
/// pass for the one that its folder expects.
pub fn check(files: &[PathBuf], metadata: &Metadata) -> Result<(), String> {
    for file in files {
        let code = read_source(file);
        if metadata.uses_constants(&code) {
            return Err("{{constants}} in programs are not supported".to_owned());
        }
        let extension = file.extension().unwrap_or_default();
        if extension == "py2" || extension == "py" && is_python_2(&code) {
            return Err(PYTHON_2.to_owned());
        }
    }
    Ok(())
}

fn is_python_2(code: &str) -> bool {
    let shebang = code.lines().next().filter(|line| line.starts_with("#!")).unwrap_or_default();
    // Every other piece lies inside a docstring, where `print the sum` is prose.
    let outside = code.split("\"\"\"").step_by(2).flat_map(|piece| piece.split("'''").step_by(2));
    let mut statements = outside.flat_map(str::lines).filter_map(|line| line.split('#').next());
    shebang.contains("python2")
        || shebang.contains("pypy2")
        || !PYTHON_3_AWARE.is_match(code) && statements.any(|line| PYTHON_2_ONLY.is_match(line))
}

/// The files under `dir` that are no part of a program's code, with their names there.
pub fn data_files(dir: &Path) -> Vec<(PathBuf, PathBuf)> {
    const OTHER_CODE: [&str; 6] = ["h", "hh", "hpp", "hxx", "inc", "md"];
    let is_data = |file: &PathBuf| {
        !language::is_source(file)
            && !OTHER_CODE.iter().any(|it| file.extension().is_some_and(|own| own == *it))
    };
    let files = if dir.is_dir() { source::files_of(dir).unwrap_or_default() } else { Vec::new() };
    let named = |file: PathBuf| Some((file.strip_prefix(dir).ok()?.to_owned(), file));
    files.into_iter().filter(is_data).filter_map(named).collect()
}

fn validator(path: &Path, problem: &Problem, metadata: &Metadata) -> Result<Source, String> {
    let mut files = source::files_of(path)?;
    check(&files, metadata)?;
    let is_script = |file: &PathBuf| *file == path.join("build") || *file == path.join("run");
    let Some(script) = files.iter().position(is_script) else {
        return source::assemble(path, files, &problem.languages, None);
    };
    files[..=script].rotate_right(1);
    let words = |words: &[&str]| words.iter().map(|&word| word.to_owned()).collect();
    let language = Arc::new(LanguageSettings {
        build: words(&["sh", "-c", SCRIPTED_BUILD, "sh", "{source}", "{exe}.files"]),
        run: words(&["{exe}.files/run"]),
        ..LanguageSettings::custom("script")
    });
    Ok(Source::new(path, files, language))
}

/// Whether `path` is meant as a program, and is not a README, a header or an editor's backup.
pub fn is_program(path: &Path, problem: &Problem) -> bool {
    const EXTENSIONS: [&str; 7] = ["py2", "sh", "d", "rkt", "vb", "cob", "m"];
    let is_code = |file: &PathBuf| {
        language::of(file, &problem.languages).is_some()
            || language::other(file).is_some()
            || EXTENSIONS.iter().any(|it| file.extension().is_some_and(|own| own == *it))
            || file != path && (file.ends_with("build") || file.ends_with("run"))
    };
    !files::name(path).starts_with('-')
        && source::files_of(path).map_or(true, |files| files.iter().any(is_code))
}

/// Sets the checker or the interactor, if the package has one.
pub fn add_output_validator(problem: &mut Problem, root: &Path, metadata: &Metadata) -> Result<()> {
    let mut found = files::children(&root.join("output_validators"))?;
    found.retain(|path| is_program(path, problem));
    let own_dir = root.join("output_validator");
    if own_dir.exists() {
        // Some packages keep the legacy format's extra level.
        found = match &files::children(&own_dir)?[..] {
            [only] if only.is_dir() => vec![only.clone()],
            _ => vec![own_dir.clone()],
        };
    }
    let by_default = !metadata.is_legacy || own_dir.exists();
    let is_wanted = metadata.custom_validation.unwrap_or(by_default && !found.is_empty());
    let shown = text::shown(root);
    if !is_wanted && !metadata.interactive {
        if !found.is_empty() {
            let notice =
                "the output validator is not in use: problem.yaml lacks `validation: custom`";
            problem.notices.push(notice.to_owned());
        }
        return Ok(());
    }
    let path = match &found[..] {
        [only] => only,
        [] => bail!("{shown}/problem.yaml calls for an output validator, but the package has none"),
        _ => bail!("{shown} has several output validators, and only one is supported"),
    };
    let source = validator(path, problem, metadata).map_err(|reason| {
        anyhow!("cannot use the output validator {}: {reason}", text::shown(path))
    })?;
    let role = if metadata.interactive { &mut problem.interactor } else { &mut problem.checker };
    *role = Some(Helper { source, style: HelperStyle::Icpc });
    Ok(())
}

pub fn add_input_validators(problem: &mut Problem, root: &Path, metadata: &Metadata) -> Result<()> {
    for dir in ["input_validators", "input_format_validators"] {
        for path in files::children(&root.join(dir))? {
            let source = match path.extension().and_then(|extension| extension.to_str()) {
                Some("ctd") => Err("Checktestdata is not supported".to_owned()),
                Some("viva") => Err("VIVA is not supported".to_owned()),
                _ if is_program(&path, problem) => validator(&path, problem, metadata),
                _ => continue,
            };
            match source {
                Ok(source) => {
                    let source = Source { data_files: data_files(&path), ..source };
                    problem.add_validator(Helper { source, style: HelperStyle::Icpc });
                }
                Err(reason) => {
                    let name = files::relative(&path, root);
                    problem.notices.push(format!("{name} is not run: {reason}"));
                }
            }
        }
    }
    Ok(())
}
