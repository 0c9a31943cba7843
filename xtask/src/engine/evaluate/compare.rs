//! Compares an output with its answer, and finds the first place where they differ.
//!
//! The judge is built unoptimised, so long stretches are left to `memchr` and to `==` on slices.

use std::borrow::Cow;

use memchr::{memchr, memchr3, memrchr, memrchr3};

use crate::engine::problem::settings::{Compare, Rules, Tolerance};
use crate::support::text::normalise;

impl Tolerance {
    fn allows(self, expected: f64, actual: f64) -> bool {
        let allowed = self.absolute.max(self.relative * expected.abs());
        // In binary, 0.500001 is a hair more than 0.000001 away from 0.5.
        let rounding = (f64::EPSILON * expected.abs().max(actual.abs())).min(allowed);
        (expected - actual).abs() <= allowed + rounding
    }
}

impl Rules {
    /// Returns `text` in the form that the other methods expect, with its line ends made alike.
    pub fn prepare(self, text: &[u8]) -> Cow<'_, [u8]> {
        match self.compare {
            Compare::Bytes => text.into(),
            _ => normalise(text),
        }
    }

    /// Finds the first difference between two prepared texts, as an offset in each. Returns `None`
    /// if they match.
    pub fn first_difference(self, expected: &[u8], actual: &[u8]) -> Option<[usize; 2]> {
        let same = common_prefix(expected, actual);
        if same == expected.len() && same == actual.len() {
            return None;
        }
        match self.compare {
            Compare::Exact | Compare::Bytes if !self.ignore_case && self.tolerance.is_none() => {
                Some([same; 2])
            }
            Compare::Lines => self.line_by_line(expected, actual, line_start(expected, same)),
            _ => self.word_by_word(expected, actual, word_start(expected, same)),
        }
    }

    /// Both texts have a line that begins at `start`, and are equal before it.
    fn line_by_line(self, expected: &[u8], actual: &[u8], start: usize) -> Option<[usize; 2]> {
        let within_a_line = Self { compare: Compare::Tokens, ..self };
        let mut at = [start; 2];
        loop {
            // This skips blank lines too.
            at = [skip_spaces(expected, at[0]), skip_spaces(actual, at[1])];
            let (wanted, found) = (first_line(&expected[at[0]..]), first_line(&actual[at[1]..]));
            if wanted != found {
                if let Some(inside) = within_a_line.first_difference(wanted, found) {
                    return Some([at[0] + inside[0], at[1] + inside[1]]);
                }
            } else if wanted.is_empty() {
                return None;
            }
            at = [at[0] + wanted.len(), at[1] + found.len()];
        }
    }

    /// Both texts have a word or a space that begins at `start`, and are equal before it.
    fn word_by_word(self, expected: &[u8], actual: &[u8], start: usize) -> Option<[usize; 2]> {
        let skips_spaces = self.compare == Compare::Tokens;
        let mut at = [start; 2];
        loop {
            if skips_spaces {
                at = [skip_spaces(expected, at[0]), skip_spaces(actual, at[1])];
            }
            let (wanted, found) = (piece(&expected[at[0]..]), piece(&actual[at[1]..]));
            if !self.pieces_match(wanted, found) {
                let inside = if self.ignore_case {
                    common_prefix(&wanted.to_ascii_lowercase(), &found.to_ascii_lowercase())
                } else {
                    common_prefix(wanted, found)
                };
                return Some(at.map(|at| at + inside));
            }
            if wanted.is_empty() {
                return None;
            }
            at = [at[0] + wanted.len(), at[1] + found.len()];
        }
    }

    fn pieces_match(self, wanted: &[u8], found: &[u8]) -> bool {
        let is_close = |tolerance: Tolerance| {
            number(wanted).zip(number(found)).is_some_and(|(a, b)| tolerance.allows(a, b))
        };
        wanted == found
            || (self.ignore_case && wanted.eq_ignore_ascii_case(found))
            || self.tolerance.is_some_and(is_close)
    }

    /// Two lines have the same key if they match without a tolerance.
    pub fn key(self, line: &[u8]) -> Cow<'_, [u8]> {
        let key: Cow<[u8]> = match self.compare {
            Compare::Lines | Compare::Tokens => {
                let tokens = line.split(is_space).filter(|token| !token.is_empty());
                tokens.collect::<Vec<_>>().join(&b' ').into()
            }
            _ => line.into(),
        };
        if self.ignore_case {
            key.to_ascii_lowercase().into()
        } else {
            key
        }
    }
}

pub fn is_space(byte: &u8) -> bool {
    matches!(byte, b' ' | b'\t'..=b'\r')
}

/// A finite decimal number. `nan`, `inf` and `0x1p3` are words like any other.
pub fn number(token: &[u8]) -> Option<f64> {
    std::str::from_utf8(token).ok()?.parse().ok().filter(|number: &f64| number.is_finite())
}

/// The token that holds, or ends at, byte `at`. Empty if there is only white space.
pub fn token_at(text: &[u8], at: usize) -> &[u8] {
    let start = word_start(text, at);
    Some(piece(&text[start..]))
        .filter(|piece| !piece.iter().take(1).any(is_space))
        .unwrap_or_default()
}

/// Returns the offset just after the last white space before `at`.
fn word_start(text: &[u8], at: usize) -> usize {
    let common = memrchr3(b' ', b'\n', b'\t', &text[..at]).map_or(0, |space| space + 1);
    common + memrchr3(b'\r', 0x0B, 0x0C, &text[common..at]).map_or(0, |space| space + 1)
}

fn line_start(text: &[u8], at: usize) -> usize {
    memrchr(b'\n', &text[..at]).map_or(0, |newline| newline + 1)
}

/// The first line of `text`, without the white space at its end.
fn first_line(text: &[u8]) -> &[u8] {
    let mut end = memchr(b'\n', text).unwrap_or(text.len());
    while end > 0 && is_space(&text[end - 1]) {
        end -= 1;
    }
    &text[..end]
}

fn skip_spaces(text: &[u8], mut at: usize) -> usize {
    while at < text.len() && is_space(&text[at]) {
        at += 1;
    }
    at
}

/// The token, or the run of white space, that `text` starts with.
fn piece(text: &[u8]) -> &[u8] {
    // For a short token, a plain loop is quicker than a call of `memchr`.
    const SHORT: usize = 32;
    let mut length = skip_spaces(text, 0);
    if length > 0 {
        return &text[..length];
    }
    while length < text.len() && length < SHORT && !is_space(&text[length]) {
        length += 1;
    }
    if length == SHORT {
        length = memchr3(b' ', b'\n', b'\t', text).unwrap_or(text.len());
        length = memchr3(b'\r', 0x0B, 0x0C, &text[..length]).unwrap_or(length);
    }
    &text[..length]
}

pub fn common_prefix(a: &[u8], b: &[u8]) -> usize {
    let mut same = 0;
    for block in [1 << 14, 1 << 7, 1] {
        while a.get(same..same + block).is_some_and(|part| b.get(same..same + block) == Some(part))
        {
            same += block;
        }
    }
    same
}

#[cfg(test)]
mod tests {
    use super::*;

    const TOKENS: Rules = Rules { compare: Compare::Tokens, ignore_case: false, tolerance: None };

    fn differ(rules: Rules, a: &str, b: &str) -> Option<[usize; 2]> {
        rules.first_difference(&rules.prepare(a.as_bytes()), &rules.prepare(b.as_bytes()))
    }

    #[test]
    fn tokens_ignore_white_space_but_not_where_words_end() {
        assert_eq!(differ(TOKENS, "1 2\n3", " 1\t\t2 \x0B3 "), None);
        assert_eq!(differ(TOKENS, "12 3", "1 23"), Some([1, 1]));
        assert_eq!(differ(TOKENS, "1 234", "1   235"), Some([4, 6]));
        assert_eq!(differ(TOKENS, "1 2", "1"), Some([2, 1]));
        let long = "a".repeat(100);
        assert_eq!(differ(TOKENS, &format!(" {long}\x0Cb"), &format!("{long} b")), None);
        assert_eq!(differ(Rules::default(), "1 2", "1 2 "), Some([3, 3]));
    }

    #[test]
    fn a_tolerance_is_absolute_or_relative_and_only_for_numbers() {
        let rules = Rules { tolerance: Some(Tolerance::either(1e-6)), ..TOKENS };
        let passes = |a, b| differ(rules, a, b).is_none();
        for (a, b) in [("0.5", "0.500001"), ("0", "-1e-6"), ("1000000", "1000001"), ("2", "+2.")] {
            assert!(passes(a, b), "{a} {b}");
        }
        assert!(passes("nan x", "nan x"));
        for (a, b) in [
            ("0.5", "0.5000011"),
            ("1000000", "1000002"),
            ("1", "nan"),
            ("nan", "1"),
            ("inf", "1e999"),
            ("1e999", "1e998"),
            ("1", "0x1"),
            ("x 1", "X 1"),
            ("1", "1 1"),
            ("0", ""),
        ] {
            assert!(!passes(a, b), "{a} {b}");
        }
    }

    #[test]
    fn letter_case_and_white_space_are_forgiven_apart() {
        let rules = Rules { ignore_case: true, ..Rules::default() };
        assert_eq!(differ(rules, "Yes no\r\n", "YES NO"), None);
        assert_eq!(differ(rules, "Yes no", "YES  NO"), Some([4, 4]));
        let strict = Rules { compare: Compare::Bytes, ..rules };
        assert_eq!(differ(strict, "Yes\n", "YES\n"), None);
        assert_eq!(differ(strict, "Yes\n", "YES"), Some([3, 3]));
    }

    #[test]
    fn lines_match_exactly_when_their_lists_of_words_do() {
        fn words_by_line(text: &str) -> Vec<Vec<&str>> {
            let lines =
                text.split(['\n', '\r']).map(|line| Vec::from_iter(line.split_whitespace()));
            lines.filter(|words| !words.is_empty()).collect()
        }
        let mut texts = vec![String::new()];
        for shorter in 0..156 {
            for letter in ["a", "b", " ", "\n", "\r"] {
                texts.push(texts[shorter].clone() + letter);
            }
        }
        let rules = Rules { compare: Compare::Lines, ..TOKENS };
        for a in texts.iter().step_by(3) {
            for b in &texts {
                let are_alike = words_by_line(a) == words_by_line(b);
                assert_eq!(differ(rules, a, b).is_none(), are_alike, "{a:?} {b:?}");
            }
        }
        assert_eq!(differ(rules, "1 2\n3 4", " 1  2 \n\n3 5"), Some([6, 10]));
    }
}
