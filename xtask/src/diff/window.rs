//! The part of a text that a diff looks at, which bounds its time.

/// Unchanged lines that are shown on each side of a change.
pub const CONTEXT: usize = 2;
/// The most lines that are aligned, from the first difference on.
const WINDOW: usize = 2000;

/// The lines of a text from just above an offset.
pub struct Window<'a> {
    pub lines: Vec<&'a [u8]>,
    /// The number of the first of them.
    pub first: usize,
    /// The offset's own place.
    pub line: usize,
    pub column: usize,
    /// In bytes, from the start of its line.
    pub offset: usize,
    /// How many lines come after the window.
    pub beyond: usize,
}

impl<'a> Window<'a> {
    /// The line that holds the offset.
    pub fn focus(&self) -> &'a [u8] {
        self.lines.get(self.line - self.first).copied().unwrap_or_default()
    }

    pub fn around(text: &'a [u8], at: usize) -> Self {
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
