//! A short text for a solution's author. It names no other solution, and no file of this machine.

use super::row::{Row, Sheet};
use crate::engine::evaluate::Verdict;
use crate::present::explain;
use crate::support::text;

const NOT_MARKED: &str =
    "It could not be marked. That is a fault of the judging, and not of the solution.";

pub fn feedback(sheet: &Sheet, row: &Row) -> String {
    let title = format!("Feedback on {}, for {}", row.label(), text::visible(&sheet.problem));
    let mut lines = vec![title, String::new()];
    if row.is_assessed {
        lines.extend(results(sheet, row));
        lines.extend(smallest_failure(sheet, row));
    } else {
        lines.push(NOT_MARKED.into());
    }
    lines.join("\n") + "\n"
}

fn results(sheet: &Sheet, row: &Row) -> Vec<String> {
    let verdict = row.verdict();
    let mut lines = vec![
        format!("Verdict: {} ({})", verdict.in_words(), verdict.code()),
        format!("Cases passed: {} of {}", row.passed(), row.marks.len()),
    ];
    let out_of = row
        .score
        .and_then(|score| score.out_of)
        .map(|most| format!(" of {most}"))
        .unwrap_or_default();
    let not_run = row.marks.iter().filter(|mark| !mark.was_run()).count();
    if not_run > 0 {
        lines.push(format!("Cases not run, as they could not change the result: {not_run}"));
    }
    lines.extend(row.points().map(|points| format!("Score: {points}{out_of}")));
    let failed = text::some_of(row.failures().map(|case| text::path(&sheet.cases[case].name)));
    if row.passed() > 0 && !failed.is_empty() {
        lines.push(format!("Cases failed: {failed}"));
    }
    lines
}

fn smallest_failure(sheet: &Sheet, row: &Row) -> Vec<String> {
    let Some(smallest) = row.smallest_failure(&sheet.cases) else { return Vec::new() };
    let (case, mark) = (&sheet.cases[smallest], &row.marks[smallest]);
    let mut lines = vec![String::new()];
    if row.verdict() != Verdict::CompileError {
        let name = text::path(&case.name);
        lines
            .push(format!("The smallest case that fails is {name} ({}).", mark.verdict.in_words()));
        lines.push(String::new());
        lines.extend(explain::input(&case.input));
    }
    lines.extend_from_slice(&mark.details);
    lines
}
