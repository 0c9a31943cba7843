//! Cuts out the part of each text that a diff looks at, so that a huge output takes little time.

use memchr::{memchr_iter, memrchr, memrchr_iter};

use crate::support::text;

/// This many unchanged lines are shown on each side of a change.
pub const CONTEXT: usize = 2;
/// At most this much is aligned, from the first difference on.
const MOST_LINES: usize = 2000;
const MOST_BYTES: usize = 200_000;

/// Some lines of a text, which start just above its first difference.
pub struct Window<'a> {
    pub lines: Vec<&'a [u8]>,
    /// The line number of the first of these lines.
    pub first: usize,
    /// The line and the column of the difference.
    pub line: usize,
    pub column: usize,
    /// How many bytes of its line come before the difference.
    pub offset: usize,
    /// How many lines come after the window.
    pub beyond: usize,
}

impl<'a> Window<'a> {
    /// The line that holds the difference.
    pub fn focus(&self) -> &'a [u8] {
        self.lines.get(self.line - self.first).copied().unwrap_or_default()
    }

    pub fn around(text: &'a [u8], at: usize) -> Self {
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
pub fn locate(text: &[u8], at: usize) -> (usize, usize) {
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
