use std::ops::{Index, IndexMut};

use crate::{Pos, Size};

/// A rectangle of cells, stored row by row.
///
/// `grid[pos]` takes O(1). It panics outside the grid on either axis, in a release build too, so a
/// column never runs into the next row. The message names your line, the position and the size.
///
/// ```
/// # use gridcore::{Grid, Pos, Size};
/// let mut grid = Grid::filled(Size::new(2, 3), '.');
/// grid[Pos::new(1, 2)] = '#';
/// assert_eq!(grid.to_string(), "...\n..#\n");
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Grid<T> {
    size: Size,
    cells: Vec<T>,
}

impl<T> Grid<T> {
    /// Calls `cell` for each position, in reading order. O(cells).
    ///
    /// ```
    /// # use gridcore::{Grid, Size};
    /// let grid = Grid::from_fn(Size::new(2, 3), |pos| pos.row + pos.col);
    /// assert_eq!(grid.to_string(), "012\n123\n");
    /// ```
    pub fn from_fn(size: Size, cell: impl FnMut(Pos) -> T) -> Self {
        Self { size, cells: size.positions().map(cell).collect() }
    }

    /// Takes `cells` in reading order. Panics unless they fill `size` exactly. O(1).
    ///
    /// ```
    /// # use gridcore::{Grid, Size};
    /// assert_eq!(Grid::from_vec(Size::square(2), vec![1, 2, 3, 4]).to_string(), "12\n34\n");
    /// ```
    #[track_caller]
    pub fn from_vec(size: Size, cells: Vec<T>) -> Self {
        assert_eq!(cells.len(), size.area(), "the cells must fill {size:?}");
        Self { size, cells }
    }

    /// A grid with `value` in every cell. O(cells).
    ///
    /// ```
    /// # use gridcore::{Grid, Size};
    /// assert_eq!(Grid::filled(Size::new(1, 3), 0).cells(), [0, 0, 0]);
    /// ```
    pub fn filled(size: Size, value: T) -> Self
    where
        T: Clone,
    {
        Self { size, cells: vec![value; size.area()] }
    }

    /// The grid's extent. O(1).
    ///
    /// ```
    /// # use gridcore::{Grid, Size};
    /// assert_eq!(Grid::from_text("abc\ndef").unwrap().size(), Size { rows: 2, cols: 3 });
    /// ```
    pub fn size(&self) -> Size {
        self.size
    }

    /// The cell at `pos`, or `None` outside. O(1).
    ///
    /// ```
    /// # use gridcore::{Grid, Pos};
    /// let grid = Grid::from_text("ab\ncd").unwrap();
    /// assert_eq!(grid.get(Pos::new(1, 0)), Some(&'c'));
    /// assert_eq!(grid.get(Pos::new(0, 2)), None);
    /// ```
    pub fn get(&self, pos: Pos) -> Option<&T> {
        self.size.contains(pos).then(|| &self[pos])
    }

    /// The cell at `pos`, to be changed, or `None` outside. O(1).
    ///
    /// ```
    /// # use gridcore::{Grid, Pos};
    /// let mut grid = Grid::from_text("ab").unwrap();
    /// if let Some(cell) = grid.get_mut(Pos::new(0, 1)) {
    ///     *cell = '!';
    /// }
    /// assert_eq!(grid.to_string(), "a!\n");
    /// ```
    pub fn get_mut(&mut self, pos: Pos) -> Option<&mut T> {
        self.size.contains(pos).then(|| &mut self[pos])
    }

    /// Exchanges two cells. Panics if either is outside. O(1).
    ///
    /// ```
    /// # use gridcore::{Grid, Pos};
    /// let mut grid = Grid::from_text("ab\ncd").unwrap();
    /// grid.swap(Pos::new(0, 0), Pos::new(1, 1));
    /// assert_eq!(grid.to_string(), "db\nca\n");
    /// ```
    #[track_caller]
    pub fn swap(&mut self, a: Pos, b: Pos) {
        let (a, b) = (self.index_of(a), self.index_of(b));
        self.cells.swap(a, b);
    }

    /// All cells, in reading order. O(1).
    ///
    /// ```
    /// let grid = gridcore::Grid::from_text("ab\ncd").unwrap();
    /// assert_eq!(grid.cells(), ['a', 'b', 'c', 'd']);
    /// ```
    pub fn cells(&self) -> &[T] {
        &self.cells
    }

    /// Each position with its cell, in reading order. O(1) for each.
    ///
    /// ```
    /// # use gridcore::{Grid, Pos};
    /// let grid = Grid::from_text("ab\ncd").unwrap();
    /// assert_eq!(grid.enumerate().nth(2), Some((Pos::new(1, 0), &'c')));
    /// ```
    pub fn enumerate(&self) -> impl Iterator<Item = (Pos, &T)> {
        self.size.positions().zip(&self.cells)
    }

    /// The first position that holds `value`, in reading order. O(cells).
    ///
    /// ```
    /// # use gridcore::{Grid, Pos};
    /// let grid = Grid::from_text("..\nS.").unwrap();
    /// assert_eq!(grid.find('S'), Some(Pos::new(1, 0)));
    /// assert_eq!(grid.find('E'), None);
    /// ```
    pub fn find(&self, value: T) -> Option<Pos>
    where
        T: PartialEq,
    {
        self.find_all(value).next()
    }

    /// Every position that holds `value`, in reading order. O(cells) in all.
    ///
    /// ```
    /// # use gridcore::{Grid, Pos};
    /// let grid = Grid::from_text("#.\n.#").unwrap();
    /// assert!(grid.find_all('#').eq([Pos::new(0, 0), Pos::new(1, 1)]));
    /// ```
    pub fn find_all(&self, value: T) -> impl Iterator<Item = Pos> + '_
    where
        T: PartialEq,
    {
        self.enumerate().filter(move |(_, cell)| **cell == value).map(|(pos, _)| pos)
    }

    /// One row. Panics if there is no such row. O(1).
    ///
    /// ```
    /// let grid = gridcore::Grid::from_text("ab\ncd").unwrap();
    /// assert_eq!(grid.row(1), ['c', 'd']);
    /// ```
    #[track_caller]
    pub fn row(&self, row: usize) -> &[T] {
        let Size { rows, cols } = self.size;
        assert!(row < rows, "row {row} is outside the {rows} x {cols} grid");
        &self.cells[row * cols..][..cols]
    }

    /// One row, to be changed. Panics if there is no such row. O(1).
    ///
    /// ```
    /// let mut grid = gridcore::Grid::from_text("abc\ndef").unwrap();
    /// grid.row_mut(1).rotate_left(1);
    /// assert_eq!(grid.to_string(), "abc\nefd\n");
    /// ```
    #[track_caller]
    pub fn row_mut(&mut self, row: usize) -> &mut [T] {
        let cols = self.row(row).len();
        &mut self.cells[row * cols..][..cols]
    }

    /// The rows, from the top. A grid with no cells has none. O(1) for each.
    ///
    /// ```
    /// let grid = gridcore::Grid::from_text("ab\ncd").unwrap();
    /// assert!(grid.rows().map(String::from_iter).eq(["ab", "cd"]));
    /// ```
    pub fn rows(&self) -> impl Iterator<Item = &[T]> {
        self.cells.chunks_exact(self.size.cols.max(1))
    }

    /// The cells of one column, from the top. Panics if there is no such column. O(1) for each.
    ///
    /// ```
    /// let grid = gridcore::Grid::from_text("ab\ncd").unwrap();
    /// assert_eq!(String::from_iter(grid.column(1)), "bd");
    /// ```
    #[track_caller]
    pub fn column(&self, col: usize) -> impl DoubleEndedIterator<Item = &T> {
        let Size { rows, cols } = self.size;
        assert!(col < cols, "column {col} is outside the {rows} x {cols} grid");
        self.cells.chunks_exact(cols).map(move |row| &row[col])
    }

    /// The columns, from the left. A grid with no cells has none. O(1) for each cell.
    ///
    /// ```
    /// let grid = gridcore::Grid::from_text("ab\ncd").unwrap();
    /// assert!(grid.columns().map(String::from_iter).eq(["ac", "bd"]));
    /// ```
    pub fn columns(&self) -> impl Iterator<Item = impl DoubleEndedIterator<Item = &T>> {
        (0..self.size.cols.min(self.cells.len())).map(|col| self.column(col))
    }

    /// A grid of the same size, made by calling `change` in reading order. O(cells).
    ///
    /// ```
    /// let grid = gridcore::Grid::from_text("#.").unwrap();
    /// assert_eq!(grid.map(|&cell| cell == '#').cells(), [true, false]);
    /// ```
    pub fn map<U>(&self, change: impl FnMut(&T) -> U) -> Grid<U> {
        Grid { size: self.size, cells: self.cells.iter().map(change).collect() }
    }

    #[track_caller]
    fn index_of(&self, pos: Pos) -> usize {
        self.size.check(pos);
        pos.row * self.size.cols + pos.col
    }
}

impl<T> Index<Pos> for Grid<T> {
    type Output = T;

    #[track_caller]
    fn index(&self, pos: Pos) -> &T {
        &self.cells[self.index_of(pos)]
    }
}

impl<T> IndexMut<Pos> for Grid<T> {
    #[track_caller]
    fn index_mut(&mut self, pos: Pos) -> &mut T {
        let index = self.index_of(pos);
        &mut self.cells[index]
    }
}
