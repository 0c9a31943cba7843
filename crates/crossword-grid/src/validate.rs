//! Holds a file to the statement's promises, byte for byte.

use std::io::Read;

use gridcore::{strict_lines, Error, Line};

use crate::contest::{highest_number, number};
use crate::read::Rows;

pub(crate) const CONTEST_MAX_SIDE: usize = 15;
pub(crate) const CONTEST_MAX_NUMBER: u32 = 99;

/// Accepts one grid with N up to 15 and no number above 99, written as the statement says.
pub fn validate(input: impl Read) -> Result<(), Error> {
    let lines = strict_lines(input, 1 << 16)?;
    let (header, rest) = (&lines[0], &lines[1..]);
    let mut rows = Rows::new(header)?;
    check_spelling(header)?;
    if rows.side > CONTEST_MAX_SIDE {
        return Err(header.whole_error(format!("expected N of at most {CONTEST_MAX_SIDE}")));
    }
    let half = rows.side / 2 + 1;
    for line in rest.iter().take(half) {
        rows.push(line)?;
        check_spelling(line)?;
    }
    if rest.len() < half {
        return Err(rows.too_few(header));
    }
    if let Some(extra) = rest.get(half) {
        return Err(extra.whole_error("expected the end of the file after the centre row"));
    }
    match highest_number(&number(&rows.into_pattern())) {
        0..=CONTEST_MAX_NUMBER => Ok(()),
        last => Err(header.whole_error(format!(
            "this grid's numbers reach {last}; expected at most {CONTEST_MAX_NUMBER}"
        ))),
    }
}

/// Refuses the liberties that the reader allows.
fn check_spelling(line: &Line) -> Result<(), Error> {
    let text = line.text();
    let mut previous = ' ';
    for (at, c) in text.char_indices() {
        let fault = match c {
            ' ' if previous == ' ' || at + 1 == text.len() => {
                "a stray space; expected single ones between specifiers"
            }
            ',' | ';' => "a separator; expected only single spaces between specifiers",
            'B' | 'X' => "a capital; expected lower case",
            '0' if !previous.is_ascii_digit() => "a leading zero; expected a plain number",
            _ => {
                previous = c;
                continue;
            }
        };
        return Err(line.error(&text[at..], format!("found {fault}")));
    }
    Ok(())
}
