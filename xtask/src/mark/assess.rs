//! From a solution's marks to its score, and to whether they are as expected.

use anyhow::Result;

use crate::evaluate::Verdict;
use crate::present::sheet::{Mark, Row};
use crate::problem::{Case, Class, Passed, Rule, Score, Scoring, STRESS};

/// `None` if a case could not be judged.
pub fn score(marks: &[Mark], cases: &[Case], scoring: &Scoring) -> Result<Option<Score>> {
    if marks.iter().any(|mark| mark.verdict == Verdict::JudgeError) {
        return Ok(None);
    }
    let scored = || cases.iter().zip(marks).filter(|(case, _)| !case.is_in(STRESS));
    let passed: Passed = scored()
        .filter(|(_, mark)| mark.passed())
        .map(|(case, mark)| (case.name.as_path(), mark.award))
        .collect();
    scoring.score(&passed, scored().count()).map(Some)
}

/// How `row` breaks one of its `rules`, if it does. Of a row that was not judged, nobody can say.
pub fn breach(row: &Row, rules: &[&Rule], cases: &[Case]) -> Option<String> {
    match row.verdict() {
        Verdict::JudgeError => return None,
        Verdict::CompileError => return rules.first().map(|_| "it does not compile".into()),
        _ => {}
    }
    rules.iter().find_map(|rule| {
        let class = |mark: &Mark| match mark.verdict {
            Verdict::Accepted => Class::Accepted,
            Verdict::WrongAnswer => Class::Wrong,
            Verdict::TimeLimit => Class::TooSlow,
            // The format gives too much output no verdict of its own, and judges differ.
            Verdict::OutputLimit if !rule.permitted.contains(&Class::Crash) => Class::Wrong,
            _ => Class::Crash,
        };
        let classes: Vec<_> = cases
            .iter()
            .zip(&row.marks)
            .map(|(case, mark)| (case.name.as_path(), class(mark), mark.verdict.code()))
            .collect();
        rule.breach(&classes, row.score)
    })
}
