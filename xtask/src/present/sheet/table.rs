//! A sheet for the terminal.

use std::collections::BTreeMap;

use unicode_width::UnicodeWidthStr;

use super::row::{Mark, Row, Sheet};
use crate::console::{Console, BAD, FAINT, GOOD};
use crate::evaluate::Verdict;
use crate::present::explain::code;
use crate::text;

/// The columns that hold numbers.
const RIGHT_ALIGNED: [&str; 4] = ["passed", "score", "slowest", "memory"];
const GAP: &str = "  ";

/// The table, and then what there is to say of its rows. A mark for each case is left out where it
/// does not fit in `width` columns.
pub fn terminal(sheet: &Sheet, width: usize, console: &Console) -> String {
    let mut parts = vec![table(sheet, width, console)];
    parts.push(sheet.rows.iter().flat_map(|row| failure(sheet, row, console)).collect());
    parts.push(passed_over(&sheet.passed_over));
    parts.push([sheet.findings.clone(), vec![summary(sheet, console)]].concat());
    let parts: Vec<_> =
        parts.iter().filter(|part| !part.is_empty()).map(|part| part.join("\n")).collect();
    parts.join("\n\n")
}

fn table(sheet: &Sheet, width: usize, console: &Console) -> Vec<String> {
    let titles = sheet.titles();
    let rows: Vec<_> = sheet.rows.iter().map(|row| sheet.cells(row)).collect();
    let widest = |column: usize| {
        rows.iter().map(|cells| cells[column].width()).fold(titles[column].len(), usize::max)
    };
    let widths: Vec<_> = (0..titles.len()).map(widest).collect();
    let pad = |column: usize, cell: &str| {
        let room = " ".repeat(widths[column] - cell.width());
        if RIGHT_ALIGNED.contains(&titles[column]) {
            room + cell
        } else {
            format!("{cell}{room}")
        }
    };
    let has_marks =
        widths.iter().map(|width| width + GAP.len()).sum::<usize>() + sheet.cases.len() <= width;

    let mut head: Vec<_> =
        titles.iter().enumerate().map(|(column, title)| pad(column, title)).collect();
    head.extend(has_marks.then(|| "cases".into()));
    let mut lines = vec![console.paint(FAINT, head.join(GAP).trim_end())];
    for (row, cells) in sheet.rows.iter().zip(&rows) {
        let paint = |(column, cell): (usize, &String)| match titles[column] {
            "verdict" => console.paint(
                if row.verdict() == Verdict::Accepted { GOOD } else { BAD }.bold(),
                pad(column, cell),
            ),
            "expected" if row.breach.is_some() => console.paint(BAD.bold(), pad(column, cell)),
            _ => pad(column, cell),
        };
        let mut line: Vec<_> = cells.iter().enumerate().map(paint).collect();
        line.extend(
            has_marks.then(|| row.marks.iter().map(|mark| letter(mark, console)).collect()),
        );
        lines.push(line.join(GAP).trim_end().into());
    }
    lines
}

fn letter(mark: &Mark, console: &Console) -> String {
    match mark.passed() {
        true => console.paint(GOOD, '.'),
        false => console.paint(BAD, &mark.verdict.code()[..1]),
    }
}

fn failure(sheet: &Sheet, row: &Row, console: &Console) -> Vec<String> {
    let mut lines = Vec::new();
    if let Some(case) = row.first_failure() {
        let place = sheet
            .first_failing_case(row)
            .map_or(String::new(), |case| format!(" on {}", text::path(&case.name)));
        lines.push(format!(
            "{} {}{place}: {}",
            code(row.verdict(), console),
            row.label(),
            row.marks[case].summary
        ));
    } else if row.breach.is_some() {
        lines.push(format!("{} {}", code(row.verdict(), console), row.label()));
    }
    if let Some((expected, breach)) = row.expected.as_ref().zip(row.breach.as_ref()) {
        lines.push(
            console
                .paint(BAD, format_args!("    expected {}, but {breach}", text::visible(expected))),
        );
    }
    lines.extend(row.rerun.iter().map(|rerun| format!("    {rerun}")));
    lines
}

/// A line for each file or, where those would push the table off the screen, for each reason.
fn passed_over(files: &[(String, String)]) -> Vec<String> {
    const MOST_LINES: usize = 12;
    if files.len() <= MOST_LINES {
        return files.iter().map(|(name, why)| format!("passed over {name}: {why}")).collect();
    }
    let mut by_reason = BTreeMap::<&str, Vec<&str>>::new();
    for (name, why) in files {
        by_reason.entry(why).or_default().push(name);
    }
    by_reason
        .iter()
        .map(|(why, names)| format!("passed over ({why}): {}", names.join(", ")))
        .collect()
}

fn summary(sheet: &Sheet, console: &Console) -> String {
    let is_sound = |row: &Row| row.breach.is_none() && row.verdict() != Verdict::JudgeError;
    let style = if sheet.rows.iter().all(is_sound) { GOOD } else { BAD };
    console
        .paint(style.bold(), format_args!("{}: {}", text::visible(&sheet.problem), sheet.tally()))
}
