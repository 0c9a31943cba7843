use crate::{Diagnostic, Error};

/// Stands in a line for bytes that did not decode.
const UNDECODED: char = char::REPLACEMENT_CHARACTER;

/// A line of input that knows its number, so that it can point at its own faults.
/// [`Lines`](crate::Lines) and [`strict_lines`](crate::strict_lines) make them.
///
/// ```
/// let line = gridcore::strict_lines("3 x\n".as_bytes(), 100)?.remove(0);
/// let word = line.words().nth(1).unwrap();
/// assert_eq!(line.error(word, "no number").to_string(), "1:3: no number\n  3 x\n    ^");
/// # Ok::<(), gridcore::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Line {
    pub(crate) number: usize,
    pub(crate) text: String,
}

impl Line {
    /// The text, without its line end. O(1).
    ///
    /// ```
    /// let line = gridcore::strict_lines("3 x\n".as_bytes(), 100)?.remove(0);
    /// assert_eq!(line.text(), "3 x");
    /// # Ok::<(), gridcore::Error>(())
    /// ```
    pub fn text(&self) -> &str {
        &self.text
    }

    /// Whether it holds only white space. O(line).
    ///
    /// ```
    /// let line = gridcore::strict_lines("  \n".as_bytes(), 100)?.remove(0);
    /// assert!(line.is_blank());
    /// # Ok::<(), gridcore::Error>(())
    /// ```
    pub fn is_blank(&self) -> bool {
        self.text.trim_start().is_empty()
    }

    /// The words between white space, commas and semicolons. O(line) in all.
    ///
    /// ```
    /// let line = gridcore::strict_lines("1, 2;3\n".as_bytes(), 100)?.remove(0);
    /// assert!(line.words().eq(["1", "2", "3"]));
    /// # Ok::<(), gridcore::Error>(())
    /// ```
    pub fn words(&self) -> impl Iterator<Item = &str> {
        let separator = |c: char| c.is_whitespace() || c == ',' || c == ';';
        self.text.split(separator).filter(|word| !word.is_empty())
    }

    /// An error at the start of `part`. Panics unless `part` is a slice of [`text`](Self::text).
    /// If the line has bytes that did not decode, the error also says that. O(line).
    ///
    /// ```
    /// let line = gridcore::strict_lines("abc\n".as_bytes(), 100)?.remove(0);
    /// assert!(line.error(&line.text()[2..], "too long").to_string().starts_with("1:3: too long"));
    /// # Ok::<(), gridcore::Error>(())
    /// ```
    pub fn error(&self, part: &str, message: impl AsRef<str>) -> Error {
        let at = (part.as_ptr() as usize).wrapping_sub(self.text.as_ptr() as usize);
        let mut message = message.as_ref().to_owned();
        if self.text.contains(UNDECODED) {
            message += ". This line is not valid UTF-8; if it is text, save the file as UTF-8";
        }
        Error::Input(Diagnostic::new(self.number, &self.text, at, &message))
    }

    /// An error in the line as a whole, shown where its text starts. O(line).
    ///
    /// ```
    /// let line = gridcore::strict_lines(" ab\n".as_bytes(), 100)?.remove(0);
    /// assert!(line.whole_error("too short").to_string().starts_with("1:2: too short"));
    /// # Ok::<(), gridcore::Error>(())
    /// ```
    pub fn whole_error(&self, message: impl AsRef<str>) -> Error {
        self.error(self.text.trim_start(), message)
    }

    /// A remark on the line that is no error. O(line).
    ///
    /// ```
    /// let line = gridcore::strict_lines("ab\n".as_bytes(), 100)?.remove(0);
    /// assert_eq!(line.note("skipped").message(), "note: skipped");
    /// # Ok::<(), gridcore::Error>(())
    /// ```
    pub fn note(&self, message: impl AsRef<str>) -> Diagnostic {
        Diagnostic::new(self.number, &self.text, 0, &format!("note: {}", message.as_ref()))
    }

    /// Whether this is a heading, and not data with a typo in it. `is_data` tells the characters
    /// that the problem's input is made of. O(line).
    ///
    /// ```
    /// let line = gridcore::strict_lines("Sample Input\n".as_bytes(), 100)?.remove(0);
    /// assert!(line.is_title(|c| c.is_ascii_digit()));
    /// # Ok::<(), gridcore::Error>(())
    /// ```
    pub fn is_title(&self, is_data: impl Fn(char) -> bool) -> bool {
        let foreign = |word: &str| word.chars().filter(|&c| !is_data(c)).count();
        let length = |word: &str| word.chars().count();
        // In a title, what did not decode is most likely a letter in an old encoding.
        let is_letter = |c: char| c.is_alphabetic() || c == UNDECODED;
        let is_ornament =
            |word: &&str| length(word) > 1 && !word.contains(|c| is_letter(c) || c.is_numeric());
        let opens_as_text = self.words().find(|word| !is_ornament(word)).is_some_and(|word| {
            let letters = word.trim_end_matches(['.', ':']);
            let is_word = length(letters) > 1 && letters.chars().all(is_letter);
            (is_word && foreign(letters) > 0) || (word.starts_with('#') && length(word) < 5)
        });
        let foreigners: usize = self.words().map(foreign).sum();
        let mostly_foreign = 2 * foreigners > self.words().map(length).sum();
        // In a row of separated cells, a typo can outnumber the cells that are filled in.
        opens_as_text || (mostly_foreign && self.words().any(|word| length(word) > 1))
    }
}

/// A number of digits alone. One too large for any integer comes back as `usize::MAX`. O(digits).
///
/// ```
/// assert_eq!(gridcore::parse_count("12"), Some(12));
/// assert_eq!(gridcore::parse_count("+12"), None);
/// ```
pub fn parse_count(digits: &str) -> Option<usize> {
    let is_number = !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit());
    is_number.then(|| digits.parse().unwrap_or(usize::MAX))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn titles_are_told_from_typos() {
        let is_title = |text: &str| {
            Line { number: 1, text: text.into() }.is_title(|c| c == '-' || c.is_ascii_digit())
        };
        for title in [
            "Sample Input",
            "ACM 1994",
            "Puzzle 2014-04-05",
            "Boards,,,,,",
            "=====",
            "# my 2",
            "--- Board 1 ---",
            "No. 12",
            "R\u{FFFD}tsel 2014-04-05",
            "\u{FFFD}\u{FFFD} 2014-04-05",
            "#1",
        ] {
            assert!(is_title(title), "{title}");
        }
        for data in
            ["-4-l--", "-4-1--", "l5", ",,,l,,", "- 4 - ll - -", "-4abc--1", ",,,", "#4-1--"]
        {
            assert!(!is_title(data), "{data}");
        }
    }
}
