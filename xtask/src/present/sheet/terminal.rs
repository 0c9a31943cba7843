//! The marks of a problem or a contest, for the terminal.

use anstyle::Style;
use unicode_width::UnicodeWidthStr;

use super::marks::{passed_over_line, why_not_marked, Cell, Column, Sheet, Standings};
use crate::engine::batch::CaseResult;
use crate::engine::hand_ins::PassedOver;
use crate::engine::score::Row;
use crate::engine::verdict::Verdict;
use crate::present::console::{Console, BAD, FAINT, GOOD};
use crate::present::doubt::name;
use crate::present::explain;
use crate::present::explain::code;
use crate::support::text;
use crate::support::text::counted;

const GAP: &str = "  ";

/// The table, and then what there is to say of its rows.
pub fn sheet_for_terminal(sheet: &Sheet, console: &Console) -> String {
    let is_sound = |row: &Row| row.breach.is_none() && row.doubt.is_none();
    let style = if sheet.rows.iter().all(is_sound) { GOOD } else { BAD };
    let mut remarks = sheet.remarks.clone();
    remarks.push(
        console
            .paint(style.bold(), format!("{}: {}", text::visible(&sheet.problem), sheet.tally())),
    );
    let of_rows = sheet.rows.iter().map(|row| row.passed_over.iter().collect());
    let passed_over = passed_over(of_rows.collect(), &sheet.passed_over);
    paragraphs([table_of_sheet(sheet, console), failures(sheet, console), passed_over, remarks])
}

/// The table, then each failure, and then what was not marked.
pub fn standings_for_terminal(
    standings: &Standings,
    sheets: &[Sheet],
    console: &Console,
) -> String {
    let mut remarks = Vec::new();
    for sheet in sheets {
        let problem = text::visible(&sheet.problem);
        remarks.extend(sheet.remarks.iter().map(|remark| format!("{problem}: {remark}")));
    }
    let authors = &standings.class.authors;
    let marked = sheets.iter().flat_map(|sheet| &sheet.rows).filter(|row| row.doubt.is_none());
    remarks.push(format!(
        "{} marked, of {} on {}",
        counted(marked.count(), "solution"),
        counted(authors.len(), "author"),
        counted(standings.problems.len(), "problem")
    ));
    let of_authors = authors.iter().map(|author| standings.passed_over(author, sheets));
    paragraphs([
        table_of_standings(standings, sheets, console),
        sheets.iter().flat_map(|sheet| failures(sheet, console)).collect(),
        passed_over(of_authors.collect(), &standings.class.passed_over),
        remarks,
    ])
}

fn paragraphs(parts: [Vec<String>; 4]) -> String {
    let parts = parts.iter().filter(|lines| !lines.is_empty());
    parts.map(|lines| lines.join("\n")).collect::<Vec<_>>().join("\n\n")
}

/// Lays out `rows` in columns. Names stand to the left, and numbers to the right. Gives each line
/// with the width of the whole table.
fn lay_out(
    rows: &[Vec<(String, Style)>],
    holds_numbers: impl Fn(usize) -> bool,
    console: &Console,
) -> (Vec<String>, usize) {
    let (mut lines, mut total) = (vec![String::new(); rows.len()], 0);
    for column in 0..rows[0].len() {
        let width = rows.iter().map(|row| row[column].0.width()).max().unwrap_or(0);
        total += width + GAP.len();
        for (line, row) in lines.iter_mut().zip(rows) {
            let (text, style) = &row[column];
            let (cell, room) = (console.paint(*style, text), " ".repeat(width - text.width()));
            *line += &if holds_numbers(column) { room + &cell } else { cell + &room };
            *line += GAP;
        }
    }
    (lines, total)
}

fn table_of_sheet(sheet: &Sheet, console: &Console) -> Vec<String> {
    let columns = Column::all_of(sheet);
    let mut rows = vec![Vec::from_iter(columns.iter().map(|it| (it.title().to_owned(), FAINT)))];
    for row in &sheet.rows {
        let style = |column| match column {
            Column::Verdict if row.verdict() == Verdict::Accepted => GOOD.bold(),
            Column::Verdict => BAD.bold(),
            Column::Expected if row.breach.is_some() => BAD.bold(),
            _ => Style::new(),
        };
        rows.push(columns.iter().map(|&it| (it.cell(sheet, row), style(it))).collect());
    }
    let (mut lines, width) = lay_out(&rows, |column| columns[column].holds_numbers(), console);

    if width + sheet.cases.len() <= console.width() {
        lines[0] += &console.paint(FAINT, "cases");
        for (line, row) in
            lines[1..].iter_mut().zip(&sheet.rows).filter(|(_, row)| row.source.is_some())
        {
            line.extend(row.results.iter().map(|result| letter(result, console)));
        }
    }
    lines.iter().map(|line| line.trim_end().into()).collect()
}

fn letter(result: &CaseResult, console: &Console) -> String {
    if result.passed() {
        console.paint(GOOD, '.')
    } else if !result.was_run() {
        console.paint(FAINT, '-')
    } else {
        console.paint(BAD, &result.verdict.code()[..1])
    }
}

fn table_of_standings(standings: &Standings, sheets: &[Sheet], console: &Console) -> Vec<String> {
    let titles = ["author"]
        .into_iter()
        .chain(standings.problems.iter().map(String::as_str))
        .chain(["total"]);
    let mut rows = vec![Vec::from_iter(titles.map(|title| (text::visible(title), FAINT)))];
    for author in &standings.class.authors {
        let cells = standings.cells(author, sheets);
        let mut row = vec![(text::visible(&author.name), Style::new())];
        for cell in &cells {
            let style = match cell {
                Cell::Row { row, .. } if row.is_flawless() => GOOD,
                Cell::NoSolution => FAINT,
                _ => BAD,
            };
            row.push((cell.text(), style));
        }
        row.push((
            Cell::total(&cells).map_or("-".into(), |it| it.to_string()),
            Style::new().bold(),
        ));
        rows.push(row);
    }
    let (lines, _) = lay_out(&rows, |column| column > 0, console);
    lines.iter().map(|line| line.trim_end().into()).collect()
}

/// What went wrong in each row in which anything did.
fn failures(sheet: &Sheet, console: &Console) -> Vec<String> {
    let mut lines = Vec::new();
    for (row, rerun) in sheet.rows.iter().zip(&sheet.reruns).filter(|(row, _)| !row.is_flawless()) {
        let mut headline = format!("{} {}", code(row.verdict(), console), name(&row.name));
        if let Some(why) = why_not_marked(row).filter(|_| row.verdict() == Verdict::JudgeError) {
            headline += &format!(" is not marked{}: {why}", sheet.on_problem(row));
        } else if let Some(first) = row.first_failure() {
            if let Some(case) = sheet.first_failing_case(row) {
                headline += &format!(" on {}", text::path(&case.name));
            }
            headline += &format!(": {}", explain::reason(&row.results[first]));
        }
        lines.push(headline);
        if let Some((expected, breach)) = &row.breach {
            let expected = text::visible(expected);
            lines.push(console.paint(BAD, format_args!("    expected {expected}, but {breach}")));
        }
        lines.extend(rerun.iter().map(|command| format!("    {command}")));
    }
    lines
}

/// A line for each hand-in, and then for each of the `loose` files. If those would push the table
/// off the screen, they share one line.
fn passed_over<'a>(mut groups: Vec<Vec<&'a PassedOver>>, loose: &'a [PassedOver]) -> Vec<String> {
    const MOST_LINES: usize = 12;
    if loose.len() <= MOST_LINES {
        groups.extend(loose.iter().map(|file| vec![file]));
    } else {
        groups.push(loose.iter().collect());
    }
    let lines = groups.iter().filter_map(|files| passed_over_line(files));
    lines.map(|line| format!("passed over {line}")).collect()
}
