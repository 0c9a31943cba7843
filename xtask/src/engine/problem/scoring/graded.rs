//! Grading in Kattis's legacy format. Each folder of cases is a group. Its grader is given the
//! grades of its members in order, and the grade of `data/` itself is the solution's.

use std::path::{Path, PathBuf};

use anyhow::{ensure, Context, Result};

use super::group::ROUNDING;
use super::{Award, Earned, Results, Score, Total};
use crate::engine::verdict::Verdict;
use crate::support::text;

/// Runs the package's own grader with these flags on these grades, and returns its answer.
pub type RunGrader<'a> = dyn FnMut(&[String], &[Grade]) -> Result<Grade> + 'a;

pub struct Grading {
    pub top: GradedGroup,
    pub objective: Objective,
    /// The package's own grader, if any group uses it.
    pub custom_grader: Option<PathBuf>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Objective {
    /// Only the graders' verdict counts.
    PassFail,
    Max,
    Min,
}

pub enum Graded {
    Case { name: PathBuf, accept_score: f64, reject_score: f64 },
    Group(GradedGroup),
}

pub struct GradedGroup {
    /// Its path below `data/`.
    pub name: PathBuf,
    pub members: Vec<Graded>,
    pub grader: Grader,
    /// Whether the members after the first rejected one are left out.
    pub stops_at_failure: bool,
    /// The least and the most that it may score.
    pub range: [f64; 2],
}

impl GradedGroup {
    /// Whether its grader is never told of the group `inner`, as under `ignore_sample`.
    pub(super) fn ignores(&self, inner: &Self) -> bool {
        matches!(&self.grader, Grader::Default(grader) if grader.ignores_sample)
            && inner.name == Path::new("sample")
    }
}

pub enum Grader {
    Default(DefaultGrader),
    /// The package's own program, which is given these flags.
    Custom(Vec<String>),
}

impl Grading {
    pub(super) fn total(&self, results: &Results, run_grader: &mut RunGrader) -> Result<Total> {
        let mut walk = Walk { results, run_grader, groups: Vec::new() };
        // The contest's judge does not grade a solution that does not compile.
        let grade = if results.values().any(|result| result.verdict == Verdict::CompileError) {
            Some(Grade { verdict: Verdict::CompileError, score: 0.0 })
        } else {
            walk.group(&self.top)?
        };
        let Some(grade) = grade else { return Ok(Total::default()) };
        let is_accepted = grade.verdict == Verdict::Accepted;
        let [least, most] = self.top.range;
        let total = match self.objective {
            Objective::PassFail => Total::of(Score::share_passed(results)),
            Objective::Max => {
                let out_of = most.is_finite().then_some(most);
                Total::of(Score { points: points(grade), out_of })
            }
            // A score of 0 would put a rejected solution ahead of all others.
            Objective::Min => Total {
                score: is_accepted.then_some(Score { points: grade.score, out_of: None }),
                is_best: is_accepted && grade.score <= least + ROUNDING,
                ..Total::default()
            },
        };
        Ok(Total { verdict: Some(grade.verdict), groups: walk.groups, ..total })
    }
}

/// The score of a rejected group is passed to the grader above it, but it is never shown.
fn points(grade: Grade) -> f64 {
    if grade.verdict == Verdict::Accepted {
        grade.score
    } else {
        0.0
    }
}

/// The grading of one solution.
struct Walk<'a, 'b> {
    results: &'a Results<'a>,
    run_grader: &'a mut RunGrader<'b>,
    /// The points of the groups that have been graded so far.
    groups: Vec<(PathBuf, f64)>,
}

impl Walk<'_, '_> {
    /// Returns `None` for a group with no judged case. The grader above it never hears of it.
    fn group(&mut self, group: &GradedGroup) -> Result<Option<Grade>> {
        let grades = self.members(group)?;
        if grades.is_empty() {
            return Ok(None);
        }
        let shown = || text::path(&Path::new("data").join(&group.name));
        let grade = match &group.grader {
            Grader::Default(grader) => grader.grade(&grades),
            Grader::Custom(flags) => (self.run_grader)(flags, &grades)
                .with_context(|| format!("the grader failed on {}", shown()))?,
        };
        let ([least, most], score) = (group.range, grade.score);
        let is_in_range = (least - ROUNDING..=most + ROUNDING).contains(&score);
        ensure!(
            is_in_range || grade.verdict != Verdict::Accepted,
            "{} scores {score}, outside its range of {least} to {most}",
            shown()
        );
        self.groups.push((group.name.clone(), points(grade)));
        Ok(Some(grade))
    }

    /// The grades that the group's grader is given.
    fn members(&mut self, group: &GradedGroup) -> Result<Vec<Grade>> {
        let mut grades = Vec::new();
        for member in &group.members {
            let grade = match member {
                Graded::Group(inner) if group.ignores(inner) => None,
                Graded::Group(inner) => self.group(inner)?,
                Graded::Case { name, accept_score, reject_score } => {
                    let result = self.results.get(name.as_path());
                    result.map(|result| case_grade(result, *accept_score, *reject_score))
                }
            };
            let Some(grade) = grade else { continue };
            grades.push(grade);
            if grade.verdict != Verdict::Accepted && group.stops_at_failure {
                break;
            }
        }
        Ok(grades)
    }
}

/// To a grader, a partly right case is an accepted one with a lower score.
fn case_grade(result: &Earned, accept_score: f64, reject_score: f64) -> Grade {
    if !result.earns() {
        return Grade { verdict: result.verdict, score: reject_score };
    }
    let score = match result.award {
        Some(Award::Points(points)) => points,
        Some(Award::Partial(share)) => accept_score * share,
        _ => accept_score,
    };
    Grade { verdict: Verdict::Accepted, score }
}

/// The verdict and the score of a case or a group.
#[derive(Clone, Copy)]
pub struct Grade {
    pub verdict: Verdict,
    pub score: f64,
}

/// The default grader of Kattis's legacy format, which makes one grade of a group's grades.
#[derive(Default)]
pub struct DefaultGrader {
    pub ignores_sample: bool,
    accepts_if_any_accepted: bool,
    verdict: VerdictMode,
    score: ScoreMode,
}

#[derive(Default)]
enum VerdictMode {
    #[default]
    WorstError,
    FirstError,
    AlwaysAccept,
}

#[derive(Default)]
enum ScoreMode {
    #[default]
    Sum,
    Average,
    Min,
    Max,
}

const WORST_FIRST: [Verdict; 5] = [
    Verdict::RuntimeError,
    Verdict::MemoryLimit,
    Verdict::TimeLimit,
    Verdict::OutputLimit,
    Verdict::WrongAnswer,
];

impl DefaultGrader {
    /// Follows one of `grader_flags`, and returns false if there is no such flag. Of two flags that
    /// disagree, the later one counts.
    pub fn set_flag(&mut self, flag: &str) -> bool {
        match flag {
            "worst_error" | "no_errors" => self.verdict = VerdictMode::WorstError,
            "first_error" => self.verdict = VerdictMode::FirstError,
            "always_accept" => self.verdict = VerdictMode::AlwaysAccept,
            "accept_if_any_accepted" => self.accepts_if_any_accepted = true,
            "ignore_sample" => self.ignores_sample = true,
            "sum" => self.score = ScoreMode::Sum,
            "avg" => self.score = ScoreMode::Average,
            "min" => self.score = ScoreMode::Min,
            "max" => self.score = ScoreMode::Max,
            _ => return false,
        }
        true
    }

    /// Whether one rejected member is enough to reject the group.
    pub(super) fn rejects_on_any_failure(&self) -> bool {
        !self.accepts_if_any_accepted && !matches!(self.verdict, VerdictMode::AlwaysAccept)
    }

    /// There must be at least one grade.
    pub(super) fn grade(&self, grades: &[Grade]) -> Grade {
        let scores = grades.iter().map(|grade| grade.score);
        let score = match self.score {
            ScoreMode::Sum => scores.sum(),
            ScoreMode::Average => scores.sum::<f64>() / grades.len() as f64,
            ScoreMode::Min => scores.fold(f64::INFINITY, f64::min),
            ScoreMode::Max => scores.fold(f64::NEG_INFINITY, f64::max),
        };
        let verdicts: Vec<_> = grades.iter().map(|grade| grade.verdict).collect();
        Grade { verdict: self.error(&verdicts).unwrap_or(Verdict::Accepted), score }
    }

    /// The verdict with which the group is rejected, if it is.
    fn error(&self, verdicts: &[Verdict]) -> Option<Verdict> {
        if self.accepts_if_any_accepted && verdicts.contains(&Verdict::Accepted) {
            return None;
        }
        match self.verdict {
            VerdictMode::WorstError => WORST_FIRST.into_iter().find(|it| verdicts.contains(it)),
            VerdictMode::FirstError => verdicts.iter().copied().find(|it| *it != Verdict::Accepted),
            VerdictMode::AlwaysAccept => None,
        }
    }
}
