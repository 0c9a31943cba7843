//! A short text for a solution's author. It names no other solution, and no file of this machine.

use super::marks::{Cell, Sheet, Standings};
use crate::engine::hand_ins::Author;
use crate::engine::score::Row;
use crate::engine::verdict::Verdict;
use crate::present::doubt::{for_its_author, name, why_passed_over};
use crate::present::explain;
use crate::support::text;

pub fn feedback(sheet: &Sheet, row: &Row) -> String {
    let title = format!("Feedback on {}, for {}", name(&row.name), text::visible(&sheet.problem));
    let mut lines = vec![title, String::new()];
    if let Some(doubt) = &row.doubt {
        lines.push(format!("It could not be marked: {}.", for_its_author(doubt)));
    } else {
        lines.extend(results(sheet, row));
        lines.extend(smallest_failure(sheet, row));
    }
    lines.join("\n") + "\n"
}

/// One text for an author in a contest, on all the problems.
pub fn feedback_for_author(standings: &Standings, author: &Author, sheets: &[Sheet]) -> String {
    let cells = standings.cells(author, sheets);
    let mut text = format!("Feedback for {}\n\n", text::visible(&author.name));
    for (problem, cell) in standings.problems.iter().zip(&cells) {
        text += &format!("{}: {}\n", text::visible(problem), cell.text());
    }
    if let Some(total) = Cell::total(&cells) {
        text += &format!("Total: {total}\n");
    }
    let passed_over = standings.passed_over(author, sheets);
    if !passed_over.is_empty() {
        text += "\nThese files were not marked:\n";
    }
    for file in passed_over {
        text += &format!("  {}: {}\n", name(&file.name), why_passed_over(&file.why));
    }
    for cell in &cells {
        if let Cell::Row { row, sheet, .. } = cell {
            text += &format!("\n\n{}", feedback(&sheets[*sheet], row));
        }
    }
    text
}

fn results(sheet: &Sheet, row: &Row) -> Vec<String> {
    let verdict = row.verdict();
    let mut lines = vec![
        format!("Verdict: {} ({})", verdict.in_words(), verdict.code()),
        format!("Cases passed: {} of {}", row.passed(), row.results.len()),
    ];
    let out_of = row
        .score
        .and_then(|score| score.out_of)
        .map(|most| format!(" of {most}"))
        .unwrap_or_default();
    let not_run = row.results.iter().filter(|result| !result.was_run()).count();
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
    let (case, result) = (&sheet.cases[smallest], &row.results[smallest]);
    let mut lines = vec![String::new()];
    if row.verdict() != Verdict::CompileError {
        let name = text::path(&case.name);
        lines.push(format!(
            "The smallest case that fails is {name} ({}).",
            result.verdict.in_words()
        ));
        lines.push(String::new());
        lines.extend(explain::input(&case.input));
    }
    lines.extend_from_slice(&result.account.details);
    lines
}
