//! Draws the lines of a diff, with what differs in them marked.

use similar::DiffTag;

use super::align::{edits, in_place};
use super::cut::{Cut, Side};
use crate::engine::problem::rules::{Compare, Rules};
use crate::present::console::Console;

/// A line with no partner, cut so that byte `at` shows.
pub fn alone(side: Side, gutter: &str, line: &[u8], at: usize, console: &Console) -> String {
    Cut::around(line, at.min(line.len())).draw(side, gutter, console).text
}

/// An expected line and the output in its place, with the characters that differ marked.
pub fn pair(
    gutters: [String; 2],
    lines: [&[u8]; 2],
    rules: Rules,
    console: &Console,
) -> Vec<String> {
    let at = rules.first_difference(lines[0], lines[1]).unwrap_or_default();
    let by_token = matches!(rules.compare, Compare::Lines | Compare::Tokens);
    let (mut old, mut new) = (Cut::around(lines[0], at[0]), Cut::around(lines[1], at[1]));
    let (old_units, new_units) = (old.units(by_token), new.units(by_token));
    let old_texts = old.texts(&old_units, rules.ignore_case);
    let new_texts = new.texts(&new_units, rules.ignore_case);
    // Lines of equal length are likely rows of a grid, so their cells are compared in place.
    let is_grid = !by_token && lines[0].len() == lines[1].len();
    let ops =
        if is_grid { in_place(&old_texts, &new_texts) } else { edits(&old_texts, &new_texts) };
    for op in ops.iter().filter(|op| op.tag() != DiffTag::Equal) {
        old.mark(&old_units[op.old_range()]);
        new.mark(&new_units[op.new_range()]);
    }
    draw_pair(&old, &new, gutters, console)
}

/// Two lines in which only the tokens `at` are marked.
pub fn tokens_at(
    gutters: [String; 2],
    lines: [&[u8]; 2],
    at: [usize; 2],
    console: &Console,
) -> Vec<String> {
    let old = Cut::with_token_marked(lines[0], at[0]);
    let new = Cut::with_token_marked(lines[1], at[1]);
    draw_pair(&old, &new, gutters, console)
}

fn draw_pair(old: &Cut, new: &Cut, gutters: [String; 2], console: &Console) -> Vec<String> {
    let old = old.draw(Side::Expected, &gutters[0], console);
    let new = new.draw(Side::Output, &gutters[1], console);
    let mut lines = vec![old.text];
    // Where the carets are the same, one line of them serves both.
    if old.carets != new.carets {
        lines.extend(old.carets);
    }
    lines.push(new.text);
    lines.extend(new.carets);
    lines
}
