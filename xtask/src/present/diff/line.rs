//! Draws the lines of a diff: cut to the screen's width, with nothing invisible left in them.

use std::ops::Range;

use anstyle::Style;
use similar::DiffTag;
use unicode_width::UnicodeWidthStr;

use super::align::{edits, in_place};
use crate::compare::{Compare, Rules};
use crate::console::{Console, BAD, GOOD};
use crate::text::glyphs;

const WIDTH: usize = 100;
/// How much of a long line is shown before the difference.
const LEAD: usize = 30;

#[derive(Clone, Copy)]
pub enum Side {
    Expected,
    Output,
    Both,
}

/// A line with no partner, cut so that byte `at` shows.
pub fn alone(side: Side, gutter: &str, line: &[u8], at: usize, console: &Console) -> String {
    Cut::around(line, at.min(line.len())).draw(side, gutter, console).0
}

/// An expected line and the output in its place, with the characters that differ marked.
pub fn pair(
    gutters: [String; 2],
    lines: [&[u8]; 2],
    rules: Rules,
    console: &Console,
) -> Vec<String> {
    let at = rules.first_difference(lines[0], lines[1]).unwrap_or_default();
    let by_token = rules.compare == Compare::Tokens;
    let mut cuts = [0, 1].map(|side| Cut::around(lines[side], at[side]));
    let units = cuts.each_ref().map(|cut| cut.units(by_token));
    let [old, new] = [0, 1].map(|side| {
        let texts = units[side].iter().map(|unit| cuts[side].glyphs[unit.clone()].concat());
        Vec::from_iter(
            texts.map(|text| if rules.ignore_case { text.to_ascii_lowercase() } else { text }),
        )
    });
    // Rows of equal length are a grid's, in which nothing shifts.
    let is_grid = !by_token && lines[0].len() == lines[1].len();
    let ops = if is_grid { in_place(&old, &new) } else { edits(&old, &new) };
    for op in ops.iter().filter(|op| op.tag() != DiffTag::Equal) {
        for (side, changed) in [op.old_range(), op.new_range()].into_iter().enumerate() {
            units[side][changed].iter().for_each(|unit| cuts[side].marks[unit.clone()].fill(true));
        }
    }
    draw_pair(cuts, gutters, console)
}

/// Two lines in which only the tokens `at` are marked.
pub fn tokens_at(
    gutters: [String; 2],
    lines: [&[u8]; 2],
    at: [usize; 2],
    console: &Console,
) -> Vec<String> {
    let cuts = [0, 1].map(|side| {
        let mut cut = Cut::around(lines[side], at[side]);
        let index = glyphs(&lines[side][cut.hidden[0]..at[side]]).count();
        let mut tokens = cut.units(true).into_iter();
        if let Some(token) = tokens.find(|token| (token.start..=token.end).contains(&index)) {
            cut.marks[token].fill(true);
        }
        cut
    });
    draw_pair(cuts, gutters, console)
}

fn draw_pair([old, new]: [Cut; 2], gutters: [String; 2], console: &Console) -> Vec<String> {
    let (old, old_carets) = old.draw(Side::Expected, &gutters[0], console);
    let (new, new_carets) = new.draw(Side::Output, &gutters[1], console);
    let old_carets = old_carets.filter(|carets| Some(carets) != new_carets.as_ref());
    [Some(old), old_carets, Some(new), new_carets].into_iter().flatten().collect()
}

/// The part of a line that is shown.
struct Cut {
    glyphs: Vec<String>,
    marks: Vec<bool>,
    /// The bytes left out before it and after it.
    hidden: [usize; 2],
}

impl Cut {
    fn around(line: &[u8], at: usize) -> Self {
        let with_lead = |lead| {
            let start = (at.saturating_sub(lead)..at).find(|&at| line[at] & 0xC0 != 0x80);
            Self::from(line, start.unwrap_or(at))
        };
        let shows_it = |cut: &Self| at < line.len() - cut.hidden[1] || cut.hidden[1] == 0;
        (Some(Self::from(line, 0)).filter(shows_it))
            .or_else(|| Some(with_lead(LEAD)).filter(shows_it))
            // Escapes are wide, so with many of them the difference needs a shorter lead to show.
            .unwrap_or_else(|| with_lead(LEAD / 4))
    }

    fn from(line: &[u8], start: usize) -> Self {
        let solid = line.iter().rposition(|&byte| byte != b' ').map_or(0, |last| last + 1);
        let (mut shown, mut end, mut width) = (Vec::new(), start, 0);
        for (glyph, bytes) in glyphs(&line[start..line.len().min(start + 4 * WIDTH)]) {
            width += glyph.width().max(1);
            if width > WIDTH {
                break;
            }
            shown.push(if end >= solid { "·".into() } else { glyph });
            end += bytes;
        }
        Self { marks: vec![false; shown.len()], glyphs: shown, hidden: [start, line.len() - end] }
    }

    /// What is compared, as ranges of glyphs: each one, or each token.
    fn units(&self, by_token: bool) -> Vec<Range<usize>> {
        let is_space = |at: &usize| [" ", "·", r"\t"].contains(&self.glyphs[*at].as_str());
        let mut units: Vec<Range<usize>> = Vec::new();
        for at in (0..self.glyphs.len()).filter(|at| !by_token || !is_space(at)) {
            match units.last_mut() {
                Some(token) if by_token && token.end == at => token.end += 1,
                _ => units.push(at..at + 1),
            }
        }
        units
    }

    /// The line and, where there is no colour to mark with, the carets below it.
    fn draw(&self, side: Side, gutter: &str, console: &Console) -> (String, Option<String>) {
        let (sign, style) = match side {
            Side::Expected => ('-', GOOD),
            Side::Output => ('+', BAD),
            Side::Both => (' ', Style::new()),
        };
        let head = format!("{sign} {gutter} | {}", if self.hidden[0] > 0 { "..." } else { "" });
        let (mut text, mut carets) = (console.paint(style, &head), " ".repeat(head.len()));
        let marked: Vec<_> = self.glyphs.iter().zip(&self.marks).collect();
        for run in marked.chunk_by(|a, b| a.1 == b.1) {
            let (part, is_marked) =
                (run.iter().map(|(glyph, _)| glyph.as_str()).collect::<String>(), *run[0].1);
            carets += &if is_marked { "^" } else { " " }.repeat(part.width());
            text += &console.paint(if is_marked { style.bold().invert() } else { style }, part);
        }
        if self.hidden[1] > 0 {
            text += &format!("... ({} more bytes)", self.hidden[1]);
        }
        let carets = Some(carets.trim_end().to_owned())
            .filter(|carets| !carets.is_empty() && !console.has_colour);
        (text.trim_end().into(), carets)
    }
}
