//! Every variant on every stored case.

mod call_order;
mod generate;
mod growth;
mod notices;
mod result;
mod scale;
mod scores;

use std::collections::HashSet;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, OnceLock};

use anyhow::{Context, Error, Result, bail};
use globset::GlobSet;
use rayon::prelude::*;

use call_order::SmallCases;
pub use generate::generate_cases;
pub use growth::{Curve, Growth, Point, Prospect, Stop};
use result::Cell;
pub use result::{CaseReport, Standing, SuiteReport, VariantReport};
pub use scores::points;

use crate::exec::Cancelled;
use crate::judge::{
    BuiltVariant, Engine, Execution, Judge, Judgement, Opinion, PreparedInput, Tidying, lock,
    require_variants,
};
use crate::language::Built;
use crate::spec::Coverage;
use crate::text;
use crate::verdict::Verdict;
use crate::workspace::{Case, Credit, Problem};

/// How many failures of each variant, and how many disagreements, keep their evidence.
const KEPT_FAILURES: usize = 50;
const KEPT_PREVIEWS: usize = 200;

#[derive(Default)]
pub struct SuiteOptions {
    /// Only cases whose name, or a folder above it, matches.
    pub cases: Option<GlobSet>,
    /// Names of cases to run before the others.
    pub first: HashSet<String>,
    pub coverage: bool,
    /// Whether to time the variants on growing inputs too, for which no case is needed.
    pub scale: bool,
    pub strict: bool,
}

pub fn run_suite(
    engine: &Engine,
    problem: &Problem,
    options: &SuiteOptions,
) -> Result<SuiteReport> {
    if options.scale {
        scale::spec_of(problem)?;
    }
    let cases = chosen_cases(problem, options)?;
    let judge = Judge::new(engine, problem, cases.iter().any(|case| case.answer.is_none()))?;
    let coverage = problem
        .spec
        .as_ref()
        .filter(|_| options.coverage && !cases.is_empty())
        .map(|spec| Mutex::new(Coverage::new(spec)));
    let suite = Suite {
        judge: &judge,
        coverage,
        small_cases: SmallCases::default(),
        kept: Mutex::new(vec![Vec::new(); 2 * judge.variants.len() + 2]),
    };

    let variants: Vec<_> =
        judge.variants.iter().filter(|built| built.variant.selected).map(describe).collect();
    let activity = OnceLock::new();
    let mut order: Vec<_> = cases.iter().copied().enumerate().collect();
    order.sort_by_key(|(_, case)| !options.first.contains(&case.name));
    let (done, first_error) = (AtomicUsize::new(0), Mutex::new(None::<(usize, Error)>));
    let judge_in_turn = |(place, (index, case)): (usize, (usize, &Case))| {
        // Earlier cases still finish, so that the error reported is the same on every run.
        if lock(&first_error).as_ref().is_some_and(|(earliest, _)| *earliest < place) {
            return None;
        }
        let judged = suite.judge_case(index, case).map_err(|error| {
            let mut first_error = lock(&first_error);
            if first_error.as_ref().is_none_or(|(earliest, _)| place < *earliest) {
                *first_error = Some((place, error));
            }
        });
        // A long run tells of its first failure at once.
        if let Some(failure) = judged.as_ref().ok().and_then(|case| bad_news(&variants, case)) {
            activity.get_or_init(|| format!("{} ({failure})", problem.name));
        }
        engine.counted(
            activity.get().unwrap_or(&problem.name),
            done.fetch_add(1, Relaxed) + 1,
            cases.len(),
        );
        Some((index, judged.ok()?))
    };
    engine.counted(&problem.name, 0, cases.len());
    let mut judged: Vec<_> = engine
        .pool
        .install(|| order.into_iter().enumerate().par_bridge().filter_map(judge_in_turn).collect());
    if let Some((_, error)) = lock(&first_error).take() {
        return Err(error);
    }
    judged.sort_by_key(|(index, _)| *index);
    let mut cases: Vec<_> = judged.into_iter().map(|(_, case)| case).collect();
    suite.small_cases.fail_stateful(&judge, &mut cases)?;
    suite.report(variants, cases, options)
}
fn bad_news(variants: &[VariantReport], case: &CaseReport) -> Option<String> {
    let mut cells = variants.iter().zip(&case.cells);
    let (variant, cell) = cells.find(|(it, cell)| it.is_unexpected(&case.name, cell.verdict))?;
    Some(format!("{}: {} on {}", cell.verdict, variant.name, case.name))
}

fn chosen_cases<'a>(problem: &'a Problem, options: &SuiteOptions) -> Result<Vec<&'a Case>> {
    if problem.cases.is_empty() && !options.scale {
        bail!(
            "{} has no cases: looked for pairs such as 1.in and 1.ans under {}",
            problem.name,
            text::shown(&problem.cases_dir)
        );
    }
    require_variants(problem)?;
    let is_chosen = |case: &&Case| {
        let name = std::path::Path::new(&case.name);
        options.cases.as_ref().is_none_or(|globs| {
            name.ancestors()
                .chain(name.file_name().map(AsRef::as_ref))
                .any(|part| globs.is_match(part))
        })
    };
    let cases: Vec<_> = problem.cases.iter().filter(is_chosen).collect();
    if cases.is_empty() && !problem.cases.is_empty() {
        bail!(
            "--case matches no case of {}; its first is named {}",
            problem.name,
            problem.cases[0].name
        );
    }
    Ok(cases)
}

fn describe(built: &BuiltVariant) -> VariantReport {
    let variant = built.variant;
    VariantReport {
        name: variant.name.clone(),
        path: variant.source.as_ref().ok().map(|source| source.path.clone()),
        role: variant.role,
        expectations: variant.expectations.clone(),
        limits: built.limits,
        compile_error: built.compile_error(),
        skipped: built.skip_reason(),
        warnings: built
            .program()
            .and_then(|it| it.warnings())
            .map(|it| text::printable(it.as_bytes())),
        scores: Vec::new(),
    }
}

struct Suite<'a> {
    judge: &'a Judge<'a>,
    coverage: Option<Mutex<Coverage<'a>>>,
    /// The cases that have kept evidence, in lists that each have room for the earliest few: the
    /// expected and unexpected failures of each variant, then disagreements, then disputes.
    kept: Mutex<Vec<Vec<usize>>>,
    small_cases: SmallCases,
}

impl Suite<'_> {
    fn keeps(&self, list: usize, case: usize) -> bool {
        let list = &mut lock(&self.kept)[list];
        let place = list.partition_point(|kept| *kept < case);
        list.insert(place, case);
        list.truncate(KEPT_FAILURES);
        place < KEPT_FAILURES
    }

    fn report(
        &self,
        variants: Vec<VariantReport>,
        cases: Vec<CaseReport>,
        options: &SuiteOptions,
    ) -> Result<SuiteReport> {
        let (judge, problem) = (self.judge, self.judge.problem);
        let mut report = SuiteReport {
            name: problem.name.clone(),
            argument: problem.argument.clone(),
            variants,
            is_partial: cases.is_empty() || cases.len() < problem.cases.len(),
            cases,
            is_scored: problem.scored || problem.scoring.is_some(),
            has_spec: problem.spec.is_some(),
            unread: problem
                .spec
                .iter()
                .flat_map(|spec| &spec.unread)
                .map(|it| text::printable(it.as_bytes()))
                .collect(),
            unreached: self
                .coverage
                .as_ref()
                .map(|coverage| lock(coverage).unreached())
                .unwrap_or_default(),
            growth: None,
            error: None,
        };
        report.error = report.obstacle(options.strict);
        if let Some(scoring) = &problem.scoring {
            for index in 0..report.variants.len() {
                report.variants[index].scores = scores::of(scoring, &report, index);
            }
        }
        notices::mention_all(judge, &report);
        if options.scale {
            match scale::measure(judge) {
                Ok(growth) => report.growth = Some(growth),
                Err(error) if error.is::<Cancelled>() => return Err(error),
                Err(error) => report.error = Some(format!("{error:#}")),
            }
        }
        Ok(report)
    }

    /// How the variant at `place` did on the case at `index`.
    fn cell(
        &self,
        index: usize,
        judgement: &Judgement,
        place: usize,
        tidying: &Tidying,
    ) -> Result<Cell> {
        let (built, run) = (&self.judge.variants[place], judgement.runs[place].as_ref());
        let verdict = match built.built {
            Built::Failed(_) => Verdict::Ce,
            _ => judgement.ruling.verdicts[place],
        };
        let is_permitted =
            built.variant.expectations.iter().all(|it| it.permitted.contains(&verdict));
        let is_kept = run.is_some()
            && verdict.is_failure()
            && self.keeps(2 * place + usize::from(is_permitted), index);
        let needs_tidying = match (tidying, run) {
            (Tidying::Blanks(stored), Some(run))
                if run.failure.is_none() && !verdict.is_failure() =>
            {
                self.fails_on(stored, built, run)?
            }
            _ => false,
        };
        Ok(Cell {
            verdict,
            cpu: run.map(|run| run.cpu).unwrap_or_default(),
            memory_kib: run.map_or(0, |run| run.peak_kib),
            excused: run.and_then(|run| run.failure).filter(|_| verdict == Verdict::Skip),
            cached: run.is_some_and(|run| run.cached),
            credit: self.credit(judgement, place)?,
            needs_tidying,
            failure: is_kept.then(|| judgement.failure(place)).transpose()?.map(Box::new),
        })
    }

    /// Whether a variant that made the run `tidied` does worse on the input as it is `stored`.
    fn fails_on(
        &self,
        stored: &PreparedInput,
        built: &BuiltVariant,
        tidied: &Execution,
    ) -> Result<bool> {
        if built.is_function() || tidied.interaction.is_some() {
            return Ok(false);
        }
        let run = self.judge.fresh().execute_or_recall(built, stored)?;
        let opinion = || self.judge.helpers.check(stored, &tidied.output, &run.output);
        Ok(run.failure.is_some()
            || matches!(opinion()?, Opinion::Differs(_) | Opinion::Rejected(_)))
    }

    /// A ruling keeps only who is right, so a problem with scores asks its checker once more.
    fn credit(&self, judgement: &Judgement, place: usize) -> Result<Option<Credit>> {
        let run = judgement.runs[place].as_ref().filter(|_| self.judge.problem.scoring.is_some());
        let Some(run) = run.filter(|run| run.failure.is_none_or(|it| it == Verdict::Wa)) else {
            return Ok(None);
        };
        match judgement
            .expected()
            .filter(|_| self.judge.helpers.checker.is_some() && run.interaction.is_none())
        {
            Some(answer) => {
                Ok(self.judge.helpers.assess(judgement.subject, answer, &run.output)?.1)
            }
            None => Ok(run.credit),
        }
    }

    fn judge_case(&self, index: usize, case: &Case) -> Result<CaseReport> {
        let judge = self.judge;
        judge.engine.executor.cancel.check()?;
        let subject = judge.prepare().case(case)?;
        judge.helpers.validate(&subject, &text::shown(&case.input.path))?;
        if let (Some(coverage), Some(input)) = (&self.coverage, &subject.parsed) {
            lock(coverage).record(input);
        }
        let run = |built: &BuiltVariant| {
            let is_needed = built.variant.selected || subject.answer.is_none();
            is_needed.then(|| judge.fresh().execute_or_recall(built, &subject)).transpose()
        };
        let judgement = Judgement::hold(judge, &subject, run)
            .with_context(|| format!("cannot judge the case {}", case.name))?;

        self.small_cases.note(index, &judgement);
        let tidying = judge.prepare().tidying(case, &subject)?;
        let selected = (0..judge.variants.len()).filter(|it| judge.variants[*it].variant.selected);
        let cells: Vec<Cell> = selected
            .map(|place| self.cell(index, &judgement, place, &tidying))
            .collect::<Result<_>>()?;
        let is_blank = |run: &Execution| {
            run.failure.is_none()
                && run.interaction.is_none()
                && run.output.whole().is_ok_and(|it| it.trim_ascii().is_empty())
        };
        let (is_dispute, differ) = (judgement.ruling.is_dispute, judgement.ruling.groups.len() > 1);
        let with_diffs = (differ || is_dispute)
            && self.keeps(2 * judge.variants.len() + usize::from(is_dispute), index);
        let is_shown =
            index < KEPT_PREVIEWS || with_diffs || cells.iter().any(|cell| cell.failure.is_some());
        Ok(CaseReport {
            name: case.name.clone(),
            input_path: case.input.path.clone(),
            answer_path: case.answer.as_ref().map(|answer| answer.path.clone()),
            cells,
            groups: if differ { judgement.groups(with_diffs)? } else { Vec::new() },
            is_dispute,
            is_silent: subject.answer.is_none() && judgement.runs.iter().flatten().all(is_blank),
            has_other_lines: matches!(tidying, Tidying::OtherLines),
            is_checked: judgement.ruling.is_checked(),
            suspects_answer: judgement.ruling.suspects_answer,
            preview: is_shown.then(|| judgement.preview()).transpose()?.map(Box::new),
        })
    }
}
