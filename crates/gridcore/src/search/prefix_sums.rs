//! Sums over rectangles.

use std::ops::{Add, Sub};

use crate::{Grid, Pos, Rect, Size};

/// Gives the sum over any rectangle of a grid in O(1). [`Grid::prefix_sums`] makes it.
///
/// ```
/// # use gridcore::{Grid, Pos, Rect, Size};
/// let sums = Grid::from_vec(Size::new(2, 3), vec![1, 2, 3, 4, 5, 6]).prefix_sums(|&cell| cell);
/// assert_eq!(sums.sum(Rect::between(Pos::new(0, 1), Pos::new(1, 2))), 2 + 3 + 5 + 6);
/// ```
#[derive(Clone, Debug)]
pub struct PrefixSums<N> {
    size: Size,
    /// For each position, the sum of the cells that are both above it and left of it. So this grid
    /// has one more row and one more column.
    before: Grid<N>,
}

impl<T> Grid<T> {
    /// Prepares sums of `value`, which turns a cell into a number.
    ///
    /// Pick a type `N` that holds the sum over every rectangle: it overflows as its `+` and `-` do.
    /// O(cells), with one `N` for each cell.
    ///
    /// ```
    /// # use gridcore::{Grid, Pos, Rect};
    /// let trees = Grid::from_text("*.*\n**.")?.prefix_sums(|&cell| u32::from(cell == '*'));
    /// assert_eq!(trees.sum(Rect::between(Pos::new(0, 0), Pos::new(1, 1))), 3);
    /// # Ok::<(), gridcore::Error>(())
    /// ```
    pub fn prefix_sums<N>(&self, mut value: impl FnMut(&T) -> N) -> PrefixSums<N>
    where
        N: Copy + Default + Add<Output = N>,
    {
        let size = self.size();
        let mut before = Grid::filled(Size::new(size.rows + 1, size.cols + 1), N::default());
        for (row, cells) in self.rows().enumerate() {
            let mut in_row = N::default();
            for (col, cell) in cells.iter().enumerate() {
                in_row = in_row + value(cell);
                before[Pos::new(row + 1, col + 1)] = before[Pos::new(row, col + 1)] + in_row;
            }
        }
        PrefixSums { size, before }
    }
}

impl<N: Copy + Default + Sub<Output = N>> PrefixSums<N> {
    /// The sum over `rect`, which is zero if that has no cells. Panics if a cell of it is outside.
    /// O(1).
    ///
    /// ```
    /// # use gridcore::{Grid, Pos, Size};
    /// let size = Size::square(9);
    /// let sums = Grid::filled(size, 1).prefix_sums(|&cell| cell);
    /// assert_eq!(sums.sum(size.around(Pos::new(0, 4), 2)), 3 * 5);
    /// ```
    #[track_caller]
    pub fn sum(&self, rect: Rect) -> N {
        let Rect { corner: Pos { row: top, col: left }, size: Size { rows, cols } } = rect;
        if rows == 0 || cols == 0 {
            return N::default();
        }
        self.size.check(Pos::new(top.saturating_add(rows - 1), left.saturating_add(cols - 1)));
        // Each difference is the sum over a rectangle, so an unsigned `N` never drops below zero.
        let above =
            |row| self.before[Pos::new(row, left + cols)] - self.before[Pos::new(row, left)];
        above(top + rows) - above(top)
    }
}
