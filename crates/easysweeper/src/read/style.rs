//! Reads one cell, in whichever way it is spelled.

use gridcore::{Error, Line};

use crate::board::NO_CLUE;

/// What programs write where a value is missing.
const NO_CLUE_WORDS: [&str; 6] = ["null", "none", "nan", "na", "n/a", "#n/a"];

/// Stands for bytes that did not decode, such as a dash in Windows-1252. They are never a digit, so
/// in a row they are a cell without a clue.
pub(super) const UNDECODED: char = char::REPLACEMENT_CHARACTER;

/// What the user has said about the input.
#[derive(Clone, Copy)]
pub(super) struct Style {
    /// A blank line ends a board.
    pub rect: bool,
    /// One more character that stands for no clue.
    pub blank: Option<char>,
}

impl Style {
    /// The cell that `c` spells, as a board stores it.
    pub fn cell(self, c: char) -> Option<u8> {
        match c {
            '0'..='9' => Some(c as u8),
            // Full-width digits, from East Asian keyboards.
            '\u{FF10}'..='\u{FF19}' => Some(b'0' + (c as u32 - 0xFF10) as u8),
            '.' | '?' | '_' | 'x' | 'X' | UNDECODED => Some(NO_CLUE),
            _ => (is_dash(c) || Some(c) == self.blank).then_some(NO_CLUE),
        }
    }

    /// The cell that a whole field spells: nothing, one character, a number or a word like `null`.
    pub fn field(self, field: &str) -> Option<u8> {
        let mut chars = field.chars();
        match (chars.next(), chars.next()) {
            (None, _) => Some(NO_CLUE),
            (Some(c), None) => self.cell(c),
            _ if NO_CLUE_WORDS.iter().any(|word| field.eq_ignore_ascii_case(word)) => Some(NO_CLUE),
            _ => number(field),
        }
    }

    pub fn is_clue(self, field: &str) -> bool {
        self.field(field).is_some_and(|cell| cell != NO_CLUE)
    }

    /// Whether `line` opens or closes a Markdown code block.
    pub fn is_fence(self, line: &Line) -> bool {
        let text = line.text().trim_start();
        (text.starts_with("```") || text.starts_with("~~~"))
            && !text.starts_with(|c| Some(c) == self.blank)
    }

    /// Says why `field`, a part of `line`, is not a cell.
    pub fn bad_field(self, line: &Line, field: &str) -> Error {
        let rest = field.trim_start_matches(|c| self.cell(c).is_some());
        let Some(c) = rest.chars().next() else {
            let message = "this cell has more than one character; expected a clue 0-9, or '-'";
            return line.error(field, message);
        };
        let mut message = format!("'{c}' is not a cell; expected a clue 0-9, or '-' for none");
        if field.len() == c.len_utf8() && line.text().matches(c).count() > 1 {
            message += &format!(". {}", blank_advice(c));
        }
        line.error(rest, message)
    }
}

/// Whether `c` is a hyphen, or one of the dashes that a word processor puts in its place.
pub(super) fn is_dash(c: char) -> bool {
    matches!(c, '-' | '\u{2010}'..='\u{2015}' | '\u{2212}')
}

pub(super) fn blank_advice(c: char) -> String {
    let quote = if c == '\'' { '"' } else { '\'' };
    format!("If {quote}{c}{quote} stands for no clue, pass --blank {quote}{c}{quote}")
}

/// `-1`, or a clue as spreadsheets write it: `4.0`, `4,0` or `4E+00`.
fn number(field: &str) -> Option<u8> {
    let field = field.replace(',', ".").replace(['\u{2013}', '\u{2212}'], "-");
    // `04`, `4.` and `-0` are numbers too, but more likely two cells that lost their separator.
    let is_written_out = field.contains(['.', 'e', 'E'])
        && field.trim_start_matches('-').starts_with(|c: char| c.is_ascii_digit())
        && !field.ends_with('.');
    let value: f64 = field.parse().ok().filter(|_| is_written_out || field == "-1")?;
    if value == -1.0 {
        return Some(NO_CLUE);
    }
    (0..=9).find(|&clue| f64::from(clue) == value).map(|clue| b'0' + clue)
}
