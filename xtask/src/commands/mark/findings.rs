//! Writes the remarks below the table of marks, such as that only one case catches a wrong
//! solution.

use std::collections::BTreeMap;
use std::path::Path;

use super::gather::Entrant;
use crate::engine::evaluate::Verdict;
use crate::engine::problem::Case;
use crate::present::sheet::{Mark, Row};
use crate::support::text;

pub fn findings(entrants: &[Entrant], rows: &[Row], cases: &[Case]) -> Vec<String> {
    let mut lines: Vec<_> = rows.iter().filter_map(parts).collect();
    lines.extend(interpreters(entrants));
    lines.extend(without_rule(rows));
    lines.extend(cleaned_inputs(rows, cases));
    for (entrant, row) in entrants.iter().zip(rows) {
        lines.extend(weakness(entrant, row, cases));
    }
    lines
}

/// A line on a solution that has several files.
fn parts(row: &Row) -> Option<String> {
    if row.parts.len() < 2 {
        return None;
    }
    // The folders are shown too, so that a file from a classmate's folder stands out.
    let holds_all = |folder: &&Path| row.parts.iter().all(|file| file.starts_with(folder));
    let top = row.parts.first()?.ancestors().find(holds_all)?;
    let names = row.parts.iter().filter_map(|file| file.strip_prefix(top).ok());
    let names = text::some_of(names.map(|name| text::visible(text::slashed(name))));
    Some(format!("{} is one program, made of {names}", row.label()))
}

/// A line on each interpreter that was picked where a package has a choice, as of PyPy.
fn interpreters(entrants: &[Entrant]) -> Vec<String> {
    let mut users = BTreeMap::<_, Vec<_>>::new();
    for entrant in entrants {
        if let Some(interpreter) = &entrant.source.interpreter {
            users.entry(interpreter).or_default().push(text::path(&entrant.name));
        }
    }
    let line = |(interpreter, names)| format!("{} ran with {interpreter}", text::some_of(names));
    users.into_iter().map(line).collect()
}

/// If only some solutions have a rule, the others are most likely in a misspelt folder.
fn without_rule(rows: &[Row]) -> Option<String> {
    let names: Vec<_> = rows.iter().filter(|row| row.expected.is_none()).map(Row::label).collect();
    if names.is_empty() || names.len() == rows.len() {
        return None;
    }
    Some(format!("no verdict is expected of {}", text::some_of(names)))
}

fn cleaned_inputs(rows: &[Row], cases: &[Case]) -> Option<String> {
    let mut names = Vec::new();
    for (index, case) in cases.iter().enumerate() {
        if rows.iter().any(|row| row.marks[index].is_cleaned) {
            names.push(text::path(&case.name));
        }
    }
    if names.is_empty() {
        return None;
    }
    Some(format!(
        "a solution that failed on CRLF, a byte order mark or no final newline was judged on the \
         clean form of {}",
        text::some_of(names)
    ))
}

/// A line on a wrong solution that the cases do not catch, or only just.
fn weakness(entrant: &Entrant, row: &Row, cases: &[Case]) -> Option<String> {
    let is_judged = !matches!(row.verdict(), Verdict::JudgeError | Verdict::CompileError);
    // A case that was not run might have caught it too.
    if !is_judged
        || !row.marks.iter().all(Mark::was_run)
        || !entrant.rules.iter().any(|rule| rule.must_fail())
    {
        return None;
    }
    match row.failures().collect::<Vec<_>>()[..] {
        [] if row.breach.is_some() => Some(format!("weak data: {} passes every case", row.label())),
        [only] if cases.len() > 1 => Some(format!(
            "weak data: only {} catches {}",
            text::path(&cases[only].name),
            row.label()
        )),
        _ => None,
    }
}
