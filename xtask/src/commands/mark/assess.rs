//! From a solution's marks to its score, and to whether they are as expected.

use anyhow::Result;

use super::gather::Entrant;
use crate::engine::evaluate::Verdict;
use crate::engine::problem::{Case, Class, Passed, Rule, Score, Scoring, STRESS};
use crate::present::sheet::{Mark, Row};

pub struct Assessor<'a> {
    pub cases: &'a [Case],
    /// Unless `cases` are all that the problem has, nobody gets a score.
    pub are_all: bool,
    pub scoring: &'a Scoring,
}

impl Assessor<'_> {
    /// Adds to `faults` if the entrant could not be judged or scored.
    pub fn row(&self, entrant: &Entrant, marks: Vec<Mark>, faults: &mut Vec<String>) -> Row {
        let mut row = Row::new(entrant.name.clone(), marks);
        row.expected = entrant.rules.first().map(|rule| rule.name.clone());
        // Then nobody can say what it scores, or whether it is as expected.
        if let Some(unjudged) = row.marks.iter().find(|mark| mark.verdict == Verdict::JudgeError) {
            faults.push(format!("{}: {}", row.label(), unjudged.summary));
            return row;
        }
        match self.score(&row.marks) {
            Ok(score) if self.are_all => row.score = Some(score),
            Ok(_) => {}
            Err(error) => faults.push(format!("{} could not be scored: {error:#}", row.label())),
        }
        row.breach = entrant.rules.iter().find_map(|rule| self.breach(&row, rule));
        row
    }

    fn score(&self, marks: &[Mark]) -> Result<Score> {
        let mut passed = Passed::new();
        let mut total = 0;
        for (case, mark) in self.cases.iter().zip(marks) {
            if case.is_in(STRESS) {
                continue;
            }
            total += 1;
            if mark.passed() {
                passed.insert(&case.name, mark.award);
            }
        }
        self.scoring.score(&passed, total)
    }

    /// How `row` breaks `rule`, if it does.
    fn breach(&self, row: &Row, rule: &Rule) -> Option<String> {
        if row.verdict() == Verdict::CompileError {
            return Some("it does not compile".into());
        }
        let mut verdicts = Vec::new();
        for (case, mark) in self.cases.iter().zip(&row.marks) {
            verdicts.push((case.name.as_path(), class(mark.verdict, rule), mark.verdict.code()));
        }
        rule.breach(&verdicts, row.score)
    }
}

fn class(verdict: Verdict, rule: &Rule) -> Class {
    match verdict {
        Verdict::Accepted => Class::Accepted,
        Verdict::WrongAnswer => Class::Wrong,
        Verdict::TimeLimit => Class::TooSlow,
        // The format gives too much output no verdict of its own, and judges differ.
        Verdict::OutputLimit if !rule.permitted.contains(&Class::Crash) => Class::Wrong,
        _ => Class::Crash,
    }
}
