/// A cell's place, counted from 0. Positions sort in reading order.
///
/// ```
/// # use gridcore::Pos;
/// assert!(Pos { row: 0, col: 9 } < Pos { row: 1, col: 0 });
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Pos {
    /// Rows above this cell.
    pub row: usize,
    /// Columns left of this cell.
    pub col: usize,
}

impl Pos {
    /// The cell at `row` and `col`. O(1).
    ///
    /// ```
    /// # use gridcore::Pos;
    /// assert_eq!(Pos::new(1, 2), Pos { row: 1, col: 2 });
    /// ```
    pub const fn new(row: usize, col: usize) -> Self {
        Self { row, col }
    }

    /// The number of king's moves to `other`. O(1).
    ///
    /// ```
    /// # use gridcore::Pos;
    /// assert_eq!(Pos::new(0, 5).distance(Pos::new(2, 1)), 4);
    /// ```
    pub fn distance(self, other: Self) -> usize {
        self.row.abs_diff(other.row).max(self.col.abs_diff(other.col))
    }

    /// The number of steps up, down, left or right to `other`. O(1).
    ///
    /// ```
    /// # use gridcore::Pos;
    /// assert_eq!(Pos::new(0, 5).manhattan_distance(Pos::new(2, 1)), 6);
    /// ```
    pub fn manhattan_distance(self, other: Self) -> usize {
        self.row.abs_diff(other.row) + self.col.abs_diff(other.col)
    }
}
