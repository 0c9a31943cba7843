use std::fmt;
use std::ops::{Index, IndexMut};

use crate::{Pos, Size};

/// A rectangle of cells, stored row by row.
///
/// Indexing takes constant time and panics outside the grid on either axis, so a column never
/// runs into the next row.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Grid<T> {
    size: Size,
    cells: Vec<T>,
}

impl<T> Grid<T> {
    /// Calls `cell` for each position, in reading order.
    pub fn from_fn(size: Size, cell: impl FnMut(Pos) -> T) -> Self {
        Self { size, cells: size.positions().map(cell).collect() }
    }

    /// Takes `cells` in reading order. Panics unless they fill `size` exactly.
    pub fn from_vec(size: Size, cells: Vec<T>) -> Self {
        assert_eq!(cells.len(), size.area(), "the cells must fill {size:?}");
        Self { size, cells }
    }

    /// A grid with `value` in every cell.
    pub fn filled(size: Size, value: T) -> Self
    where
        T: Clone,
    {
        Self { size, cells: vec![value; size.area()] }
    }

    /// The grid's extent.
    pub fn size(&self) -> Size {
        self.size
    }

    /// All cells, in reading order.
    pub fn cells(&self) -> &[T] {
        &self.cells
    }

    /// The rows, from the top. A grid with no cells has none.
    pub fn rows(&self) -> impl Iterator<Item = &[T]> {
        self.cells.chunks_exact(self.size.cols.max(1))
    }

    /// A grid of the same size, made by calling `change` in reading order.
    pub fn map<U>(&self, change: impl FnMut(&T) -> U) -> Grid<U> {
        Grid { size: self.size, cells: self.cells.iter().map(change).collect() }
    }

    fn offset(&self, pos: Pos) -> usize {
        assert!(self.size.contains(pos), "position outside the grid");
        pos.row * self.size.cols + pos.col
    }
}

impl<T> Index<Pos> for Grid<T> {
    type Output = T;

    fn index(&self, pos: Pos) -> &T {
        &self.cells[self.offset(pos)]
    }
}

impl<T> IndexMut<Pos> for Grid<T> {
    fn index_mut(&mut self, pos: Pos) -> &mut T {
        let offset = self.offset(pos);
        &mut self.cells[offset]
    }
}

impl<T: fmt::Display> fmt::Display for Grid<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for row in self.rows() {
            row.iter().try_for_each(|cell| cell.fmt(f))?;
            writeln!(f)?;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn numbered() -> Grid<usize> {
        Grid::from_fn(Size { rows: 2, cols: 3 }, |pos| 10 * pos.row + pos.col)
    }

    #[test]
    fn rows_and_indices_agree() {
        let grid = numbered().map(|cell| cell + 1);
        assert_eq!(grid.rows().collect::<Vec<_>>(), [[1, 2, 3], [11, 12, 13]]);
        assert_eq!(grid[Pos { row: 1, col: 2 }], 13);
    }

    #[test]
    #[should_panic(expected = "outside the grid")]
    fn a_column_does_not_run_into_the_next_row() {
        numbered()[Pos { row: 0, col: 3 }] = 0;
    }
}
