//! A package's `submissions/`, and the files of `include/` that join each.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;
use globset::GlobSet;

use super::expectations::{self, Declarations, Declared};
use super::metadata::Metadata;
use super::names;
use super::programs;
use crate::workspace::{LanguageSettings, Limits, Problem, Source, Variant, files, source};

/// Fills in `problem.variants`.
pub fn discover(
    problem: &mut Problem,
    root: &Path,
    metadata: &Metadata,
    ignored: &GlobSet,
    limits: Limits,
) -> Result<()> {
    let dir = problem.solutions_dir.clone();
    let declarations = Declarations::read(problem)?;
    let (mut variants, mut misnamed, mut oversize) = (Vec::new(), Vec::new(), Vec::new());
    let (mut strays, mut unchecked) = (Vec::new(), Vec::new());
    for folder in files::children(&dir)? {
        if !folder.is_dir() && programs::is_program(&folder, problem) {
            strays.push(files::name(&folder));
        }
        for path in files::children(&folder)? {
            let name = files::relative(&path, &dir);
            if ignored.is_match(&name) || path.ends_with("__pycache__") {
                continue;
            }
            if !programs::is_program(&path, problem) {
                strays.push(name);
                continue;
            }
            if !names::is_allowed(&name) {
                misnamed.push(name);
                continue;
            }
            if metadata.code_kib.is_some_and(|most| bytes_in(&path) as f64 > most * 1024.0) {
                oversize.push(name.clone());
            }
            let folder = files::name(&folder);
            let declared =
                declarations.of(&name, &folder, &programs::read_source(&path), metadata)?;
            if declared.has_unchecked {
                unchecked.push(name.clone());
            }
            let source = match declared.expectations.is_empty() {
                true => Err(expectations::unknown_folder(&folder)),
                false => {
                    submission(&path, root, &declared, &problem.languages, metadata).map(with_data)
                }
            };
            let role = expectations::role(&folder, &declared.expectations);
            variants.push(Variant::new(name, source, (role, declared.expectations), limits));
        }
    }
    variants.sort_by_key(|variant| variant.role);
    let names: Vec<&str> = variants.iter().map(|variant| &*variant.name).collect();
    let idle = declarations.idle(&names);
    problem.variants = variants;
    names::mention_ignored(problem, &misnamed);
    for (what, names) in [
        ("passed over in submissions/", strays),
        ("a `message`, or a `score` that is not computed, is not checked for", unchecked),
        ("a judge would reject these, as their code is over limits.code", oversize),
        ("no submission or case matches these keys of submissions.yaml", idle),
    ] {
        if !names.is_empty() {
            problem.notices.push(format!("{what}: {}", files::listed(&names)));
        }
    }
    Ok(())
}

/// The format runs a submission among its own files and the included ones, which replace them.
fn with_data(source: Source) -> Source {
    let dirs = [&source.path].into_iter().chain(&source.included);
    Source { data_files: dirs.flat_map(|dir| programs::data_files(dir)).collect(), ..source }
}

fn bytes_in(path: &Path) -> u64 {
    let files = source::files_of(path).unwrap_or_default();
    files.iter().filter_map(|file| file.metadata().ok()).map(|it| it.len()).sum()
}

fn submission(
    path: &Path,
    root: &Path,
    declared: &Declared,
    languages: &[Arc<LanguageSettings>],
    metadata: &Metadata,
) -> Result<Source, String> {
    let mut files = source::files_of(path)?;
    programs::check(&files, metadata)?;
    let entry = declared.entry_point.as_deref();
    let own = source::assemble(path, files.clone(), languages, entry);
    // The entry point may be yet to come, from `include/`.
    let Some(language) = files.iter().find_map(|it| crate::workspace::language::of(it, languages))
    else {
        return own;
    };
    let code = code(language);
    match declared.language.as_deref() {
        Some("python2") => return Err(programs::PYTHON_2.to_owned()),
        Some(other) if other != code => {
            return Err(format!("the language {other} is not supported"));
        }
        _ => {}
    }
    let dirs = [code, "default"].map(|name| root.join("include").join(name));
    let Some(dir) = dirs.iter().find(|dir| dir.is_dir()) else { return own };
    let included = source::files_of(dir)?;
    programs::check(&included, metadata)?;
    let base = if path.is_dir() { path } else { path.parent().unwrap_or(path) };
    let is_replaced =
        |file: &PathBuf| file.strip_prefix(base).is_ok_and(|it| dir.join(it).exists());
    files.retain(|file| !is_replaced(file));
    // Included files come first, so that a driver among them is taken for the entry point.
    let files = [included.clone(), files].concat();
    let is_single = own.as_ref().is_ok_and(|own| own.files.len() == 1 && !path.is_dir());
    let only = std::slice::from_ref(language);
    let mut source = source::assemble(path, files.clone(), only, entry).or_else(|reason| {
        let name = files::name(path);
        if is_single { source::assemble(path, files, only, Some(&name)) } else { Err(reason) }
    })?;
    source.included = Some(dir.clone());
    Ok(source)
}

/// The format's name for `language`.
fn code(language: &LanguageSettings) -> &str {
    language.about.map_or(&language.name, |about| about.icpc_code)
}
