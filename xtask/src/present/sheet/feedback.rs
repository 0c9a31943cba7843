//! A short text for a solution's author. It names no other solution, and no file of this machine.

use super::row::{Row, Sheet};
use crate::evaluate::Verdict;
use crate::files;
use crate::present::explain;
use crate::text;

pub fn feedback(sheet: &Sheet, row: &Row) -> String {
    let verdict = row.verdict();
    let mut lines = vec![
        format!("Feedback on {}, for {}", row.label(), text::visible(&sheet.problem)),
        String::new(),
    ];
    if row.score.is_none() {
        lines.push(
            "It could not be marked. That is a fault of the judging, and not of the solution."
                .into(),
        );
        return lines.join("\n") + "\n";
    }
    lines.push(format!("Verdict: {} ({})", verdict.in_words(), verdict.code()));
    lines.push(format!("Cases passed: {} of {}", row.passed(), row.marks.len()));
    let out_of = row
        .score
        .and_then(|score| score.out_of)
        .map_or(String::new(), |most| format!(" of {most}"));
    lines.extend(row.points().map(|points| format!("Score: {points}{out_of}")));
    let failed = text::some_of(row.failures().map(|case| text::path(&sheet.cases[case].name)));
    if row.passed() > 0 && !failed.is_empty() {
        lines.push(format!("Cases failed: {failed}"));
    }
    if let Some(smallest) =
        row.failures().min_by_key(|&case| files::length(&sheet.cases[case].input))
    {
        let (case, mark) = (&sheet.cases[smallest], &row.marks[smallest]);
        lines.push(String::new());
        if verdict != Verdict::CompileError {
            let name = text::path(&case.name);
            lines.extend([
                format!("The smallest case that fails is {name} ({}).", mark.verdict.in_words()),
                String::new(),
            ]);
            lines.extend(explain::input(&case.input));
        }
        lines.extend(mark.details.iter().cloned());
    }
    lines.join("\n") + "\n"
}
