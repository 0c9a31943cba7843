//! What can go wrong between an input and an output, and how it reads on a terminal.

use std::{fmt, io};

/// Why reading, solving and printing stopped.
///
/// ```
/// let result = gridcore::Scanner::new("x".as_bytes()).int::<u8>();
/// assert!(matches!(result, Err(gridcore::Error::Input(_))));
/// ```
#[derive(Debug)]
#[non_exhaustive]
pub enum Error {
    /// The input is not in the problem's format.
    Input(Diagnostic),
    /// The input could not be opened or read.
    Read(io::Error),
    /// The output could not be written.
    Write(io::Error),
}

impl Error {
    /// Whether the output's reader went away, as `head` does. That is nobody's fault. O(1).
    ///
    /// ```
    /// assert!(gridcore::Error::Write(std::io::ErrorKind::BrokenPipe.into()).is_closed_pipe());
    /// ```
    pub fn is_closed_pipe(&self) -> bool {
        matches!(self, Self::Write(error) if error.kind() == io::ErrorKind::BrokenPipe)
    }

    /// The message, with the input's name where the input is at fault. O(message).
    ///
    /// ```
    /// let error = gridcore::Scanner::new("x".as_bytes()).int::<u8>().unwrap_err();
    /// assert_eq!(error.in_file("a.in"), "a.in:1:1: expected u8; found 'x'");
    /// ```
    pub fn in_file(&self, name: impl fmt::Display) -> String {
        match self {
            Self::Input(_) => format!("{name}:{self}"),
            Self::Read(_) => format!("{name}: {self}"),
            Self::Write(_) => self.to_string(),
        }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Input(diagnostic) => diagnostic.fmt(f),
            Self::Read(error) => write!(f, "cannot read the input: {error}"),
            Self::Write(error) => write!(f, "cannot write the output: {error}"),
        }
    }
}

impl std::error::Error for Error {}

/// Lets `?` follow `writeln!`. This crate's readers give an [`Error`] of their own, so a bare I/O
/// error counts as the output's.
impl From<io::Error> for Error {
    fn from(error: io::Error) -> Self {
        Self::Write(error)
    }
}

/// A remark on a place in the input. It prints as `LINE:COL: message`, above the line.
///
/// ```
/// let mut input = gridcore::Scanner::new("\n  x".as_bytes());
/// let Err(gridcore::Error::Input(fault)) = input.int::<u8>() else { unreachable!() };
/// assert_eq!(fault.to_string(), "2:3: expected u8; found 'x'");
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic {
    line: usize,
    column: usize,
    message: String,
    excerpt: String,
}

impl Diagnostic {
    /// The line, counted from 1. O(1).
    ///
    /// ```
    /// let mut input = gridcore::Scanner::new("\n  x".as_bytes());
    /// let Err(gridcore::Error::Input(fault)) = input.int::<u8>() else { unreachable!() };
    /// assert_eq!(fault.line(), 2);
    /// ```
    pub fn line(&self) -> usize {
        self.line
    }

    /// The column, counted in characters from 1. O(1).
    ///
    /// ```
    /// let mut input = gridcore::Scanner::new("\n  x".as_bytes());
    /// let Err(gridcore::Error::Input(fault)) = input.int::<u8>() else { unreachable!() };
    /// assert_eq!(fault.column(), 3);
    /// ```
    pub fn column(&self) -> usize {
        self.column
    }

    /// What is wrong, without its place. It is safe to show: see [`visible`]. O(1).
    ///
    /// ```
    /// let mut input = gridcore::Scanner::new("\n  x".as_bytes());
    /// let Err(gridcore::Error::Input(fault)) = input.int::<u8>() else { unreachable!() };
    /// assert_eq!(fault.message(), "expected u8; found 'x'");
    /// ```
    pub fn message(&self) -> &str {
        &self.message
    }

    /// Names a place, without showing its line.
    pub(crate) fn at(line: usize, column: usize, message: &str) -> Self {
        Self { line, column, message: visible(message), excerpt: String::new() }
    }

    /// Points at byte `at` of `text`, which is line `line`.
    pub(crate) fn new(line: usize, text: &str, at: usize, message: &str) -> Self {
        const REACH: usize = 40;
        let (before, after) = text.split_at(at);
        let column = before.chars().count() + 1;
        let lead = match before.char_indices().rev().nth(REACH) {
            Some((cut, _)) => format!("...{}", visible(&before[cut..])),
            None => visible(before),
        };
        let rest = match after.char_indices().nth(REACH) {
            Some((cut, _)) => format!("{}...", visible(&after[..cut])),
            None => visible(after),
        };
        let indent = " ".repeat(lead.chars().count());
        let excerpt = match text {
            "" => String::new(),
            _ => format!("\n  {lead}{rest}\n  {indent}^"),
        };
        Self { excerpt, ..Self::at(line, column, message) }
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}: {}{}", self.line, self.column, self.message, self.excerpt)
    }
}

/// Escapes what a terminal would obey or hide, so that a user's text stays text. O(text).
///
/// ```
/// assert_eq!(gridcore::visible("é\x1b[2J"), r"é\u{1b}[2J");
/// ```
pub fn visible(text: &str) -> String {
    let mut shown = String::new();
    for c in text.chars() {
        match c {
            '\'' | '"' | '\\' => shown.push(c),
            _ => shown.extend(c.escape_debug()),
        }
    }
    shown
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_caret_follows_escapes_and_the_column_counts_characters() {
        let shown = Diagnostic::new(7, "é\t\x1b[2J", 3, "bad '\x1b'").to_string();
        assert_eq!(shown, "7:3: bad '\\u{1b}'\n  é\\t\\u{1b}[2J\n     ^");
    }

    #[test]
    fn a_long_line_is_cut_around_the_fault() {
        let text = format!("{0}!{0}", "-".repeat(5000));
        let shown = Diagnostic::new(1, &text, 5000, "bad").to_string();
        let lines: Vec<_> = shown.lines().collect();
        assert_eq!(lines[0], "1:5001: bad");
        assert!(lines[1].len() < 100);
        assert_eq!(lines[1].find('!'), lines[2].find('^'));
    }
}
