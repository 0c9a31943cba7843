//! The changed lines with their context, until the screen is full.

use super::align::{align, Row};
use super::cut::Side;
use super::line;
use super::window::{Window, CONTEXT};
use crate::engine::problem::rules::Rules;
use crate::present::console::{Console, FAINT};
use crate::support::text::counted;

/// The most screen lines that a diff takes.
const HEIGHT: usize = 24;

pub fn hunks(old: &Window, new: &Window, rules: Rules, console: &Console) -> Vec<String> {
    let rows = align(&old.lines, &new.lines, rules);
    let is_change = |row: &Row| !matches!(row, Row::Same(_));
    let mut report = Vec::new();
    let mut last_shown = None;
    let mut hidden = 0;
    for (index, row) in rows.iter().enumerate() {
        let near = &rows[index.saturating_sub(CONTEXT)..rows.len().min(index + CONTEXT + 1)];
        if report.len() >= HEIGHT {
            hidden += usize::from(is_change(row));
        } else if near.iter().any(is_change) {
            if last_shown.is_some_and(|last| last + 1 < index) {
                report.push(console.paint(FAINT, "..."));
            }
            report.extend(draw(*row, old, new, rules, console));
            last_shown = Some(index);
        }
    }
    if hidden > 0 {
        report.push(format!("... {} hidden", counted(hidden, "more differing line")));
    }
    let (expected, output) = (old.beyond, new.beyond);
    if expected > 0 || output > 0 {
        report.push(format!("... further lines hidden: {expected} expected, {output} of output"));
    }
    report
}

fn draw(row: Row, old: &Window, new: &Window, rules: Rules, console: &Console) -> Vec<String> {
    let last_number = old.first.max(new.first) + old.lines.len().max(new.lines.len());
    let digits = last_number.to_string().len();
    let gutter = |window: &Window, at| format!("{:>digits$}", window.first + at);
    let (side, window, at) = match row {
        Row::Same(at) => (Side::Both, new, at),
        Row::Missing(at) => (Side::Expected, old, at),
        Row::Extra(at) => (Side::Output, new, at),
        Row::Changed(a, b) => {
            let lines = [old.lines[a], new.lines[b]];
            return line::pair([gutter(old, a), gutter(new, b)], lines, rules, console);
        }
    };
    vec![line::alone(side, &gutter(window, at), window.lines[at], new.offset, console)]
}
