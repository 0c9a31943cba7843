//! How large a board may be.

use gridcore::{Error, Line, Size};

use crate::board::MAX_SIDE;

pub(super) const LIMITS: &str = "a board is at most 4096 cells a side";

/// Returns the size, or an error at `line` if no board may have that size.
pub(super) fn checked_size(line: &Line, rows: usize, cols: usize) -> Result<Size, Error> {
    if rows.max(cols) > MAX_SIDE {
        Err(line.whole_error(format!("the board is too large; {LIMITS}")))
    } else if rows.min(cols) == 0 {
        Err(line.whole_error("the board has no cells; expected at least 1 row and 1 column"))
    } else {
        Ok(Size { rows, cols })
    }
}
