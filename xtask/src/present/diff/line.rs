//! Draws the lines of a diff. Each is cut to the width of the screen, has nothing invisible left in
//! it, and has what differs marked.

use std::borrow::Cow;
use std::ops::Range;
use std::time::{Duration, Instant};

use anstyle::Style;
use similar::algorithms::{myers, Capture, Compact, Replace};
use similar::{DiffOp, DiffTag};
use unicode_width::UnicodeWidthStr;

use crate::engine::problem::settings::{Compare, Rules};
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

/// A line, a token or a character, in the form in which it is compared.
pub type Key<'a> = Cow<'a, [u8]>;

/// A row of a diff, by the indices of its lines: in the expected text, the output, or both.
#[derive(Clone, Copy)]
pub enum Row {
    /// The line is in both. This is its index in the output.
    Same(usize),
    Changed(usize, usize),
    Missing(usize),
    Extra(usize),
}

/// Decides which expected line goes with which line of output.
pub fn align(old: &[&[u8]], new: &[&[u8]], rules: Rules) -> Vec<Row> {
    let (old_indices, old_keys) = keys(old, rules);
    let (new_indices, new_keys) = keys(new, rules);
    let mut rows = Vec::new();
    for (tag, old, new) in edits(&old_keys, &new_keys).iter().map(DiffOp::as_tag_tuple) {
        let (old, new) = (&old_indices[old], &new_indices[new]);
        if tag == DiffTag::Equal {
            rows.extend(new.iter().map(|&at| Row::Same(at)));
        } else {
            let paired = old.len().min(new.len());
            rows.extend(old.iter().zip(new).map(|(&a, &b)| Row::Changed(a, b)));
            rows.extend(old[paired..].iter().map(|&at| Row::Missing(at)));
            rows.extend(new[paired..].iter().map(|&at| Row::Extra(at)));
        }
    }
    rows
}

/// Returns the index and the key of each line that counts. A blank line may not count.
fn keys<'a>(lines: &[&'a [u8]], rules: Rules) -> (Vec<usize>, Vec<Key<'a>>) {
    let all = lines.iter().map(|line| rules.key(line)).enumerate();
    all.filter(|(_, key)| rules.compare != Compare::Lines || !key.is_empty()).unzip()
}

/// The edits from `old` to `new`.
///
/// In a grid, a wrong cell often makes a row look like its neighbour, and the shortest script then
/// moves things about. So items stay in their places unless that takes clearly more changes.
pub fn edits(old: &[Key], new: &[Key]) -> Vec<DiffOp> {
    let shortest = shortest_edits(old, new);
    let changes = shortest.iter().filter(|op| op.tag() != DiffTag::Equal);
    let cost: usize = changes.map(|op| op.old_range().len() + op.new_range().len()).sum();
    let moved = old.len().abs_diff(new.len());
    let misfits = old.iter().zip(new).filter(|(a, b)| a != b).count();
    let most_in_place = if moved == 0 { 2 * cost } else { cost };
    if misfits + moved > most_in_place {
        return shortest;
    }
    in_place(old, new)
}

/// This is `similar::capture_diff_slices_deadline` for one algorithm. That function would have
/// every other algorithm compiled too, as part of the first `cargo xtask judge`.
fn shortest_edits(old: &[Key], new: &[Key]) -> Vec<DiffOp> {
    let deadline = Some(Instant::now() + Duration::from_millis(200));
    let mut hook = Compact::new(Replace::new(Capture::new()), old, new);
    let Ok(()) = myers::diff_deadline(&mut hook, old, 0..old.len(), new, 0..new.len(), deadline);
    hook.into_inner().into_inner().into_ops()
}

/// The edits that compare each item with the one at its own index.
pub fn in_place(old: &[Key], new: &[Key]) -> Vec<DiffOp> {
    let mut edits = Vec::new();
    for at in 0..old.len().max(new.len()) {
        let (old_index, new_index) = (at.min(old.len()), at.min(new.len()));
        if old.get(at) == new.get(at) {
            edits.push(DiffOp::Equal { old_index, new_index, len: 1 });
        } else {
            let (old_len, new_len) = (usize::from(at < old.len()), usize::from(at < new.len()));
            edits.push(DiffOp::Replace { old_index, old_len, new_index, new_len });
        }
    }
    edits
}
