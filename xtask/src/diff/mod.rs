//! A diff that fits on a screen and points at the fault, however large the output is.

mod align;
mod hunks;
mod line;
mod window;

use self::hunks::hunks;
use self::window::Window;
use crate::compare::{is_space, Compare};
use crate::console::Console;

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
    report.extend(hint(expected, actual, compare).map(String::from));
    Some(report)
}

/// Names a difference that is hard to see.
fn hint(expected: &[u8], actual: &[u8], compare: Compare) -> Option<&'static str> {
    let solid = |text| <[u8]>::iter(text).filter(|byte| !is_space(byte));
    if actual.is_empty() {
        Some("the output is empty")
    } else if !solid(expected).eq(solid(actual)) {
        None
    } else if compare == Compare::Exact
        && Compare::Tokens.first_difference(expected, actual).is_none()
    {
        Some("only white space differs; --compare tokens would accept this")
    } else {
        Some("only white space differs, but within words, so --compare tokens refuses it too")
    }
}

#[cfg(test)]
mod tests;
