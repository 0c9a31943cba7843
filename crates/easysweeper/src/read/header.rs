//! Tells a `ROWS COLS` line from a row that happens to start with two clues.

use gridcore::{parse_count, Error, Line, Size};

use super::row::{self, Spelling};
use super::{checked_size, Boards};

/// The size that `line` would announce, if it holds two numbers and nothing else.
pub(super) fn two_numbers(line: &Line) -> Option<Size> {
    match line.words().take(3).map(parse_count).collect::<Option<Vec<_>>>()?[..] {
        [rows, cols] => Some(Size { rows, cols }),
        _ => None,
    }
}

impl Boards<'_> {
    /// The size that `line` announces, or `None` if it is a row.
    pub(super) fn header(&mut self, line: &Line) -> Result<Option<Size>, Error> {
        let Some(size @ Size { rows, cols }) = two_numbers(line) else { return Ok(None) };
        let is_header = match row::cells(line, Spelling::of(line)) {
            Ok(cells) if cells[..2].iter().all(u8::is_ascii_digit) => {
                self.weigh(line, size, cells.len())?
            }
            Ok(_) => false,
            Err(_) => true,
        };
        is_header.then(|| checked_size(line, rows, cols)).transpose()
    }

    /// Whether `line`, which reads as a row of `width` cells too, is a header. Past two, those
    /// cells are empty fields, as a spreadsheet pads a short line. The line below usually tells.
    fn weigh(&mut self, line: &Line, size: Size, width: usize) -> Result<bool, Error> {
        let (below, after_blank) = self.first_line(Some(size))?;
        let Some(below) = below else { return Ok(!self.rect) };
        let spelling = Spelling::of(&below);
        let width_below = row::cells(&below, spelling).map(|cells| cells.len()).ok();
        self.lines.unread(below);

        let continues = spelling == Spelling::of(line) && width_below.unwrap_or(width) == width;
        let as_row = continues || (self.rect && after_blank);
        let as_header = size.rows > 0 && width_below == Some(size.cols);
        if !(as_row && as_header) {
            return Ok(!as_row && (width == 2 || as_header));
        }
        // Padding always fits both, so look closer. A corner sees four cells, and an edge six.
        if width > 2 && (size.rows > 4 || size.cols > 6) {
            return Ok(true);
        } else if width > 2 && !self.rect && size.rows + 1 != size.cols {
            return Ok(false);
        }
        Err(line.whole_error(format!(
            "this line can be read two ways: as a size header (a board of {} rows and {} columns), \
             or as a row of two clues. For a header, put the rows right below it, with nothing \
             between their cells. For a row, write it with nothing between its cells",
            size.rows, size.cols
        )))
    }
}
