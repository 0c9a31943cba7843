//! A diff that fits on a screen and points at the fault, however large the output is.
//!
//! This file cuts a window out of each text, and lays out the report. `line` pairs the windows'
//! lines and draws each pair, and `hint` names the setting that would forgive the difference.

mod hint;
mod line;

use memchr::{memchr_iter, memrchr, memrchr_iter};

use self::hint::{hint, miss, near_miss};
use self::line::{align, Row, Side};
use crate::engine::evaluate::compare::{is_space, token_at};
use crate::engine::problem::settings::{Compare, Rules};
use crate::present::console::{Console, FAINT};
use crate::support::text;
use crate::support::text::{counted, excerpt};

/// Two prepared texts, and the offset in each of their first difference under `rules`.
#[derive(Clone, Copy)]
pub struct Difference<'a> {
    pub expected: &'a [u8],
    pub actual: &'a [u8],
    pub at: [usize; 2],
    pub rules: Rules,
}

impl Difference<'_> {
    /// The lines of the report.
    pub fn diff(self, console: &Console) -> Vec<String> {
        let Self { expected, actual, at, rules } = self;
        let [old, new] = [Window::around(expected, at[0]), Window::around(actual, at[1])];
        let place = self.place((new.line, new.column));
        let mut report = vec![format!("first difference at {place} (- expected, + output)")];

        let focus = [&old, &new].map(Window::focus);
        let offsets = [old.offset, new.offset];
        // If the two texts break their lines in different places, a diff of lines shows only that.
        let is_reflowed = || {
            rules.compare == Compare::Tokens
                && rules.first_difference(focus[0], focus[1]).is_some_and(|at| at != offsets)
        };
        // Blank lines that do not count have moved the lines of one text against the other's.
        let is_shifted = rules.compare == Compare::Lines
            && old.line != new.line
            && at[0] < expected.len()
            && at[1] < actual.len();
        // With a tolerance, a diff of lines would mark numbers that are close enough.
        if rules.tolerance.is_some() || is_shifted || is_reflowed() {
            let digits = old.line.max(new.line).to_string().len();
            let gutters = [old.line, new.line].map(|line| format!("{line:>digits$}"));
            report.extend(line::tokens_at(gutters, focus, offsets, console));
        } else {
            report.extend(hunks(&old, &new, rules, console));
        }
        report.extend(rules.tolerance.and_then(|tolerance| miss(self.tokens(), tolerance)));
        report.extend(hint(expected, actual, rules));
        report
    }

    /// Says in one line what differs, and which flags would forgive it.
    pub fn summary(self) -> String {
        match near_miss(self.expected, self.actual, self.rules) {
            Some(hint) => format!("{}; {hint}", self.in_brief()),
            None => self.in_brief(),
        }
    }

    fn in_brief(mut self) -> String {
        // Where one text has ended, the comparison of lines has gone on to the other's next word.
        let texts = [self.expected, self.actual];
        if self.rules.compare == Compare::Lines && (0..2).any(|it| self.at[it] == texts[it].len()) {
            self.at = [0, 1].map(|it| texts[it][..self.at[it]].trim_ascii_end().len());
        }
        let tokens = self.tokens();
        let (line, column) = locate(self.actual, self.at[1]);
        let place = self.place((line, column));
        let is_short = tokens.iter().all(|token| (1..=30).contains(&token.len()));
        let (expected, actual) = ((self.expected, self.at[0]), (self.actual, self.at[1]));
        // Where line breaks do not count, only the end of a whole text matters.
        let unit = if self.rules.compare == Compare::Tokens {
            "the output".into()
        } else {
            format!("line {line}")
        };
        if let Some(word) = self.further_word(expected, actual) {
            return format!("{unit} ends early: expected '{}' next", excerpt(word));
        }
        if let Some(word) = self.further_word(actual, expected) {
            return format!("{unit} goes on too long, with '{}'", excerpt(word));
        }
        match tokens {
            _ if self.actual.is_empty() => "the output is empty".into(),
            [wanted, found] if is_short && wanted != found => {
                format!("{place}: expected '{}', found '{}'", excerpt(wanted), excerpt(found))
            }
            _ if self.at[1] == self.actual.len() => format!("the output ends early, at {place}"),
            _ if self.at[0] == self.expected.len() => {
                format!("the output goes on too long, at {place}")
            }
            _ => format!("first difference at {place}"),
        }
    }

    /// The next word in the `longer` text's line, if the `shorter` text's line ends at the difference
    /// after a whole word. Each text comes with the offset of the difference in it.
    fn further_word<'a>(
        self,
        longer: (&'a [u8], usize),
        shorter: (&[u8], usize),
    ) -> Option<&'a [u8]> {
        let (text, at) = longer;
        let is_between_words =
            at > 0 && (is_space(&text[at - 1]) || text.get(at).is_some_and(is_space));
        let (before, after) = shorter.0.split_at(shorter.1);
        let has_begun = before.last().is_some_and(|&byte| byte != b'\n');
        let has_ended = text::lines(after).next().is_none_or(|rest| rest.iter().all(is_space));
        let mut words = text::lines(&text[at..]).next()?.split(is_space);
        words.find(|word| !word.is_empty()).filter(|_| is_between_words && has_begun && has_ended)
    }

    fn tokens(&self) -> [&[u8]; 2] {
        [token_at(self.expected, self.at[0]), token_at(self.actual, self.at[1])]
    }

    /// If one text ends where the other has a further line, this names that line.
    fn place(self, (line, column): (usize, usize)) -> String {
        let ends_a_line = |text: &[u8], at: usize| text.get(at).is_none_or(|&byte| byte == b'\n');
        let [old, new] = self.at;
        if new > 0 && ends_a_line(self.expected, old) && ends_a_line(self.actual, new) {
            format!("line {}, column 1", line + 1)
        } else {
            format!("line {line}, column {column}")
        }
    }
}

/// This many unchanged lines are shown on each side of a change.
const CONTEXT: usize = 2;
/// At most this much is aligned, from the first difference on.
const MOST_LINES: usize = 2000;
const MOST_BYTES: usize = 200_000;

/// Some lines of a text, which start just above its first difference. A diff looks at no more than
/// these, so that a huge output takes little time.
struct Window<'a> {
    lines: Vec<&'a [u8]>,
    /// The line number of the first of these lines.
    first: usize,
    /// The line and the column of the difference.
    line: usize,
    column: usize,
    /// How many bytes of its line come before the difference.
    offset: usize,
    /// How many lines come after the window.
    beyond: usize,
}

impl<'a> Window<'a> {
    /// The line that holds the difference.
    fn focus(&self) -> &'a [u8] {
        self.lines.get(self.line - self.first).copied().unwrap_or_default()
    }

    fn around(text: &'a [u8], at: usize) -> Self {
        let (line, column) = locate(text, at);
        let mut starts = memrchr_iter(b'\n', &text[..at]).map(|end| end + 1).chain([0]);
        let own_start = starts.next().unwrap_or(0);
        let above: Vec<_> = starts.take(CONTEXT).collect();
        let rest = &text[above.last().copied().unwrap_or(own_start)..];
        let (mut lines, mut bytes) = (Vec::new(), 0);
        for line in text::lines(rest).take(MOST_LINES) {
            if bytes > MOST_BYTES && lines.len() > above.len() + CONTEXT {
                break;
            }
            bytes += line.len();
            lines.push(line);
        }
        let beyond = text::count_lines(rest) - lines.len();
        Self { lines, first: line - above.len(), line, column, offset: at - own_start, beyond }
    }
}

/// The line and the column of byte `at`, from 1.
fn locate(text: &[u8], at: usize) -> (usize, usize) {
    let line = 1 + memchr_iter(b'\n', &text[..at]).count();
    let start = memrchr(b'\n', &text[..at]).map_or(0, |end| end + 1);
    // `at` may fall inside a character, whose first bytes then count as one.
    let is_inside = text.get(at).is_some_and(|byte| byte & 0xC0 == 0x80);
    let before = &text[start..at];
    let characters = match std::str::from_utf8(before) {
        Ok(before) => before.chars().count(),
        Err(_) => String::from_utf8_lossy(before).chars().count(),
    };
    (line, (characters + usize::from(!is_inside)).max(1))
}

/// The most screen lines that a diff takes.
const HEIGHT: usize = 24;

/// Draws the changed lines with their context, until the screen is full.
fn hunks(old: &Window, new: &Window, rules: Rules, console: &Console) -> Vec<String> {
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

#[cfg(test)]
mod tests;
