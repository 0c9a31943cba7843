//! How the results of the cases make a solution's score.

mod graded;
mod group;
mod in_order;
mod needless;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{bail, Result};

pub use self::graded::{
    DefaultGrader, Grade, Graded, GradedGroup, Grader, Grading, Objective, RunGrader,
};
pub use self::group::{Combine, Group, ScoredCase, ROUNDING};
pub use self::in_order::{Step, StepCase};
pub use self::needless::{Losses, Stakes};
use crate::engine::verdict::Verdict;

#[derive(Clone, Copy)]
pub struct Score {
    pub points: f64,
    /// The full score. It is `None` if there is no upper bound, or if a lower score is better.
    pub out_of: Option<f64>,
}

impl Score {
    /// The points as reports give them.
    pub fn rounded(self) -> f64 {
        (self.points * 100.0).round() / 100.0
    }

    /// The share of the cases that pass, out of 100.
    fn share_passed(results: &Results) -> Self {
        let shares = results.keys().map(|case| share_of(case, results));
        let passed = shares.fold(0.0, |sum, share| sum + share);
        Self { points: 100.0 * passed / results.len().max(1) as f64, out_of: Some(100.0) }
    }
}

pub enum Scoring {
    /// The score is the share of the cases that pass, out of 100.
    Share,
    Groups(Group),
    /// The graders of Kattis's legacy format give the score, and the verdict too.
    Graded(Grading),
    /// DMOJ's cases and batches, where a failure can skip what comes after it.
    InOrder(Vec<Step>),
    /// The problem cannot be scored here, for this reason.
    Refused(String),
}

/// What a problem's scoring rules make of all the results of one solution.
#[derive(Default)]
pub struct Total {
    /// A solution has no score if a lower score is better and the grader rejects it.
    pub score: Option<Score>,
    /// Whether the score is the best that the problem allows.
    pub is_best: bool,
    /// The verdict of the graders, if the problem has them.
    pub verdict: Option<Verdict>,
    /// The points of each group, by its name.
    pub groups: Vec<(PathBuf, f64)>,
    /// The cases that the contest's judge would not run, since their group needs one that failed.
    pub skipped: Vec<PathBuf>,
}

impl Total {
    fn of(score: Score) -> Self {
        let is_best = score.out_of.is_some_and(|most| score.points >= most - ROUNDING);
        Self { score: Some(score), is_best, ..Self::default() }
    }
}

impl Scoring {
    /// This layer runs nothing, so the caller supplies `run_grader` for a package's own grader.
    pub fn total(&self, results: &Results, run_grader: &mut RunGrader) -> Result<Total> {
        match self {
            Self::Share => Ok(Total::of(Score::share_passed(results))),
            Self::Groups(top) => {
                let mut total = Total::of(Score { points: top.points(results)?, out_of: top.most });
                for group in top.with_inner_groups() {
                    total.groups.push((group.name.clone(), group.points(results)?));
                    total.skipped.extend(group.skipped_cases(results));
                }
                Ok(total)
            }
            Self::Graded(grading) => grading.total(results, run_grader),
            Self::InOrder(steps) => {
                let (points, out_of) = (in_order::points(steps, results), in_order::most(steps));
                Ok(Total::of(Score { points, out_of: Some(out_of) }))
            }
            Self::Refused(why) => bail!("{why}"),
        }
    }

    /// The program that `run_grader` must run, if any group asks for it.
    pub fn custom_grader(&self) -> Option<&Path> {
        match self {
            Self::Graded(grading) => grading.custom_grader.as_deref(),
            _ => None,
        }
    }

    /// Whether the score is our own share of the cases that pass, as the format gives none.
    pub fn is_share_of_cases(&self) -> bool {
        matches!(self, Self::Share | Self::Graded(Grading { objective: Objective::PassFail, .. }))
    }

    pub fn is_lower_better(&self) -> bool {
        matches!(self, Self::Graded(Grading { objective: Objective::Min, .. }))
    }
}

/// The results of the cases that were judged, by the name of each case.
pub type Results<'a> = BTreeMap<&'a Path, Earned>;

#[derive(Clone, Copy)]
pub struct Earned {
    pub verdict: Verdict,
    pub award: Option<Award>,
}

/// What a checker gave for an output that is right, or partly right.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub enum Award {
    Points(f64),
    /// A share of what the case is worth, from 0 to 1.
    Share(f64),
    /// The case did not pass, but earns this share of what it is worth, from 0 to 1.
    Partial(f64),
}

impl Earned {
    pub fn passed(&self) -> bool {
        self.verdict == Verdict::Accepted
    }

    /// Whether the case passed, or is at least partly right.
    pub fn earns(&self) -> bool {
        self.passed() || matches!(self.award, Some(Award::Partial(_)))
    }
}

/// How right the solution is on `case`: 1 if it passed, 0 if it failed, and else its share.
pub fn share_of(case: &Path, results: &Results) -> f64 {
    match results.get(case) {
        Some(Earned { award: Some(Award::Partial(share)), .. }) => *share,
        Some(result) if result.passed() => 1.0,
        _ => 0.0,
    }
}
