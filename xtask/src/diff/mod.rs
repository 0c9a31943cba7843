//! A diff that fits on a screen and points at the fault, however large the output is.

mod align;
mod line;

use self::align::{align, Row};
use self::line::Side;
use crate::compare::Compare;
use crate::console::{Console, FAINT};
use crate::text::counted;

const CONTEXT: usize = 2;
/// The most screen lines that a diff takes.
const HEIGHT: usize = 24;
/// The most lines that are aligned, from the first difference on.
const WINDOW: usize = 2000;

/// The report's lines for two normalised texts, or `None` if they match.
pub fn diff(
    expected: &[u8],
    actual: &[u8],
    compare: Compare,
    console: &Console,
) -> Option<Vec<String>> {
    let at = compare.first_difference(expected, actual)?;
    let [old, new] = [Window::around(expected, at[0]), Window::around(actual, at[1])];
    // Where one text just ends, the difference is the line that the other goes on with.
    let ends_a_line = |text: &[u8], at: usize| text.get(at).is_none_or(|&byte| byte == b'\n');
    let is_missing_line = at[1] > 0 && ends_a_line(expected, at[0]) && ends_a_line(actual, at[1]);
    let (line, column) = if is_missing_line { (new.line + 1, 1) } else { (new.line, new.column) };
    let mut report =
        vec![format!("first difference at line {line}, column {column} (- expected, + output)")];

    let focus = [&old, &new].map(Window::focus);
    let offsets = [old.offset, new.offset];
    let is_reflowed = compare == Compare::Tokens
        && compare.first_difference(focus[0], focus[1]).is_some_and(|at| at != offsets);
    if is_reflowed {
        // The lines break in other places, so lining them up would show only that.
        let digits = old.line.max(new.line).to_string().len();
        let gutters = [old.line, new.line].map(|line| format!("{line:>digits$}"));
        report.extend(line::tokens_at(gutters, focus, offsets, console));
    } else {
        report.extend(hunks(&old, &new, compare, console));
    }
    let solid = |text| <[u8]>::iter(text).filter(|byte| !crate::compare::is_space(byte));
    if actual.is_empty() {
        report.push("the output is empty".into());
    } else if compare == Compare::Exact
        && Compare::Tokens.first_difference(expected, actual).is_none()
    {
        report.push("only white space differs; --compare tokens would accept this".into());
    } else if solid(expected).eq(solid(actual)) {
        report.push(
            "only white space differs, but within words, so --compare tokens refuses it too".into(),
        );
    }
    Some(report)
}

/// The changed lines with their context, until the screen is full.
fn hunks(old: &Window, new: &Window, compare: Compare, console: &Console) -> Vec<String> {
    let mut report = Vec::new();
    let rows = align(&old.lines, &new.lines, compare);
    let is_change = |row: &Row| !matches!(row, Row::Same(_));
    let digits =
        (old.first.max(new.first) + old.lines.len().max(new.lines.len())).to_string().len();
    let gutter = |window: &Window, index| format!("{:>digits$}", window.first + index);
    let (mut shown, mut hidden) = (None, 0);
    for (index, row) in rows.iter().enumerate() {
        if report.len() >= HEIGHT {
            hidden += usize::from(is_change(row));
        } else if rows[index.saturating_sub(CONTEXT)..rows.len().min(index + CONTEXT + 1)]
            .iter()
            .any(is_change)
        {
            if shown.replace(index).is_some_and(|last| last + 1 < index) {
                report.push(console.paint(FAINT, "..."));
            }
            let alone = |side, window: &Window, at: usize| {
                line::alone(side, &gutter(window, at), window.lines[at], new.offset, console)
            };
            match *row {
                Row::Same(at) => report.push(alone(Side::Both, new, at)),
                Row::Missing(at) => report.push(alone(Side::Expected, old, at)),
                Row::Extra(at) => report.push(alone(Side::Output, new, at)),
                Row::Changed(a, b) => {
                    let gutters = [gutter(old, a), gutter(new, b)];
                    report.extend(line::pair(
                        gutters,
                        [old.lines[a], new.lines[b]],
                        compare,
                        console,
                    ));
                }
            }
        }
    }
    if hidden > 0 {
        report.push(format!("... {} hidden", counted(hidden, "more differing line")));
    }
    if old.beyond + new.beyond > 0 {
        report.push(format!(
            "... further lines hidden: {} expected, {} of output",
            old.beyond, new.beyond
        ));
    }
    report
}

/// The lines of a text from just above an offset.
struct Window<'a> {
    lines: Vec<&'a [u8]>,
    /// The number of the first of them.
    first: usize,
    /// The offset's own place.
    line: usize,
    column: usize,
    /// In bytes, from the start of its line.
    offset: usize,
    /// How many lines come after the window.
    beyond: usize,
}

impl<'a> Window<'a> {
    /// The line that holds the offset.
    fn focus(&self) -> &'a [u8] {
        self.lines.get(self.line - self.first).copied().unwrap_or_default()
    }

    fn around(text: &'a [u8], at: usize) -> Self {
        let is_end = |&byte: &u8| byte == b'\n';
        let line = 1 + text[..at].iter().filter(|byte| is_end(byte)).count();
        let above: Vec<_> = text[..at].rsplit(is_end).take(CONTEXT + 1).collect();
        let start = at + 1 - above.iter().map(|line| line.len() + 1).sum::<usize>();
        // Each character has one byte that is not a continuation, and `at` may fall inside one.
        let starts = |bytes: &[u8]| bytes.iter().filter(|&&byte| byte & 0xC0 != 0x80).count();
        let column = (starts(above[0]) + starts(&[*text.get(at).unwrap_or(&0)])).max(1);
        let mut rest = text[start..].split(is_end).filter(|_| !text.is_empty());
        let lines = rest.by_ref().take(WINDOW).collect();
        Self {
            lines,
            first: line + 1 - above.len(),
            line,
            column,
            offset: above[0].len(),
            beyond: rest.count(),
        }
    }
}

#[cfg(test)]
mod tests;
