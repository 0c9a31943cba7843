//! Game IDs of Simon Tatham's Mosaic: `WxH:` and then the cells in reading order, where a digit is
//! a clue and `a` to `z` are 1 to 26 cells without one. A link holds the ID after its `#`.

use gridcore::{parse_count, Error, Grid, Line, Size};

use super::limits::checked_size;
use crate::board::{Board, MAX_SIDE, NO_CLUE};

const TIMES: [char; 3] = ['x', 'X', '\u{D7}'];

/// What follows the `#` of a link, or else all of `text`.
fn without_link(text: &str) -> &str {
    let text = text.trim_start_matches('\u{FEFF}').trim();
    match text.split_once('#') {
        // The brackets are those of Markdown and of e-mail.
        Some((page, id)) if page.contains('/') || page.ends_with(".html") => {
            id.split_once([')', '>']).map_or(id, |(id, _)| id)
        }
        _ => text,
    }
}

/// What comes before and after `separator`, which a link may spell as `escaped`.
fn split<'a>(text: &'a str, separator: &str, escaped: &str) -> Option<(&'a str, &'a str)> {
    let spellings = [separator, escaped, &escaped.to_lowercase()];
    spellings.iter().find_map(|spelling| without_link(text).split_once(spelling))
}

/// The size in `9x6`, in `10`, or in `50x50h0`, which adds how the board was generated.
fn size(parameters: &str) -> Option<Size> {
    let sides = match parameters.split_once('h') {
        Some((sides, setting)) => parse_count(setting).map(|_| sides)?,
        None => parameters,
    };
    let (width, height) = sides.split_once(TIMES).unwrap_or((sides, sides));
    Some(Size { rows: parse_count(height.trim())?, cols: parse_count(width.trim())? })
}

/// Whether `line` is meant as a game ID, even a mistyped one. "9x6: my best" is a title.
pub(super) fn is_id(line: &Line) -> bool {
    let is_game = |(parameters, rest): (&str, &str)| {
        let has_clue = rest.contains(|c: char| c.is_ascii_digit());
        if parameters.contains(TIMES) {
            parameters.starts_with(|c: char| c.is_ascii_digit())
                && parameters.chars().filter(|c| c.is_alphabetic()).count() <= 2
                && (has_clue || !rest.starts_with(' '))
        } else {
            size(parameters).is_some() && has_clue && !rest.contains([' ', ':', ',', ';'])
        }
    };
    is_seed(line) || split(line.text(), ":", "%3A").is_some_and(is_game)
}

fn is_seed(line: &Line) -> bool {
    split(line.text(), "#", "%23").is_some_and(|(parameters, seed)| {
        let is_size = size(parameters).is_some() && !parameters.contains(' ');
        // Something as short as `4#1` is more likely a row with a typo in it.
        is_size && parse_count(seed).is_some() && (parameters.contains(TIMES) || seed.len() > 9)
    })
}

/// The longest description that a line which begins with `start` can have.
pub(super) fn longest(start: &str) -> usize {
    let size = split(start, ":", "%3A").and_then(|(parameters, _)| size(parameters));
    size.filter(|size| size.rows.max(size.cols) <= MAX_SIDE).map_or(0, |size| size.area())
}

pub(super) fn parse(line: &Line) -> Result<Board, Error> {
    if is_seed(line) {
        return Err(line.whole_error(
            "this is a random seed of Mosaic, which only Mosaic can turn into a board. Copy the \
             game ID instead: it is under Game > Specific, or behind the link 'by game ID'",
        ));
    }
    let (Size { rows, cols }, description) = split(line.text(), ":", "%3A")
        .and_then(|(parameters, description)| Some((size(parameters)?, description)))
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
