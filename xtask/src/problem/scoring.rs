//! How the results of the cases make a score.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{bail, ensure, Result};

use crate::text;

/// What a checker gave for a right answer.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Award {
    Points(f64),
    /// A share of what the case is worth, from 0 to 1.
    Share(f64),
}

/// The cases that a solution passed, by name.
pub type Passed<'a> = BTreeMap<&'a Path, Option<Award>>;

#[derive(Clone, Copy)]
pub struct Score {
    pub points: f64,
    /// `None` if there is no most.
    pub out_of: Option<f64>,
}

pub enum Scoring {
    /// The share of the cases that pass, out of 100.
    Share,
    Groups(Group),
    /// The tree of Kattis's legacy format, and the top of its range.
    Graded(Graded, Option<f64>),
    /// Why the problem cannot be scored here.
    Refused(String),
}

impl Scoring {
    /// `total` cases count, of which these `passed`.
    pub fn score(&self, passed: &Passed, total: usize) -> Result<Score> {
        Ok(match self {
            Self::Share => Score {
                points: 100.0 * passed.len() as f64 / total.max(1) as f64,
                out_of: Some(100.0),
            },
            Self::Groups(group) => Score { points: group.points(passed)?, out_of: group.most },
            Self::Graded(tree, out_of) => {
                let (is_accepted, points) = tree.grade(passed);
                Score { points: if is_accepted { points } else { 0.0 }, out_of: *out_of }
            }
            Self::Refused(why) => bail!("{why}"),
        })
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Combine {
    AllOrNothing,
    Sum,
    Min,
}

/// A group of `problem.toml`, of Polygon, or of Kattis's later formats.
pub struct Group {
    pub name: PathBuf,
    pub combine: Combine,
    pub most: Option<f64>,
    /// Each with what it is worth, if that has a bound.
    pub cases: Vec<(PathBuf, Option<f64>)>,
    pub groups: Vec<Group>,
    /// Cases outside it, without which it earns nothing.
    pub needs: Vec<PathBuf>,
}

impl Group {
    pub fn all_or_nothing(
        name: PathBuf,
        points: f64,
        cases: impl Iterator<Item = PathBuf>,
    ) -> Self {
        let cases = cases.map(|case| (case, None)).collect();
        Self {
            name,
            combine: Combine::AllOrNothing,
            most: Some(points),
            cases,
            groups: Vec::new(),
            needs: Vec::new(),
        }
    }

    pub fn sum_of(groups: Vec<Self>) -> Self {
        let most = groups.iter().map(|group| group.most).sum();
        Self {
            name: PathBuf::new(),
            combine: Combine::Sum,
            most,
            cases: Vec::new(),
            groups,
            needs: Vec::new(),
        }
    }

    /// All that must pass for it to count as passed, which is what a group that needs it needs.
    pub fn all_cases(&self) -> Vec<PathBuf> {
        let own = self.cases.iter().map(|(case, _)| case).chain(&self.needs).cloned();
        let mut all: Vec<_> = own.chain(self.groups.iter().flat_map(Self::all_cases)).collect();
        all.sort();
        all.dedup();
        all
    }

    fn points(&self, passed: &Passed) -> Result<f64> {
        let all_pass = |cases: &[PathBuf]| cases.iter().all(|case| passed.contains_key(&**case));
        if !all_pass(&self.needs) {
            return Ok(0.0);
        } else if self.combine == Combine::AllOrNothing {
            return Ok(self.most.filter(|_| all_pass(&self.all_cases())).unwrap_or(0.0));
        }
        let of_cases = self.cases.iter().map(|(case, worth)| points_of_case(case, *worth, passed));
        let parts = of_cases.chain(self.groups.iter().map(|group| group.points(passed)));
        let parts = parts.collect::<Result<Vec<_>>>()?.into_iter();
        let points = match self.combine {
            Combine::Min => parts.reduce(f64::min),
            _ => parts.reduce(|a, b| a + b),
        };
        let (points, most) = (points.unwrap_or(0.0), self.most.unwrap_or(f64::INFINITY));
        ensure!(
            points <= most + 1e-6,
            "{} earns {points}, over its most of {most}",
            text::path(&self.name)
        );
        Ok(points.min(most))
    }
}

fn points_of_case(case: &Path, worth: Option<f64>, passed: &Passed) -> Result<f64> {
    let shown = || text::path(case);
    Ok(match (passed.get(case), worth) {
        (None, _) => 0.0,
        (Some(None), Some(worth)) => worth,
        (Some(Some(Award::Share(share))), Some(worth)) => worth * share,
        (Some(Some(Award::Points(points))), _) => {
            let most = worth.unwrap_or(f64::INFINITY);
            ensure!(
                (0.0..=most + 1e-6).contains(points),
                "the checker gave {} {points} points, of at most {most}",
                shown()
            );
            *points
        }
        (Some(_), None) => {
            bail!("{} has no max_score, so the checker must write score.txt", shown())
        }
    })
}

/// A group or a case, as Kattis's legacy default grader sees it.
pub enum Graded {
    Case { name: PathBuf, accept_score: f64, reject_score: f64 },
    Group { members: Vec<Graded>, stops_at_failure: bool, flags: Vec<String> },
}

impl Graded {
    pub const FLAGS: [&str; 10] = [
        "worst_error",
        "no_errors",
        "first_error",
        "always_accept",
        "sum",
        "avg",
        "min",
        "max",
        "ignore_sample",
        "accept_if_any_accepted",
    ];

    /// Whether it is accepted, and its score.
    fn grade(&self, passed: &Passed) -> (bool, f64) {
        let (members, stops_at_failure, flags) = match self {
            Self::Group { members, stops_at_failure, flags } => (members, stops_at_failure, flags),
            Self::Case { name, accept_score, reject_score } => {
                return match passed.get(&**name) {
                    Some(Some(Award::Points(points))) => (true, *points),
                    Some(_) => (true, *accept_score),
                    None => (false, *reject_score),
                }
            }
        };
        let last_of = |modes: &[&str]| {
            flags.iter().rfind(|flag| modes.contains(&flag.as_str())).map(String::as_str)
        };
        let ignored =
            if last_of(&["ignore_sample"]).is_some() { members.len().saturating_sub(1) } else { 0 };
        let mut results: Vec<_> =
            members[ignored..].iter().map(|member| member.grade(passed)).collect();
        if let Some(failure) =
            results.iter().position(|result| !result.0).filter(|_| *stops_at_failure)
        {
            results.truncate(failure + 1);
        }
        let is_accepted = results.iter().all(|result| result.0)
            || last_of(&Self::FLAGS[..4]) == Some("always_accept")
            || (last_of(&["accept_if_any_accepted"]).is_some()
                && results.iter().any(|result| result.0));
        let scores = results.iter().map(|result| result.1);
        let score = match last_of(&["sum", "avg", "min", "max"]) {
            Some("min") => scores.reduce(f64::min),
            Some("max") => scores.reduce(f64::max),
            Some("avg") => scores.reduce(|a, b| a + b).map(|sum| sum / results.len() as f64),
            _ => scores.reduce(|a, b| a + b),
        };
        (is_accepted, score.unwrap_or(0.0))
    }
}
