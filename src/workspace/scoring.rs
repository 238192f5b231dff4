//! How verdicts on cases add up to a score. Every package format's rules become one tree.

/// What a checker gave an output, beyond accepting or rejecting it.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Credit {
    Points(f64),
    /// This part, from 0 to 1, of the case's points.
    Share(f64),
}

/// How a variant did on one case.
#[derive(Debug, Clone, Copy)]
pub struct CaseMark {
    pub is_accepted: bool,
    pub credit: Option<Credit>,
}

#[derive(Debug, Clone, Default)]
pub struct ScoreGroup {
    pub name: String,
    /// In the order in which a judge runs them.
    pub parts: Vec<ScorePart>,
    pub aggregate: Aggregate,
    pub acceptance: Acceptance,
    /// Whether the parts after a rejected one are left out.
    pub stops_at_rejection: bool,
    /// The best score, where one is stated.
    pub best: Option<f64>,
    /// It scores nothing unless these cases are accepted.
    pub prerequisites: Vec<String>,
}

#[derive(Debug, Clone)]
pub enum ScorePart {
    /// With its points when accepted and when rejected, unless the checker says otherwise.
    Case {
        name: String,
        accepted: f64,
        rejected: f64,
    },
    Group(ScoreGroup),
}

#[derive(Debug, Clone, Copy, PartialEq, Default)]
pub enum Aggregate {
    #[default]
    Sum,
    Average,
    Min,
    Max,
    /// These points if every part is accepted, else none.
    AllOrNothing(f64),
}

/// When a group is accepted. One that is not scores nothing, except under `Scores`.
#[derive(Debug, Clone, Copy, PartialEq, Default)]
pub enum Acceptance {
    /// When all parts are, but it keeps its score either way.
    #[default]
    Scores,
    All,
    Any,
    Always,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Score {
    pub group: String,
    pub points: f64,
    pub best: Option<f64>,
    pub is_accepted: bool,
}

/// What a package says of a submission's score.
#[derive(Debug, Clone, PartialEq)]
pub struct ScoreRule {
    /// `None` for the whole score.
    pub group: Option<String>,
    pub bound: ScoreBound,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum ScoreBound {
    Within(f64, f64),
    /// Accepted by the grader, with less than the best score.
    Partial,
}

impl ScoreBound {
    pub fn admits(self, score: &Score) -> bool {
        // Sums of thirds must still reach the whole.
        let slack = 1e-6 * score.points.abs().max(1.0);
        match self {
            Self::Within(low, high) => (low - slack..=high + slack).contains(&score.points),
            Self::Partial => {
                score.is_accepted && score.best.is_none_or(|it| (it - score.points).abs() > slack)
            }
        }
    }
}

impl ScoreGroup {
    /// The score of each group within it, and its own last. `None` if a case has no mark.
    pub fn scores(&self, mark: &dyn Fn(&str) -> Option<CaseMark>) -> Option<Vec<Score>> {
        let (mut scores, mut results) = (Vec::new(), Vec::<(bool, f64)>::new());
        for part in &self.parts {
            let result = match part {
                ScorePart::Case { name, accepted, rejected } => {
                    let CaseMark { is_accepted, credit } = mark(name)?;
                    let points = match credit {
                        Some(Credit::Points(points)) => points,
                        Some(Credit::Share(share)) => share * accepted,
                        None if is_accepted => *accepted,
                        None => *rejected,
                    };
                    (is_accepted, points)
                }
                ScorePart::Group(group) => {
                    scores.extend(group.scores(mark)?);
                    scores.last().map(|own: &Score| (own.is_accepted, own.points))?
                }
            };
            if !self.stops_at_rejection || results.last().is_none_or(|last| last.0) {
                results.push(result);
            }
        }
        let is_open = (self.prerequisites.iter())
            .try_fold(true, |so_far, case| Some(mark(case)?.is_accepted && so_far))?;
        let all_pass = results.iter().all(|(is_accepted, _)| *is_accepted);
        let is_accepted = match self.acceptance {
            Acceptance::Scores | Acceptance::All => all_pass,
            Acceptance::Any => all_pass || results.iter().any(|(is_accepted, _)| *is_accepted),
            Acceptance::Always => true,
        };
        let counts = is_open && (is_accepted || self.acceptance == Acceptance::Scores);
        let points = if counts { self.aggregate.of(&results) } else { 0.0 };
        let is_accepted = is_open && is_accepted;
        scores.push(Score { group: self.name.clone(), points, best: self.best, is_accepted });
        Some(scores)
    }

    /// Whether it was set up to give a score to what is not right on every case.
    pub fn has_subtasks(&self) -> bool {
        let is_set_up =
            |part: &ScorePart| matches!(part, ScorePart::Group(it) if it.has_subtasks());
        matches!(self.acceptance, Acceptance::Any | Acceptance::Always)
            || self.parts.iter().any(is_set_up)
    }

    /// Its own name and those of all groups within it.
    pub fn names(&self) -> Vec<&str> {
        let inner = self.parts.iter().flat_map(|part| match part {
            ScorePart::Group(group) => group.names(),
            ScorePart::Case { .. } => Vec::new(),
        });
        inner.chain([&*self.name]).collect()
    }
}

impl Aggregate {
    fn of(self, results: &[(bool, f64)]) -> f64 {
        let points = results.iter().map(|(_, points)| *points);
        let sum = points.clone().fold(0.0, |sum, points| sum + points);
        match self {
            Self::Sum => sum,
            Self::Average => sum / results.len().max(1) as f64,
            Self::Min => points.reduce(f64::min).unwrap_or(0.0),
            Self::Max => points.reduce(f64::max).unwrap_or(0.0),
            Self::AllOrNothing(points) if results.iter().all(|result| result.0) => points,
            Self::AllOrNothing(_) => 0.0,
        }
    }
}
