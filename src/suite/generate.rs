//! Makes the tests that a package only describes. They are kept in the cache, where solutions
//! cannot read them, and the package is left as it is.

use std::io;
use std::path::PathBuf;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use anyhow::{Context, Result, anyhow, bail, ensure};
use rayon::prelude::*;

use crate::blob::{Blob, NO_ROOM};
use crate::cache::{Cache, Key, Shelf};
use crate::exec::Ending;
use crate::judge::{Engine, HelperProgram, Judge};
use crate::language::Program;
use crate::text;
use crate::workspace::{Case, Limits, Problem, Role, Stored, UnmadeCase, Variant};

/// The time limit is for the suite to enforce, on the main solution too.
const MODEL_LIMITS: Limits = Limits { time: 60.0, memory_mib: 4096, output_mib: 1024 };

/// Points each of `problem.unmade` at its generated input and at the main solution's answer.
pub fn generate_cases(engine: &Engine, problem: &mut Problem) -> Result<()> {
    let made = make_all(engine, problem)?;
    for (unmade, (input, answer)) in std::mem::take(&mut problem.unmade.cases).iter().zip(made) {
        let case = &mut problem.cases[unmade.case];
        (case.input, case.answer) = (Stored::file(input), Some(Stored::file(answer)));
    }
    Ok(())
}

fn make_all(engine: &Engine, problem: &Problem) -> Result<Vec<(PathBuf, PathBuf)>> {
    let unmade = &problem.unmade;
    let cannot = || format!("cannot make the answers that {} lacks", problem.name);
    let source = unmade.model.clone().context("it has no main solution").with_context(cannot)?;
    let source =
        source.map_err(|reason| anyhow!("its main solution: {reason}")).with_context(cannot)?;
    let model = Variant::new(
        text::shown(&source.path),
        Ok(source),
        (Role::Solution, Vec::new()),
        MODEL_LIMITS,
    );
    let mut judge = Judge::of_variants(engine, problem, &[&model])?;
    // It has no answer to judge by yet.
    judge.helpers.checker = None;
    let built = &judge.variants[0];
    let program = built.program().with_context(|| {
        let why = built.compile_error().or(built.skip_reason()).unwrap_or_default();
        format!("{}, as {} cannot be built:\n{why}", cannot(), model.name)
    })?;
    engine.pool.install(|| {
        let build = |source| HelperProgram::build(engine, problem, "generator", source);
        let generators =
            unmade.generators.par_iter().with_max_len(1).map(build).collect::<Result<_>>()?;
        let (maker, done) =
            (CaseMaker { judge: &judge, model: program, generators }, AtomicUsize::new(0));
        let make = |case: &UnmadeCase| {
            engine.counted("generating tests", done.fetch_add(1, Relaxed), unmade.cases.len());
            maker.make(case).with_context(|| {
                format!("cannot generate the test {}", problem.cases[case.case].name)
            })
        };
        let made: Vec<_> = unmade.cases.par_iter().with_max_len(1).map(make).collect();
        made.into_iter().collect()
    })
}

struct CaseMaker<'a> {
    judge: &'a Judge<'a>,
    model: &'a Program,
    generators: Vec<HelperProgram>,
}

impl CaseMaker<'_> {
    fn make(&self, unmade: &UnmadeCase) -> Result<(PathBuf, PathBuf)> {
        let judge = self.judge;
        let case = &judge.problem.cases[unmade.case];
        let input = match &unmade.input {
            None => case.input.path.clone(),
            Some(call) => {
                let generator = &self.generators[call.program];
                let key = Key::new("generated input").with_debug(&call.arguments);
                self.kept(key, &[&generator.program], "in", || {
                    let job = generator.job(&[], &call.arguments);
                    let outcome = judge.engine.executor.run(job, &Blob::default(), &[])?;
                    let is_clean = outcome.usage.ending == Ending::Exited(0);
                    ensure!(is_clean, generator.failure(&outcome.usage, ""));
                    Ok(outcome.stdout)
                })?
            }
        };
        let (name, rules) = (case.name.clone(), case.rules.clone());
        let subject = judge.prepare().case(&Case {
            name,
            input: Stored::file(input.clone()),
            answer: None,
            rules,
        })?;
        let key = Key::new("generated answer").with(subject.text.digest()?.as_bytes());
        let key = key.with_debug((&judge.problem.input_file, &judge.problem.output_file));
        let programs: Vec<&Program> =
            judge.helpers.interactor.iter().map(|it| &it.program).chain([self.model]).collect();
        let answer = self.kept(key, &programs, "ans", || {
            judge.helpers.validate(&subject, "it")?;
            let run = judge.fresh().execute(&judge.variants[0], &subject)?;
            if let Some(verdict) = run.failure {
                let said = text::printable(&run.stderr);
                bail!("{} gets {verdict} on it: {}\n{said}", judge.variants[0].name(), run.reason);
            }
            Ok(run.interactor_output.unwrap_or(run.output))
        })?;
        Ok((input, answer))
    }

    /// The file that holds what `make` gives when it runs `programs`.
    fn kept(
        &self,
        key: Key,
        programs: &[&Program],
        extension: &str,
        make: impl FnOnce() -> Result<Blob>,
    ) -> Result<PathBuf> {
        let engine = self.judge.engine;
        let key =
            programs.iter().fold(key, |key, it| key.with(it.folder.as_os_str().as_encoded_bytes()));
        let cache = &engine.builder.cache;
        let path = cache.shelf(Shelf::Results).join(key.name()).with_extension(extension);
        // The checksum beside it tells a whole file from one that was damaged.
        let seal = path.with_added_extension("sum");
        let is_whole = || -> io::Result<bool> {
            let digest = Blob::from_file(std::fs::File::open(&path)?)?.digest()?;
            Ok(std::fs::read(&seal)? == digest.as_bytes())
        };
        let may_reuse = engine.options.reuse_results && programs.iter().all(|it| it.is_cacheable);
        if may_reuse && is_whole().unwrap_or(false) {
            Cache::touch(&path);
            Cache::touch(&seal);
            return Ok(path);
        }
        let content = make()?;
        let store = || -> io::Result<()> {
            let mut file = tempfile::NamedTempFile::new_in(cache.shelf(Shelf::Unfinished))?;
            io::copy(&mut content.reader(), &mut file)?;
            file.persist(&path)?;
            std::fs::write(&seal, content.digest()?.as_bytes())
        };
        store().context(NO_ROOM)?;
        Ok(path)
    }
}
