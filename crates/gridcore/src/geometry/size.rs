use super::pos::Pos;

/// The extent of a grid. It knows the edges, so it is what finds a cell's neighbours.
///
/// ```
/// # use gridcore::{Grid, Pos, Size};
/// let size = Size { rows: 2, cols: 3 };
/// let mut grid = Grid::filled(size, '.');
/// for pos in size.neighbours4(Pos::new(0, 0)) {
///     grid[pos] = '#';
/// }
/// assert_eq!(grid.to_string(), ".#.\n#..\n");
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Size {
    /// The height.
    pub rows: usize,
    /// The width.
    pub cols: usize,
}

impl Size {
    /// `rows` rows of `cols` cells. O(1).
    ///
    /// ```
    /// # use gridcore::Size;
    /// assert_eq!(Size::new(2, 3), Size { rows: 2, cols: 3 });
    /// ```
    pub const fn new(rows: usize, cols: usize) -> Self {
        Self { rows, cols }
    }

    /// `side` rows of `side` cells. O(1).
    ///
    /// ```
    /// # use gridcore::Size;
    /// assert_eq!(Size::square(8), Size::new(8, 8));
    /// ```
    pub fn square(side: usize) -> Self {
        Self { rows: side, cols: side }
    }

    /// The number of cells. It overflows as `rows * cols` does. O(1).
    ///
    /// ```
    /// assert_eq!(gridcore::Size::new(2, 3).area(), 6);
    /// ```
    pub fn area(self) -> usize {
        self.rows * self.cols
    }

    /// Whether `pos` lies inside, on both axes. O(1).
    ///
    /// ```
    /// # use gridcore::{Pos, Size};
    /// assert!(Size::new(2, 3).contains(Pos::new(1, 2)));
    /// assert!(!Size::new(2, 3).contains(Pos::new(0, 3)));
    /// ```
    pub fn contains(self, pos: Pos) -> bool {
        pos.row < self.rows && pos.col < self.cols
    }

    /// Where a half turn about the centre takes `pos`. Panics if `pos` is outside. O(1).
    ///
    /// ```
    /// # use gridcore::{Pos, Size};
    /// assert_eq!(Size::new(2, 3).opposite(Pos::new(0, 0)), Pos::new(1, 2));
    /// ```
    #[inline]
    #[track_caller]
    pub fn opposite(self, pos: Pos) -> Pos {
        self.check(pos);
        Pos { row: self.rows - 1 - pos.row, col: self.cols - 1 - pos.col }
    }

    /// Panics, at the line that called into this crate, unless `pos` lies inside.
    #[inline]
    #[track_caller]
    pub(crate) fn check(self, pos: Pos) {
        if !self.contains(pos) {
            outside(pos, self);
        }
    }
}

/// Apart from the check, so that a loop over cells never prepares the message.
#[cold]
#[track_caller]
fn outside(Pos { row, col }: Pos, Size { rows, cols }: Size) -> ! {
    panic!("row {row}, column {col} is outside the {rows} x {cols} grid")
}
