//! Draws the lines of a diff. Each is cut to the width of the screen, has nothing invisible left in
//! it, and has what differs marked.

use std::ops::Range;

use anstyle::Style;
use similar::DiffTag;
use unicode_width::UnicodeWidthStr;

use super::align::{edits, in_place, Key};
use crate::engine::problem::rules::{Compare, Rules};
use crate::present::console::{Console, BAD, GOOD};
use crate::support::text::glyphs;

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

const WIDTH: usize = 100;
/// How much of a long line is shown before the difference.
const LEAD: usize = 30;
/// This stands for a space at the end of a line.
const TRAILING_SPACE: &str = "·";

#[derive(Clone, Copy)]
pub enum Side {
    Expected,
    Output,
    Both,
}

/// The part of a line that is shown.
struct Cut {
    glyphs: Vec<String>,
    /// There is one of these for each glyph.
    marks: Vec<bool>,
    /// How many bytes are left out before it.
    before: usize,
    /// How many bytes are left out after it.
    after: usize,
}

struct Drawn {
    text: String,
    /// The line of carets that goes below it, if there is no colour to mark with.
    carets: Option<String>,
}

impl Cut {
    /// Cuts out a part that shows byte `at`. It starts where the line does, if that is near enough.
    fn around(line: &[u8], at: usize) -> Self {
        for start in [0, back_from(line, at, LEAD)] {
            let cut = Self::starting_at(line, start);
            if cut.after == 0 || at < line.len() - cut.after {
                return cut;
            }
        }
        // Escapes are wide, so with many of them the difference needs a shorter lead to show.
        Self::starting_at(line, back_from(line, at, LEAD / 4))
    }

    /// Cuts as `around` does, and marks the token that holds or ends at byte `at`.
    fn with_token_marked(line: &[u8], at: usize) -> Self {
        let mut cut = Self::around(line, at);
        let index = glyphs(&line[cut.before..at]).count();
        let mut tokens = cut.units(true).into_iter();
        if let Some(token) = tokens.find(|token| (token.start..=token.end).contains(&index)) {
            cut.mark(&[token]);
        }
        cut
    }

    fn starting_at(line: &[u8], start: usize) -> Self {
        let solid_end = line.iter().rposition(|&byte| byte != b' ').map_or(0, |last| last + 1);
        let mut shown = Vec::new();
        let mut end = start;
        let mut width = 0;
        // No character has more than four bytes.
        for (glyph, bytes) in glyphs(&line[start..line.len().min(start + 4 * WIDTH)]) {
            width += glyph.width().max(1);
            if width > WIDTH {
                break;
            }
            shown.push(if end >= solid_end { TRAILING_SPACE.into() } else { glyph });
            end += bytes;
        }
        let marks = vec![false; shown.len()];
        Self { glyphs: shown, marks, before: start, after: line.len() - end }
    }

    /// The ranges of glyphs that are compared as wholes. Each is one glyph, or one token.
    fn units(&self, by_token: bool) -> Vec<Range<usize>> {
        let mut units: Vec<Range<usize>> = Vec::new();
        for (at, glyph) in self.glyphs.iter().enumerate() {
            if by_token && [" ", TRAILING_SPACE, r"\t"].contains(&glyph.as_str()) {
                continue;
            }
            match units.last_mut() {
                Some(token) if by_token && token.end == at => token.end += 1,
                _ => units.push(at..at + 1),
            }
        }
        units
    }

    /// The text of each of `units`, as it is compared.
    fn texts(&self, units: &[Range<usize>], ignore_case: bool) -> Vec<Key<'static>> {
        let mut texts = Vec::new();
        for unit in units {
            let text = self.glyphs[unit.clone()].concat().into_bytes();
            texts.push(if ignore_case { text.to_ascii_lowercase() } else { text }.into());
        }
        texts
    }

    fn mark(&mut self, units: &[Range<usize>]) {
        for unit in units {
            self.marks[unit.clone()].fill(true);
        }
    }

    fn draw(&self, side: Side, gutter: &str, console: &Console) -> Drawn {
        let (sign, style) = match side {
            Side::Expected => ('-', GOOD),
            Side::Output => ('+', BAD),
            Side::Both => (' ', Style::new()),
        };
        let head = format!("{sign} {gutter} | {}", if self.before > 0 { "..." } else { "" });
        let mut text = console.paint(style, &head);
        let mut carets = " ".repeat(head.len());
        let mut start = 0;
        for run in self.marks.chunk_by(|a, b| a == b) {
            let part = self.glyphs[start..start + run.len()].concat();
            start += run.len();
            let (style, below) = if run[0] { (style.bold().invert(), "^") } else { (style, " ") };
            carets += &below.repeat(part.width());
            text += &console.paint(style, part);
        }
        if self.after > 0 {
            text += &format!("... ({} more bytes)", self.after);
        }
        let carets = carets.trim_end();
        let needs_carets = !carets.is_empty() && !console.has_colour;
        Drawn { text: text.trim_end().into(), carets: needs_carets.then(|| carets.into()) }
    }
}

/// Finds the start of the first character that is at most `lead` bytes before `at`.
fn back_from(line: &[u8], at: usize, lead: usize) -> usize {
    let starts_a_character = |&index: &usize| line[index] & 0xC0 != 0x80;
    (at.saturating_sub(lead)..at).find(starts_a_character).unwrap_or(at)
}
