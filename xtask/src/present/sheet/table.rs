//! A sheet for the terminal.

use std::collections::BTreeMap;

use unicode_width::UnicodeWidthStr;

use super::column::Column;
use super::row::{Mark, PassedOver, Row, Sheet};
use crate::engine::evaluate::Verdict;
use crate::present::console::{Console, BAD, FAINT, GOOD};
use crate::present::explain::code;
use crate::support::text;

pub(super) const GAP: &str = "  ";

/// The table, and then what there is to say of its rows. A mark for each case is left out where it
/// does not fit in `width` columns.
pub fn terminal(sheet: &Sheet, width: usize, console: &Console) -> String {
    let mut remarks = sheet.findings.clone();
    remarks.push(summary(sheet, console));
    let mut parts = vec![
        table(sheet, width, console),
        sheet.rows.iter().flat_map(|row| failure(sheet, row, console)).collect(),
        passed_over(&sheet.passed_over),
        remarks,
    ];
    parts.retain(|lines| !lines.is_empty());
    let paragraphs: Vec<_> = parts.iter().map(|lines| lines.join("\n")).collect();
    paragraphs.join("\n\n")
}

fn table(sheet: &Sheet, width: usize, console: &Console) -> Vec<String> {
    let slots: Vec<_> =
        Column::all_of(sheet).into_iter().map(|column| Slot::fit(column, sheet)).collect();
    let taken: usize = slots.iter().map(|slot| slot.width + GAP.len()).sum();
    let has_marks = taken + sheet.cases.len() <= width;

    let mut head: Vec<_> = slots.iter().map(|slot| slot.pad(slot.column.title())).collect();
    if has_marks {
        head.push("cases".into());
    }
    let mut lines = vec![console.paint(FAINT, head.join(GAP).trim_end())];
    for row in &sheet.rows {
        let mut cells: Vec<_> = slots.iter().map(|slot| slot.draw(sheet, row, console)).collect();
        if has_marks {
            cells.push(row.marks.iter().map(|mark| letter(mark, console)).collect());
        }
        lines.push(cells.join(GAP).trim_end().into());
    }
    lines
}

/// A column, as wide as its title and its cells need.
struct Slot {
    column: Column,
    width: usize,
}

impl Slot {
    fn fit(column: Column, sheet: &Sheet) -> Self {
        let mut width = column.title().width();
        for row in &sheet.rows {
            width = width.max(column.cell(sheet, row).width());
        }
        Self { column, width }
    }

    fn pad(&self, cell: &str) -> String {
        let room = " ".repeat(self.width - cell.width());
        if self.column.holds_numbers() {
            format!("{room}{cell}")
        } else {
            format!("{cell}{room}")
        }
    }

    fn draw(&self, sheet: &Sheet, row: &Row, console: &Console) -> String {
        let cell = self.pad(&self.column.cell(sheet, row));
        let style = match self.column {
            Column::Verdict if row.verdict() == Verdict::Accepted => GOOD,
            Column::Verdict => BAD,
            Column::Expected if row.breach.is_some() => BAD,
            _ => return cell,
        };
        console.paint(style.bold(), cell)
    }
}

fn letter(mark: &Mark, console: &Console) -> String {
    if mark.passed() {
        console.paint(GOOD, '.')
    } else if !mark.was_run() {
        console.paint(FAINT, '-')
    } else {
        console.paint(BAD, &mark.verdict.code()[..1])
    }
}

/// What went wrong in `row`, if anything did.
pub(super) fn failure(sheet: &Sheet, row: &Row, console: &Console) -> Vec<String> {
    if row.is_flawless() {
        return Vec::new();
    }
    let mut headline = format!("{} {}", code(row.verdict(), console), row.label());
    if let Some(case) = sheet.first_failing_case(row) {
        headline += &format!(" on {}", text::path(&case.name));
    }
    if let Some(case) = row.first_failure() {
        headline += &format!(": {}", row.marks[case].summary);
    }
    let mut lines = vec![headline];
    if let (Some(expected), Some(breach)) = (&row.expected, &row.breach) {
        let expected = text::visible(expected);
        lines.push(console.paint(BAD, format_args!("    expected {expected}, but {breach}")));
    }
    if let Some(rerun) = &row.rerun {
        lines.push(format!("    {rerun}"));
    }
    lines
}

/// A line for each file or, where those would push the table off the screen, for each reason.
pub(super) fn passed_over(files: &[PassedOver]) -> Vec<String> {
    const MOST_LINES: usize = 12;
    if files.len() <= MOST_LINES {
        return files.iter().map(|file| format!("passed over {file}")).collect();
    }
    let mut by_reason = BTreeMap::<&str, Vec<&str>>::new();
    for PassedOver { name, why } in files {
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
    let line = format!("{}: {}", text::visible(&sheet.problem), sheet.tally());
    console.paint(style.bold(), line)
}
