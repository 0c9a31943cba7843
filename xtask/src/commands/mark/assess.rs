//! Turns a solution's marks into its score, and checks them against what is expected of it.

use anyhow::{Context, Result};

use super::gather::Entrant;
use super::grader::CustomGrader;
use crate::engine::evaluate::Verdict;
use crate::engine::problem::{
    Case, CaseResult, Class, Grade, Performance, Results, Scoring, Total, STRESS,
};
use crate::present::sheet::{Mark, Row};

pub struct Assessor<'a> {
    pub cases: &'a [Case],
    /// This is false if one of the problem's cases cannot be judged.
    pub has_all_cases: bool,
    /// This is true if a score would need the cases that `--fail-fast` leaves out.
    pub lacks_share: bool,
    pub scoring: &'a Scoring,
    /// The program that `scoring` asks for, if it asks for one.
    pub grader: Option<CustomGrader>,
    /// The remarks on the rows so far, which go below the table.
    pub findings: Vec<String>,
}

impl Assessor<'_> {
    /// Adds to `faults` if the entrant could not be judged or scored. Then nobody can say what it
    /// scores, or whether it is as expected.
    pub fn row(&mut self, entrant: &Entrant, marks: Vec<Mark>, faults: &mut Vec<String>) -> Row {
        let mut row = Row::new(entrant.name.clone(), marks);
        row.parts = entrant.parts.clone();
        row.expected = entrant.rules.first().map(|rule| rule.name.clone());
        if let Some(unjudged) = row.marks.iter().find(|mark| mark.verdict == Verdict::JudgeError) {
            faults.push(format!("{}: {}", row.label(), unjudged.summary));
            return row;
        }
        let mut total = match self.total(&row) {
            Ok(total) => total,
            Err(error) => {
                faults.push(format!("{} could not be scored: {error:#}", row.label()));
                return row;
            }
        };
        let is_share_unknown = self.lacks_share && !row.marks.iter().all(Mark::was_run);
        total.score = total.score.filter(|_| self.has_all_cases && !is_share_unknown);
        // The table shows no share at all then, rather than the shares of a few solutions.
        row.score = total.score.filter(|_| !self.lacks_share);
        let needs_score = entrant.rules.iter().any(|rule| rule.is_partial || rule.score.is_some());
        row.is_assessed = self.has_all_cases && !(is_share_unknown && needs_score);

        let mut cases = Vec::new();
        for (case, mark) in self.cases.iter().zip(&row.marks).filter(|(_, mark)| mark.was_run()) {
            cases.push((case.name.as_path(), class(mark.verdict)));
        }
        let performance = Performance { cases: &cases, total: &total };
        row.breach = entrant.rules.iter().find_map(|rule| rule.breach(&performance));
        self.findings.extend(surprise(entrant, &row, &total));
        row
    }

    fn total(&mut self, row: &Row) -> Result<Total> {
        let mut results = Results::new();
        for (case, mark) in self.cases.iter().zip(&row.marks) {
            if mark.was_run() && !case.is_in(STRESS) {
                let result = CaseResult { class: class(mark.verdict), award: mark.award };
                results.insert(&case.name, result);
            }
        }
        let mut run_grader = |flags: &[String], grades: &[Grade]| {
            self.grader.as_mut().context("the grader was not built")?.grade(flags, grades)
        };
        self.scoring.total(&results, &mut run_grader)
    }
}

/// A line on a solution whose grade is not what its row suggests.
fn surprise(entrant: &Entrant, row: &Row, total: &Total) -> Option<String> {
    let (name, graded) = (row.label(), total.verdict?);
    let must_pass = entrant.rules.iter().any(|it| it.demands(Class::Accepted) && !it.is_partial);
    if graded != Class::Accepted {
        let differs = graded != class(row.verdict());
        return differs.then(|| format!("the package's grading gives {name} {}", graded.code()));
    }
    if !must_pass {
        return None;
    }
    if row.first_failure().is_some() {
        return Some(format!("{name} fails a case, but the package's grading accepts it"));
    }
    let lacks_points = total.score?.out_of.is_some() && !total.is_best;
    lacks_points.then(|| format!("{name} is accepted without the full score"))
}

pub fn class(verdict: Verdict) -> Class {
    match verdict {
        Verdict::Accepted => Class::Accepted,
        Verdict::WrongAnswer | Verdict::PartlyRight => Class::Wrong,
        Verdict::TimeLimit => Class::TooSlow,
        Verdict::MemoryLimit => Class::OutOfMemory,
        Verdict::OutputLimit => Class::TooMuchOutput,
        Verdict::CompileError => Class::DoesNotCompile,
        _ => Class::Crash,
    }
}
