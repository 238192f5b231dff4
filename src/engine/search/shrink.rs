//! Reduces one input that the user already has.

use anyhow::{Result, bail};

use super::finding::{blamed, describe};
use super::reduce::Reducer;
use super::report::{Method, SearchReport};
use super::runner::{LaneBetrayed, Runner, Tracks};
use super::tally::Tally;
use super::{Position, require_spec, require_variants, summarise};
use crate::engine::trial::Trial;
use crate::engine::{Engine, Panel, Subject};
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
    let panel = Panel::new(engine, problem, true)?;
    let mut subject = Subject::of_case(&panel, case)?;
    if subject.parsed.is_none() {
        subject.parsed = Some(spec.read(subject.text.reader(), &case.name)?);
    }
    let trial = Trial::hold(&panel, &subject, |member| panel.execute(member, &subject).map(Some))?;
    let active: Vec<_> = panel.members.iter().map(|member| member.variant.selected).collect();
    let tracks = Tracks::new(&panel);
    let mut runner = Runner::new(&panel, &tracks);
    let mut tally = Tally::new(active.len());
    tally.count(
        Position::default(),
        trial.ruling.is_dispute || trial.ruling.verdicts.iter().any(|verdict| verdict.is_decided()),
    );
    if trial.ruling.suspects_answer {
        bail!(
            "every trusted variant contradicts the answer of {}, so no smaller input can show who is right; check the answer or add a brute force",
            case.name
        );
    }
    for member in blamed(&trial, &active) {
        let mut reduce = |member| loop {
            match Reducer::new(&mut runner, None, &active).reduce(&trial, member) {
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
                engine.observer.notice(&format!("found no smaller input for {}; only a brute force or a second variant can judge smaller ones", panel.members[blamed].variant.name));
                found.push((member, describe(&trial, member)?));
            }
        }
        found.into_iter().for_each(|(member, finding)| tally.add_finding(member, finding));
    }
    let mut report = SearchReport {
        method: Method::Shrink,
        complete: true,
        ..summarise(&panel, &tracks, tally, false)
    };
    report.variants.iter_mut().for_each(|variant| variant.compared = None);
    report.error = report.obstacle(strict);
    Ok(report)
}
