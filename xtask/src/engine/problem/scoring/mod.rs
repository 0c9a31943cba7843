//! How the results of the cases make a score.

mod award;
mod graded;
mod group;
mod in_order;

use anyhow::{bail, Result};

pub use self::award::{Award, Passed};
pub use self::graded::{Graded, Grader};
pub use self::group::{Combine, Group, ScoredCase, ROUNDING};
pub use self::in_order::{Step, StepCase};

#[derive(Clone, Copy)]
pub struct Score {
    pub points: f64,
    /// `None` if there is no most.
    pub out_of: Option<f64>,
}

impl Score {
    /// The points as reports give them.
    pub fn rounded(self) -> f64 {
        (self.points * 100.0).round() / 100.0
    }
}

pub enum Scoring {
    /// The share of the cases that pass, out of 100.
    Share,
    Groups(Group),
    /// The tree of Kattis's legacy format, and the top of its range.
    Graded(Graded, Option<f64>),
    /// DMOJ's cases and batches, where a failure can skip what comes after it.
    InOrder(Vec<Step>),
    /// Why the problem cannot be scored here.
    Refused(String),
}

impl Scoring {
    /// `total` cases count, of which these `passed`.
    pub fn score(&self, passed: &Passed, total: usize) -> Result<Score> {
        match self {
            Self::Share => {
                let shares = passed.keys().map(|case| award::share_of(case, passed));
                let points =
                    100.0 * shares.fold(0.0, |sum, share| sum + share) / total.max(1) as f64;
                Ok(Score { points, out_of: Some(100.0) })
            }
            Self::Groups(group) => Ok(Score { points: group.points(passed)?, out_of: group.most }),
            Self::Graded(tree, out_of) => {
                Ok(Score { points: tree.points(passed), out_of: *out_of })
            }
            Self::InOrder(steps) => {
                let (points, out_of) = (in_order::points(steps, passed), in_order::most(steps));
                Ok(Score { points, out_of: Some(out_of) })
            }
            Self::Refused(why) => bail!("{why}"),
        }
    }
}
