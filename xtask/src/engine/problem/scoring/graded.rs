//! The default grader of Kattis's legacy format.

use std::path::PathBuf;

use super::award::{Award, Passed};

/// A group or a case, as the grader sees it.
pub enum Graded {
    Case { name: PathBuf, accept_score: f64, reject_score: f64 },
    Group { members: Vec<Graded>, grader: Grader },
}

/// How the grades of a group's members make its own.
#[derive(Default)]
pub struct Grader {
    pub stops_at_failure: bool,
    pub ignores_sample: bool,
    always_accepts: bool,
    accepts_if_any_accepted: bool,
    total: Total,
}

#[derive(Default)]
enum Total {
    #[default]
    Sum,
    Average,
    Min,
    Max,
}

struct Grade {
    is_accepted: bool,
    score: f64,
}

impl Graded {
    pub(super) fn points(&self, passed: &Passed) -> f64 {
        let grade = self.grade(passed);
        if grade.is_accepted {
            grade.score
        } else {
            0.0
        }
    }

    fn grade(&self, passed: &Passed) -> Grade {
        match self {
            Self::Group { members, grader } => grader.grade(members, passed),
            Self::Case { name, accept_score, reject_score } => match passed.get(name.as_path()) {
                Some(Some(Award::Points(points))) => Grade { is_accepted: true, score: *points },
                Some(Some(Award::Partial(share))) => {
                    Grade { is_accepted: true, score: accept_score * share }
                }
                Some(_) => Grade { is_accepted: true, score: *accept_score },
                None => Grade { is_accepted: false, score: *reject_score },
            },
        }
    }
}

impl Grader {
    /// Of two flags that disagree, the later counts. The error is a flag that is unknown.
    pub fn with_flags(flags: &[String]) -> Result<Self, &str> {
        let mut grader = Self::default();
        for flag in flags {
            match flag.as_str() {
                // These differ only in which verdict a rejected group gets.
                "worst_error" | "no_errors" | "first_error" => grader.always_accepts = false,
                "always_accept" => grader.always_accepts = true,
                "accept_if_any_accepted" => grader.accepts_if_any_accepted = true,
                "ignore_sample" => grader.ignores_sample = true,
                "sum" => grader.total = Total::Sum,
                "avg" => grader.total = Total::Average,
                "min" => grader.total = Total::Min,
                "max" => grader.total = Total::Max,
                unknown => return Err(unknown),
            }
        }
        Ok(grader)
    }

    fn grade(&self, members: &[Graded], passed: &Passed) -> Grade {
        // `secret` comes after `sample`, so it is the last member.
        let first = if self.ignores_sample { members.len().saturating_sub(1) } else { 0 };
        let mut scores = Vec::new();
        let mut accepted = 0;
        for member in &members[first..] {
            let grade = member.grade(passed);
            scores.push(grade.score);
            if grade.is_accepted {
                accepted += 1;
            } else if self.stops_at_failure {
                break;
            }
        }
        let is_accepted = accepted == scores.len()
            || self.always_accepts
            || (self.accepts_if_any_accepted && accepted > 0);
        Grade { is_accepted, score: self.total.of(&scores) }
    }
}

impl Total {
    fn of(&self, scores: &[f64]) -> f64 {
        if scores.is_empty() {
            return 0.0;
        }
        let sum: f64 = scores.iter().sum();
        match self {
            Self::Sum => sum,
            Self::Average => sum / scores.len() as f64,
            Self::Min => scores.iter().copied().fold(f64::INFINITY, f64::min),
            Self::Max => scores.iter().copied().fold(f64::NEG_INFINITY, f64::max),
        }
    }
}
