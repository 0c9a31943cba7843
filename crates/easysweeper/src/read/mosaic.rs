//! Game IDs of Simon Tatham's Mosaic: `WxH:` and then the cells in reading order, where a digit is
//! a clue and `a` to `z` are 1 to 26 cells without one.

use gridcore::{parse_count, Error, Grid, Line};

use super::checked_size;
use crate::board::{Board, MAX_SIDE, NO_CLUE};

const TIMES: [char; 3] = ['x', 'X', '\u{D7}'];

/// The width, the height and the description.
fn split(text: &str) -> Option<(usize, usize, &str)> {
    let (size, description) = text.trim_start_matches('\u{FEFF}').trim().split_once(':')?;
    let (width, height) = size.split_once(TIMES)?;
    Some((parse_count(width.trim())?, parse_count(height.trim())?, description))
}

/// Whether `line` is meant as a game ID, even a mistyped one. "9x6: my best" is a title.
pub(super) fn is_id(line: &Line) -> bool {
    line.text().trim().split_once(':').is_some_and(|(size, rest)| {
        let is_size = size.starts_with(|c: char| c.is_ascii_digit()) && size.contains(TIMES);
        let is_text = rest.starts_with(' ') && !rest.contains(|c: char| c.is_ascii_digit());
        is_size && size.chars().filter(|c| c.is_alphabetic()).count() <= 2 && !is_text
    })
}

/// The longest description that a line which begins with `start` can have.
pub(super) fn longest(start: &[u8]) -> usize {
    let start = String::from_utf8_lossy(&start[..start.len().min(100)]);
    let size = split(&start).filter(|&(width, height, _)| width.max(height) <= MAX_SIDE);
    size.map_or(0, |(width, height, _)| width * height)
}

pub(super) fn parse(line: &Line) -> Result<Board, Error> {
    let (cols, rows, description) = split(line.text())
        .ok_or_else(|| line.whole_error("expected a game ID to start with WIDTHxHEIGHT:"))?;
    let (size, description) = (checked_size(line, rows, cols)?, description.trim_start());
    let expected = format!("expected {} for {cols}x{rows}", size.area());
    let mut cells = Vec::new();
    for (at, c) in description.char_indices() {
        let fail = |message| Err(line.error(&description[at..], message));
        match c {
            '0'..='9' => cells.push(c as u8),
            'a'..='z' => cells.resize(cells.len() + usize::from(c as u8 - b'a') + 1, NO_CLUE),
            _ => return fail(format!("'{c}' is not part of a game ID; expected 0-9 or a-z")),
        }
        if cells.len() > size.area() {
            return fail(format!("the game ID has too many cells; {expected}"));
        }
    }
    if cells.len() < size.area() {
        let message = format!("the game ID ends after {} cells; {expected}", cells.len());
        return Err(line.error(&description[description.len()..], message));
    }
    Ok(Board(Grid::from_vec(size, cells)))
}
