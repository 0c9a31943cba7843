//! Turned and mirrored copies of a grid.

use super::cells::Grid;
use crate::{Pos, Size};

impl<T: Clone> Grid<T> {
    /// A copy whose rows are the columns. O(cells).
    ///
    /// ```
    /// let grid = gridcore::Grid::from_text("abc\ndef").unwrap();
    /// assert_eq!(grid.transposed().to_string(), "ad\nbe\ncf\n");
    /// ```
    #[must_use]
    pub fn transposed(&self) -> Self {
        let Size { rows, cols } = self.size();
        Self::from_fn(Size::new(cols, rows), |pos| self[Pos::new(pos.col, pos.row)].clone())
    }

    /// A copy after a quarter turn clockwise. O(cells).
    ///
    /// ```
    /// let grid = gridcore::Grid::from_text("abc\ndef").unwrap();
    /// assert_eq!(grid.rotated_right().to_string(), "da\neb\nfc\n");
    /// ```
    #[must_use]
    pub fn rotated_right(&self) -> Self {
        let Size { rows, cols } = self.size();
        Self::from_fn(Size::new(cols, rows), |pos| {
            self[Pos::new(rows - 1 - pos.col, pos.row)].clone()
        })
    }

    /// A copy after a quarter turn anticlockwise. O(cells).
    ///
    /// ```
    /// let grid = gridcore::Grid::from_text("abc\ndef").unwrap();
    /// assert_eq!(grid.rotated_left().to_string(), "cf\nbe\nad\n");
    /// ```
    #[must_use]
    pub fn rotated_left(&self) -> Self {
        let Size { rows, cols } = self.size();
        Self::from_fn(Size::new(cols, rows), |pos| {
            self[Pos::new(pos.col, cols - 1 - pos.row)].clone()
        })
    }

    /// A copy with each row backwards. O(cells).
    ///
    /// ```
    /// let grid = gridcore::Grid::from_text("abc\ndef").unwrap();
    /// assert_eq!(grid.flipped_left_right().to_string(), "cba\nfed\n");
    /// ```
    #[must_use]
    pub fn flipped_left_right(&self) -> Self {
        let Size { rows, cols } = self.size();
        Self::from_fn(Size::new(rows, cols), |pos| {
            self[Pos::new(pos.row, cols - 1 - pos.col)].clone()
        })
    }

    /// A copy with the last row first. O(cells).
    ///
    /// ```
    /// let grid = gridcore::Grid::from_text("abc\ndef").unwrap();
    /// assert_eq!(grid.flipped_up_down().to_string(), "def\nabc\n");
    /// ```
    #[must_use]
    pub fn flipped_up_down(&self) -> Self {
        let Size { rows, cols } = self.size();
        Self::from_fn(Size::new(rows, cols), |pos| {
            self[Pos::new(rows - 1 - pos.row, pos.col)].clone()
        })
    }
}
