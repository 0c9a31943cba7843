//! Finds a board's first line, and tells a `ROWS COLS` line from a row that starts with two clues.

use gridcore::{parse_count, Error, Line, Size};

use super::input::Input;
use super::limits::checked_size;
use super::row::{self, Spelling};
use super::style::Style;
use crate::board::MAX_SIDE;

/// The most mines that a clue can see from a corner, and from an edge.
const CORNER: usize = 4;
const EDGE: usize = 6;

/// Skips the blank lines above a board, and returns whether there were any.
///
/// A line of tabs alone is blank, unless it tops a tab-separated board as a row without clues.
pub(super) fn skip_blank_lines(input: &mut Input, size: Option<Size>, style: Style) -> bool {
    let start = input.position();
    while let Some(line) = input.peek().filter(|line| line.is_blank()) {
        let Some(width) = row::tab_width(&line, style) else {
            input.next_line();
            continue;
        };
        let is_as_wide = |line: &Line| row::tab_width(line, style) == Some(width);
        let (end, are_rows) = input.look_ahead(|input| {
            let mut next = || input.next_if(|line| line.is_blank() && is_as_wide(line));
            let empty = (0..MAX_SIDE).map_while(|_| next()).count();
            let fill_board = size.is_some_and(|size| size.cols == width && size.rows <= empty);
            (
                input.position(),
                fill_board || input.peek().is_some_and(|it| !it.is_blank() && is_as_wide(&it)),
            )
        });
        if are_rows {
            break;
        }
        input.skip_to(end);
    }
    input.position() > start
}

/// The size that `line` would announce, if it holds two numbers and nothing else.
pub(super) fn two_numbers(line: &Line) -> Option<Size> {
    let number = |word: &str| parse_count(word.trim_matches('"'));
    let words = line.words().filter(|&word| word != "\"\"");
    match words.take(3).map(number).collect::<Option<Vec<_>>>()?[..] {
        [rows, cols] => Some(Size { rows, cols }),
        _ => None,
    }
}

/// The size that the next line announces, or `None` if it is a row.
pub(super) fn announced(input: &mut Input, style: Style) -> Result<Option<Size>, Error> {
    let Some(line) = input.peek() else { return Ok(None) };
    let Some(size) = two_numbers(&line) else { return Ok(None) };
    let fields = row::fields(&line, style);
    let is_size_line = if !row::is_row(&line, style) {
        true
    } else if fields.iter().take(2).all(|field| style.is_clue(field)) {
        weigh(input, &line, size, fields.len(), style)?
    } else {
        false
    };
    is_size_line.then(|| checked_size(&line, size.rows, size.cols)).transpose()
}

/// Whether `line` is a size line, though it could also be a row of `width` cells. For example,
/// `2,3,,` may be a size line that a spreadsheet has padded, or a row with two clues. The width of
/// the line below usually tells. If both fit, that is an error.
fn weigh(
    input: &mut Input,
    line: &Line,
    size: Size,
    width: usize,
    style: Style,
) -> Result<bool, Error> {
    let (after_blank, below) = input.look_ahead(|input| {
        input.next_line();
        (skip_blank_lines(input, Some(size), style), input.peek())
    });
    let Some(below) = below else { return Ok(!style.rect) };
    let fields = row::fields(&below, style);
    let width_below = row::is_row(&below, style).then_some(fields.len());
    let cannot_be_clues = size.rows > CORNER || size.cols > EDGE;
    let has_spare_separator = width_below == Some(size.cols + 1) && fields[size.cols].is_empty();

    let continues = Spelling::of(below.text(), style) == Spelling::of(line.text(), style)
        && width_below.unwrap_or(width) == width;
    let as_row = continues || (style.rect && after_blank);
    let as_size = size.rows > 0
        && (width_below == Some(size.cols) || (has_spare_separator && cannot_be_clues));
    if !(as_row && as_size) {
        return Ok(!as_row && (width == 2 || as_size));
    }
    // A padded line is always as wide as the rows below it, so their width does not tell. It is a
    // size line if its numbers are too large for clues in those places. It is a row unless the
    // board that it announces would also be a square with this line as its first row; then both
    // readings fit.
    if width > 2 && cannot_be_clues {
        return Ok(true);
    } else if width > 2 && !style.rect && size.rows + 1 != size.cols {
        return Ok(false);
    }
    Err(line.whole_error(format!(
        "this line can be read two ways: as a size header (a board of {} rows and {} columns), \
         or as a row of two clues. For a header, put the rows right below it, with nothing \
         between their cells. For a row, write it with nothing between its cells",
        size.rows, size.cols
    )))
}
