use crate::{Diagnostic, Error};

/// A line of input that knows its number, so that it can point at its own faults.
#[derive(Clone, Debug)]
pub struct Line {
    pub(crate) number: usize,
    pub(crate) text: String,
}

impl Line {
    /// The text, without its line end.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// Whether it holds only white space.
    pub fn is_blank(&self) -> bool {
        self.text.trim_start().is_empty()
    }

    /// The words between white space, commas and semicolons.
    pub fn words(&self) -> impl Iterator<Item = &str> {
        let separator = |c: char| c.is_whitespace() || c == ',' || c == ';';
        self.text.split(separator).filter(|word| !word.is_empty())
    }

    /// An error at the start of `part`. Panics unless `part` is a slice of [`text`](Self::text).
    pub fn error(&self, part: &str, message: impl AsRef<str>) -> Error {
        let at = (part.as_ptr() as usize).wrapping_sub(self.text.as_ptr() as usize);
        Error::Input(Diagnostic::new(self.number, &self.text, at, message.as_ref()))
    }

    /// An error in the line as a whole, shown where its text starts.
    pub fn whole_error(&self, message: impl AsRef<str>) -> Error {
        self.error(self.text.trim_start(), message)
    }

    /// A remark on the line that is no error.
    pub fn note(&self, message: impl AsRef<str>) -> Diagnostic {
        Diagnostic::new(self.number, &self.text, 0, &format!("note: {}", message.as_ref()))
    }

    /// Whether this is a heading, and not data with a typo in it. `is_data` tells the characters
    /// that the problem's input is made of.
    pub fn is_title(&self, is_data: impl Fn(char) -> bool) -> bool {
        let foreign = |word: &str| word.chars().filter(|&c| !is_data(c)).count();
        let length = |word: &str| word.chars().count();
        let is_ornament = |word: &&str| length(word) > 1 && !word.contains(char::is_alphanumeric);
        let opens_as_text = self.words().find(|word| !is_ornament(word)).is_some_and(|word| {
            let letters = word.trim_end_matches(['.', ':']);
            let is_word = length(letters) > 1 && letters.chars().all(char::is_alphabetic);
            (is_word && foreign(letters) > 0) || (word.starts_with('#') && length(word) < 5)
        });
        let foreigners: usize = self.words().map(foreign).sum();
        let mostly_foreign = 2 * foreigners > self.words().map(length).sum();
        // In a row of separated cells, a typo can outnumber the cells that are filled in.
        opens_as_text || (mostly_foreign && self.words().any(|word| length(word) > 1))
    }
}

/// A number of digits alone. One too large for any integer comes back as `usize::MAX`.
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
