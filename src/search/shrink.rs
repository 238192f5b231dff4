//! Reduces one input that the user already has.

use anyhow::{Result, bail};

use super::finding::{blamed, describe};
use super::reduce::Reducer;
use super::report::{Method, SearchReport};
use super::runner::{LaneBetrayed, Runner, Tracks};
use super::tally::Tally;
use super::{Position, require_spec, require_variants, summarise};
use crate::judge::Judgement;
use crate::judge::{Engine, Judge};
use crate::verdict::Verdict;
use crate::workspace::{Case, Problem};

pub fn shrink_case(
    engine: &Engine,
    problem: &Problem,
    case: &Case,
    strict: bool,
) -> Result<SearchReport> {
    require_variants(problem)?;
    let spec = require_spec(problem, "shrink")?;
    let judge = Judge::new(engine, problem, true)?;
    let mut subject = judge.prepare().case(case)?;
    if subject.parsed.is_none() {
        subject.parsed = Some(spec.read(subject.text.reader(), &case.name)?);
    }
    let judgement = Judgement::hold(&judge, &subject, |member| {
        judge.fresh().execute(member, &subject).map(Some)
    })?;
    let active: Vec<_> = judge.variants.iter().map(|member| member.variant.selected).collect();
    let tracks = Tracks::new(&judge);
    let mut runner = Runner::new(&judge, &tracks);
    let mut tally = Tally::new(active.len());
    tally.count(
        Position::default(),
        judgement.ruling.is_dispute
            || judgement.ruling.verdicts.iter().any(|verdict| verdict.is_decided()),
    );
    if judgement.ruling.suspects_answer {
        bail!(
            "every trusted variant contradicts the answer of {}, so no smaller input can show who is right; check the answer or add a brute force",
            case.name
        );
    }
    for member in blamed(&judgement, &active) {
        let mut reduce = |member| loop {
            match Reducer::new(&mut runner, None, &active).reduce(&judgement, member) {
                Err(error) if error.is::<LaneBetrayed>() => {}
                found => break found,
            }
        };
        let mut found = reduce(member)?;
        let is_stuck = found.iter().all(|(_, finding)| {
            finding.evidence.shrunk_from.is_none() && finding.verdict == Verdict::Wa
        });
        if let Some(blamed) = member.filter(|_| is_stuck && subject.answer.is_some()) {
            // Smaller inputs have no answer file. Two variants alone can only differ on them.
            let disputes = reduce(None)?.into_iter().filter(|(member, finding)| {
                member.is_none() && finding.evidence.shrunk_from.is_some()
            });
            found = disputes.collect();
            if found.is_empty() {
                engine.observer.notice(&format!("found no smaller input for {}; only a brute force or a second variant can judge smaller ones", judge.variants[blamed].variant.name));
                found.push((member, describe(&judgement, member)?));
            }
        }
        found.into_iter().for_each(|(member, finding)| tally.add_finding(member, finding));
    }
    let mut report = SearchReport {
        method: Method::Shrink,
        complete: true,
        ..summarise(&judge, &tracks, tally, false)
    };
    report.variants.iter_mut().for_each(|variant| variant.compared = None);
    report.error = report.obstacle(strict);
    Ok(report)
}
