//! What the marks say of the cases and the solutions, beyond the table.

use super::gather::Entrant;
use crate::evaluate::Verdict;
use crate::present::sheet::Row;
use crate::problem::Case;
use crate::text;

pub fn findings(entrants: &[Entrant], rows: &[Row], cases: &[Case]) -> Vec<String> {
    let mut lines = Vec::new();
    let in_parts = entrants.iter().zip(rows).filter(|(entrant, _)| entrant.source.files.len() > 1);
    for (entrant, row) in in_parts {
        let names = entrant.source.files.iter().filter_map(|file| file.file_name());
        let names = text::some_of(names.map(|name| text::visible(name.as_encoded_bytes())));
        lines.push(format!("{} is one program, made of {names}", row.label()));
    }

    // Among others that have one, this is most likely a slip in a folder's name.
    let without_rule = rows.iter().filter(|row| row.expected.is_none()).map(Row::label);
    let without_rule = text::some_of(without_rule);
    if !without_rule.is_empty() && rows.iter().any(|row| row.expected.is_some()) {
        lines.push(format!("no verdict is expected of {without_rule}"));
    }

    let is_cleaned = |&case: &usize| rows.iter().any(|row| row.marks[case].is_cleaned);
    let cleaned = (0..cases.len()).filter(is_cleaned).map(|case| text::path(&cases[case].name));
    let cleaned = text::some_of(cleaned);
    if !cleaned.is_empty() {
        lines.push(format!(
            "a solution that failed on CRLF, a byte order mark or no final newline was judged on \
             the clean form of {cleaned}"
        ));
    }

    lines.extend(
        entrants.iter().zip(rows).filter_map(|(entrant, row)| weakness(entrant, row, cases)),
    );
    lines
}

/// A line on a wrong solution that the cases do not catch, or only just.
fn weakness(entrant: &Entrant, row: &Row, cases: &[Case]) -> Option<String> {
    let is_judged = !matches!(row.verdict(), Verdict::JudgeError | Verdict::CompileError);
    if !is_judged || !entrant.rules.iter().any(|rule| rule.must_fail()) {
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
