//! Reads a board that has a line for each row. It is square, unless a `ROWS COLS` line states its
//! size or `--rect` lets a blank line end it.

use gridcore::{Error, Grid, Line, Size};

use super::input::Input;
use super::limits::checked_size;
use super::row::{self, Cells, Spelling};
use super::size_line::{self, skip_blank_lines, two_numbers};
use super::style::Style;
use crate::board::Board;

/// Reads the board that starts on the next line, which is `first`.
pub(super) fn read(input: &mut Input, first: &Line, style: Style) -> Result<Board, Error> {
    let Some(size) = size_line::announced(input, style)? else {
        let board = read_rows(input, first, None, style)?;
        let Size { rows, cols } = board.size();
        return if rows < cols && !style.rect {
            Err(not_square(first, rows, cols))
        } else {
            Ok(board)
        };
    };
    input.next_line();
    skip_blank_lines(input, Some(size), style);
    let top = input.peek().filter(|line| !style.is_fence(line));
    match top.map(|top| read_rows(input, &top, Some(size), style)).transpose()? {
        Some(board) if board.size() == size => Ok(board),
        short => Err(first.whole_error(format!(
            "too few rows: this line announces {}, but the input ends after {}",
            size.rows,
            short.map_or(0, |board| board.size().rows)
        ))),
    }
}

/// With `--rect`, checks that no row follows right below a board whose size line has been met.
pub(super) fn check_end(input: &mut Input, style: Style) -> Result<(), Error> {
    let Some(line) = input.peek().filter(|line| !row::is_empty(line)) else {
        return Ok(());
    };
    match size_line::announced(input, style)? {
        Some(_) => Ok(()),
        None => Err(line.whole_error("more rows than the size line says; expected a blank line")),
    }
}

pub(super) fn not_square(first: &Line, rows: usize, cols: usize) -> Error {
    first.whole_error(format!(
        "too few rows: the board that starts here has {rows}; expected {cols}, since boards are \
         square. For a rectangle, put a 'ROWS COLS' line above it or pass --rect"
    ))
}

/// Reads rows until the board is full. If the input ends first, the board comes back with too few.
fn read_rows(
    input: &mut Input,
    first: &Line,
    size: Option<Size>,
    style: Style,
) -> Result<Board, Error> {
    let spelling = Spelling::of(first.text(), style);
    let cols = size.map_or_else(|| spelling.split(first.text()).len(), |size| size.cols);
    let wanted = size.map(|size| size.rows).or((!style.rect).then_some(cols));
    let tabbed = row::tab_width(first, style);
    let (mut cells, mut rows) = (Cells::new(style), 0);
    while Some(rows) != wanted {
        let Some(line) = input.next_if(|line| !style.is_fence(line)) else { break };
        let text = line.text();
        if line.is_blank() && (tabbed.is_none() || row::tab_width(&line, style) != tabbed) {
            match wanted {
                Some(_) => continue,
                None => break,
            }
        }
        if text.len() != cols || !cells.push_clean(text) {
            if two_numbers(&line).is_some() && Spelling::of(text, style) != spelling {
                let message = "this looks like a size line; expected a row of the board above";
                return Err(line.whole_error(message));
            }
            let mut fields = spelling.for_row(text, cols, style).split(text);
            // A sheet may be wider than the board on it.
            while size.is_some() && fields.len() > cols && fields.last() == Some(&"") {
                fields.pop();
            }
            cells.push(&line, &fields)?;
            if fields.len() != cols {
                return Err(match size {
                    Some(_) => row::width_error(&line, &fields, cols, "as the size line says"),
                    None => uneven_error(input, first, rows, &line, style),
                });
            }
        }
        rows = checked_size(&line, rows + 1, cols)?.rows;
    }
    Ok(Board(Grid::from_vec(Size { rows, cols }, cells.bytes)))
}

/// The error for rows of different widths. The top `agreeing` rows are as wide as `first`, but
/// `odd`, the line just read, is not. The rows below show which of the two to blame.
pub(super) fn uneven_error(
    input: &mut Input,
    first: &Line,
    agreeing: usize,
    odd: &Line,
    style: Style,
) -> Error {
    let (first_fields, odd_fields) = (row::fields(first, style), row::fields(odd, style));
    let mut widths = vec![first_fields.len(); agreeing];
    widths.push(odd_fields.len());
    // Look no further down than a square would reach, since the next board may begin there.
    while widths.len() < first_fields.len().min(odd_fields.len()).max(3) {
        let Some(line) = input.next_if(|line| !(style.rect && line.is_blank())) else { break };
        widths.extend((!line.is_blank()).then(|| row::fields(&line, style).len()));
    }
    if row::odd_one_out(&widths) == Some((0, odd_fields.len())) {
        row::width_error(first, &first_fields, odd_fields.len(), "as in the rows below it")
    } else {
        row::width_error(odd, &odd_fields, first_fields.len(), "as in the board's first row")
    }
}
