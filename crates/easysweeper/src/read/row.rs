//! The ways to spell one row of a board.

use gridcore::{Error, Line};

use super::clean::is_clean;
use crate::board::NO_CLUE;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Spelling {
    /// `-4-1`
    Packed,
    /// `- 4 - 1`
    Spaced,
    /// `,4,,1`, with this separator. An empty field is no clue.
    Fields(char),
}

impl Spelling {
    pub fn of(line: &Line) -> Self {
        let text = line.text();
        if is_clean(text.as_bytes()) {
            return Self::Packed;
        }
        let is_short = |field: &str| field.trim().chars().nth(1).is_none();
        let guess = match text.chars().find(|&c| c == ',' || c == ';') {
            Some(separator) => Self::Fields(separator),
            None if text.contains('\t') && text.split('\t').all(is_short) => Self::Fields('\t'),
            None => Self::Spaced,
        };
        // One stray separator in a packed row should be reported as the typo that it is.
        let fields = guess.split(text);
        let marks: usize = fields.iter().map(|field| field.chars().count()).sum();
        if marks > 2 * fields.len() || (guess == Self::Spaced && fields.len() == 1) {
            Self::Packed
        } else {
            guess
        }
    }

    fn split(self, text: &str) -> Vec<&str> {
        match self {
            Self::Packed => text.trim().split_inclusive(|_| true).collect(),
            Self::Spaced => text.split_whitespace().collect(),
            Self::Fields(separator) => text.split(separator).map(unquote).collect(),
        }
    }
}

fn unquote(field: &str) -> &str {
    let field = field.trim();
    field.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')).map_or(field, str::trim)
}

pub(super) fn is_cell(c: char) -> bool {
    // The range and U+2212 are the hyphens, dashes and minus sign of word processors.
    matches!(c, '0'..='9' | '-' | '.' | '?' | '_' | '\u{2010}'..='\u{2015}' | '\u{2212}')
}

/// The row's cells, as a board stores them.
pub(super) fn cells(line: &Line, spelling: Spelling) -> Result<Vec<u8>, Error> {
    let text = line.text();
    if is_clean(text.as_bytes()) {
        return Ok(text.into());
    }
    let cell = |field: &str| match field.chars().find(|&c| !is_cell(c)) {
        Some(c) => {
            let at = field.trim_start_matches(is_cell);
            Err(line
                .error(at, format!("'{c}' is not a cell; expected a clue 0-9, or '-' for none")))
        }
        None if field.chars().count() > 1 => {
            Err(line
                .error(field, "this cell has more than one character; expected a clue 0-9, or '-'"))
        }
        None => Ok(field.bytes().next().filter(u8::is_ascii_digit).unwrap_or(NO_CLUE)),
    };
    spelling.split(text).into_iter().map(cell).collect()
}

/// The number of cells, if the row is tab-separated.
pub(super) fn tab_width(line: &Line) -> Option<usize> {
    let tabs = line.text().matches('\t').count();
    (tabs > 0 && Spelling::of(line) == Spelling::Fields('\t')).then_some(tabs + 1)
}

/// Points at the first cell too many, or at where the next one is missing.
pub(super) fn check_width(
    line: &Line,
    found: usize,
    cols: usize,
    origin: &str,
) -> Result<(), Error> {
    if found == cols {
        return Ok(());
    }
    let text = line.text();
    let at =
        Spelling::of(line).split(text).get(cols).copied().unwrap_or(&text[text.trim_end().len()..]);
    let cells = if found == 1 { "cell" } else { "cells" };
    Err(line.error(at, format!("this row has {found} {cells}; expected {cols}, {origin}")))
}
