//! `shrink`: reduces one input that the user already has.

use anyhow::{Result, bail};

use super::commands::{SearchOptions, require_spec};
use super::finding::Finding;
use super::position::Position;
use super::result::{End, Method, SearchReport};
use super::session::{Pass, Search};
use super::shared_lanes::SharedLanes;
use super::shrinker::Shrinker;
use crate::judge::{Blame, Engine, Judge, Judgement, PreparedInput, require_variants};
use crate::verdict::Verdict;
use crate::workspace::{Case, Problem};

pub fn shrink_case(
    engine: &Engine,
    problem: &Problem,
    case: &Case,
    options: &SearchOptions,
) -> Result<SearchReport> {
    require_variants(problem)?;
    let spec = require_spec(problem, "shrink")?;
    let judge = Judge::new(engine, problem, true)?;
    let mut input = judge.prepare().case(case)?;
    if input.parsed.is_none() {
        input.parsed = Some(spec.read(input.text.reader(), &case.name)?);
    }
    judge.helpers.validate(&input, &case.name)?;
    let judgement =
        Judgement::hold(&judge, &input, |built| judge.fresh().execute(built, &input).map(Some))?;
    let ruling = &judgement.ruling;
    if ruling.suspects_answer {
        bail!(
            "every trusted variant contradicts the answer of {}, so no smaller input can show who is right; check the answer or add a brute force",
            case.name
        );
    }
    let lanes = SharedLanes::new(&judge);
    let mut search = Search::new(&judge, &lanes, options.rules(None))?;
    search
        .booked
        .tally
        .count(Position::default(), 1, ruling.is_checked(), |it| ruling.has_compared(it));
    let unselected = (0..judge.variants.len()).filter(|it| !judge.variants[*it].variant.selected);
    let unasked: Vec<_> = unselected.map(Blame::Variant).collect();
    for blame in ruling.blames().filter(|blame| !unasked.contains(blame)) {
        for finding in smallest(&search, &input, Finding::of(&judgement, blame)?, &unasked)? {
            search.add_finding(finding);
        }
    }
    let report = search.report(Method::Shrink, End::Finished);
    Ok(search.conclude(report, options.strict))
}

fn smallest(
    search: &Search,
    input: &PreparedInput,
    original: Finding,
    unasked: &[Blame],
) -> Result<Vec<Finding>> {
    let order = search.work_order(false, Pass::default());
    order.found_cases.keep(&original);
    let shrink = |finding: &Finding| {
        search.with_runner(|runner| {
            Shrinker::new(runner, order, unasked).shrink(input, finding.clone())
        })
    };
    let found = shrink(&original)?;
    let is_stuck = found.iter().all(|it| it.shrunk_from.is_none() && it.verdict == Verdict::Wa);
    let Some(variant) = original.variant.as_ref().filter(|_| is_stuck && input.answer.is_some())
    else {
        return Ok(found);
    };
    // Smaller inputs have no answer file. Two variants alone can only differ on them.
    let mut disputes =
        shrink(&Finding { blame: Blame::Dispute, variant: None, ..original.clone() })?;
    disputes.retain(|it| it.blame == Blame::Dispute && it.shrunk_from.is_some());
    if disputes.is_empty() {
        search.judge.engine.observer.notice(&format!(
            "found no smaller input for {variant}; only a brute force or a second variant can judge smaller ones"
        ));
        return Ok(found);
    }
    Ok(disputes)
}
