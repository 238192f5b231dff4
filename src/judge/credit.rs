//! The part of a case's points that a checker or interactor awards.

use std::sync::LazyLock;

use regex::Regex;

use crate::workspace::{Credit, Rules};

/// Where an ICPC validator writes points, and where a share of them.
pub const SCORE_FILES: [&str; 2] = ["score.txt", "score_multiplier.txt"];

/// How testlib words `quitf(_pc(50), ...)` and `quitp(2.5, ...)`. Its exit codes do not tell:
/// that of `_pc(n)` is `n` plus a constant, and so can be any of the others.
static TESTLIB: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?m)^(?:partially correct \((\d+)\)|points (-?[\d.]+))")
        .expect("the pattern is valid")
});

/// The credit in a testlib program's last words, and whether it is all that the case can earn.
pub fn of_testlib(message: &str, code: i32, rules: &Rules) -> Option<(Credit, bool)> {
    const POINTS: i32 = 7;
    let found = TESTLIB.captures_iter(message).last()?;
    if let Some(percent) = found.get(1) {
        let share = percent.as_str().parse::<f64>().ok()? / 100.0;
        return Some((Credit::Share(share.min(1.0)), share >= 1.0 && rules.full_credit.is_some()));
    }
    let points: f64 = found[2].parse().ok().filter(|_| code == POINTS)?;
    Some(match rules.full_credit {
        Some(full) if full > 0.0 => (Credit::Share(points / full), points >= full - 1e-9),
        // With no points of its own a case is worth what the checker says, and nothing is failure.
        full => (Credit::Points(points), full.is_some() && points > 0.0),
    })
}

/// The credit in the contents of [`SCORE_FILES`], or what is wrong with them.
pub fn of_score_files(files: &[Option<Vec<u8>>]) -> Result<Option<Credit>, &'static str> {
    let number = |bytes: &[u8]| {
        str::from_utf8(bytes).ok()?.trim().parse::<f64>().ok().filter(|it| it.is_finite())
    };
    match files {
        [Some(_), Some(_)] => Err("it wrote both score.txt and score_multiplier.txt"),
        [Some(points), None] => {
            number(points).map(|it| Some(Credit::Points(it))).ok_or("its score.txt holds no number")
        }
        [None, Some(share)] => (number(share).filter(|it| (0.0..=1.0).contains(it)))
            .map(|it| Some(Credit::Share(it)))
            .ok_or("its score_multiplier.txt holds no number from 0 to 1"),
        _ => Ok(None),
    }
}
