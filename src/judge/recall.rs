//! Clean runs, kept so that an unchanged program need not run on an unchanged input again.
//!
//! Only the output is kept, not the verdict: answers and checkers are always applied anew.

use std::io::Write;
use std::path::Path;

use anyhow::Result;

use super::built::BuiltVariant;
use super::engine::lock;
use super::execution::Execution;
use super::fresh::FreshRunner;
use super::input::PreparedInput;
use crate::blob::Blob;
use crate::cache::{Cache, Key, Shelf};

impl FreshRunner<'_> {
    pub fn execute_or_recall(
        &self,
        built: &BuiltVariant,
        subject: &PreparedInput,
    ) -> Result<Execution> {
        let Some(program) = built.program().filter(|_| self.helpers.interactor.is_none()) else {
            return self.execute(built, subject);
        };
        let (engine, problem) = (self.engine, self.problem);
        let setting = (
            built.limits.memory_mib,
            built.limits.output_mib,
            &problem.input_file,
            &problem.output_file,
            engine.options.sandbox,
        );
        let key = Key::new("result")
            .with(program.folder.as_os_str().as_encoded_bytes())
            .with_debug(setting);
        let key = key.with(subject.stdin_of(program).digest()?.as_bytes()).name();
        let path = engine.builder.cache.shelf(Shelf::Results).join(&key);

        // Uncontained, a program may have read any file.
        let reuses = engine.options.reuse_results && engine.options.sandbox && program.is_cacheable;
        let recent = engine.recent_runs.filter(|_| reuses);
        let recent_key =
            Key::new(&key).with_debug((built.limits, self.bounds_for(built).cpu)).name();
        if let Some(run) = recent.and_then(|recent| recent.recall(&recent_key)) {
            return Ok(run);
        }
        let is_own = problem.derived_time.is_some() && lock(&engine.own_results).contains(&key);
        if (is_own || reuses)
            && let Some(run) = read(&path, &key).filter(|run| is_far_from_limits(run, built))
        {
            Cache::touch(&path);
            return Ok(Execution { cached: !is_own, ..run });
        }
        let run = self.execute(built, subject)?;
        if let Some(recent) = recent
            && (run.failure.is_some() || !is_far_from_limits(&run, built))
        {
            recent.keep(recent_key, &run);
        }
        if let (None, Blob::Bytes(output)) = (run.failure, &run.output) {
            if reuses || problem.derived_time.is_some() {
                // A result that cannot be stored is only computed again.
                let _ = write(
                    &path,
                    &key,
                    &run,
                    output,
                    &engine.builder.cache.shelf(Shelf::Unfinished),
                );
            } else if read(&path, &key)
                .is_some_and(|old| !old.output.same_bytes(&run.output).unwrap_or(false))
            {
                let _ = std::fs::remove_file(&path);
            }
            if problem.derived_time.is_some() {
                lock(&engine.own_results).insert(key);
            }
        } else {
            // An earlier pass of a program that has now failed must not come back.
            let _ = std::fs::remove_file(&path);
        }
        Ok(run)
    }
}

fn is_far_from_limits(run: &Execution, built: &BuiltVariant) -> bool {
    let limits = built.allowed();
    run.cpu.as_secs_f64() < limits.time / 2.0
        && run.wall.as_secs_f64() < limits.time
        && run.peak_kib < (limits.memory_mib << 10) / 2
}

/// An entry starts with a checksum of its key and its body.
fn checksum(key: &str, body: &[u8]) -> String {
    Key::new(key).with(body).name()
}

fn read(path: &Path, key: &str) -> Option<Execution> {
    let entry = std::fs::read(path).ok()?;
    let (recorded, body) = entry.split_at_checked(key.len())?;
    (recorded == checksum(key, body).as_bytes()).then_some(())?;
    let (run, output) = postcard::take_from_bytes::<Execution>(body).ok()?;
    Some(Execution { output: output.into(), ..run })
}

fn write(path: &Path, key: &str, run: &Execution, output: &[u8], unfinished: &Path) -> Result<()> {
    let body = [&postcard::to_stdvec(run)?, output].concat();
    let mut file = tempfile::NamedTempFile::new_in(unfinished)?;
    file.write_all(&[checksum(key, &body).as_bytes(), &body].concat())?;
    file.persist(path)?;
    Ok(())
}
