//! The order in which a breadth-first search keeps its cells.

use crate::{Pos, Size};

/// Numbers the cells of a grid so that neighbours lie close together in memory.
///
/// A search spreads up and down as much as sideways, and in reading order each step up or down
/// misses the cache. So the rows are cut into bands, and a band is numbered column by column. With
/// bands of 2 rows:
///
/// ```text
/// 0  2  4  6
/// 1  3  5  7
/// 8 10 12 14
/// 9 11 13 15
/// ```
///
/// A border of one cell goes around the grid, so a step needs no test for the edge.
#[derive(Clone, Copy, Debug)]
pub(super) struct Bands {
    /// The rows in a band. It is a power of two, so that a mask can stand for a division.
    height: usize,
    /// The grid with its border, filled up to whole bands.
    padded: Size,
}

impl Bands {
    const MAX_HEIGHT: usize = 16;

    pub(super) fn new(size: Size) -> Self {
        // A grid with no cells may still have any number of rows, or of columns.
        let Size { rows, cols } = if size.area() == 0 { Size::new(0, 0) } else { size };
        let height = (rows + 2).next_power_of_two().min(Self::MAX_HEIGHT);
        let bands = (rows + 1) / height + 1;
        Self { height, padded: Size::new(bands * height, cols + 2) }
    }

    /// How many indices there are.
    pub(super) fn length(self) -> usize {
        self.padded.area()
    }

    /// How far the index moves with one step right.
    pub(super) fn column_step(self) -> usize {
        self.height
    }

    /// The index of `pos`, which must lie inside.
    #[inline]
    pub(super) fn index_of(self, pos: Pos) -> usize {
        let (row, col) = (pos.row + 1, pos.col + 1);
        let in_band = row & (self.height - 1);
        (row - in_band) * self.padded.cols + col * self.height + in_band
    }

    /// The indices above, left of, right of and below that of a cell of the grid.
    #[inline]
    pub(super) fn sides_of(self, index: usize) -> [usize; 4] {
        let last = self.height - 1;
        let to_next_band = self.padded.cols * self.height - last;
        let up = if index & last == 0 { to_next_band } else { 1 };
        let down = if index & last == last { to_next_band } else { 1 };
        [index - up, index - self.height, index + self.height, index + down]
    }
}
