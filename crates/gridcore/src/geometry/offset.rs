use std::ops::{Add, Mul, Neg, Sub};

use super::pos::Pos;

/// A signed move. [`Size::shift`](crate::Size::shift) applies it to a position.
///
/// Offsets can be added, subtracted, negated and scaled in O(1), and overflow as `isize` does. So
/// one can also stand for a place on an endless plane.
///
/// ```
/// # use gridcore::Offset;
/// let (a, b) = (Offset::new(-1, 2), Offset::new(0, 1));
/// assert_eq!(a * 3 + b, Offset { rows: -3, cols: 7 });
/// assert_eq!(a - b, -Offset::new(1, -1));
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Offset {
    /// Rows down, or up if negative.
    pub rows: isize,
    /// Columns right, or left if negative.
    pub cols: isize,
}

impl Offset {
    /// The moves to the four cells that share a side, in reading order.
    ///
    /// ```
    /// # use gridcore::Offset;
    /// assert_eq!(Offset::SIDES[0], Offset::new(-1, 0));
    /// ```
    pub const SIDES: [Self; 4] =
        [Self::new(-1, 0), Self::new(0, -1), Self::new(0, 1), Self::new(1, 0)];

    /// The moves to the eight cells that share a side or a corner, in reading order.
    ///
    /// ```
    /// # use gridcore::Offset;
    /// assert_eq!(Offset::KING[0], Offset::new(-1, -1));
    /// ```
    pub const KING: [Self; 8] = [
        Self::new(-1, -1),
        Self::new(-1, 0),
        Self::new(-1, 1),
        Self::new(0, -1),
        Self::new(0, 1),
        Self::new(1, -1),
        Self::new(1, 0),
        Self::new(1, 1),
    ];

    /// The eight moves of a chess knight, in reading order.
    ///
    /// ```
    /// # use gridcore::Offset;
    /// assert_eq!(Offset::KNIGHT[0], Offset::new(-2, -1));
    /// ```
    pub const KNIGHT: [Self; 8] = [
        Self::new(-2, -1),
        Self::new(-2, 1),
        Self::new(-1, -2),
        Self::new(-1, 2),
        Self::new(1, -2),
        Self::new(1, 2),
        Self::new(2, -1),
        Self::new(2, 1),
    ];

    /// The move by `rows` down and `cols` right. O(1).
    ///
    /// ```
    /// # use gridcore::Offset;
    /// assert_eq!(Offset::new(-1, 2), Offset { rows: -1, cols: 2 });
    /// ```
    pub const fn new(rows: isize, cols: isize) -> Self {
        Self { rows, cols }
    }

    /// The move that leads from `from` to `to`. O(1).
    ///
    /// ```
    /// # use gridcore::{Offset, Pos};
    /// assert_eq!(Offset::between(Pos::new(3, 1), Pos::new(0, 2)), Offset::new(-3, 1));
    /// ```
    pub fn between(from: Pos, to: Pos) -> Self {
        Self::new(to.row.wrapping_sub(from.row) as isize, to.col.wrapping_sub(from.col) as isize)
    }
}

impl Add for Offset {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self::new(self.rows + other.rows, self.cols + other.cols)
    }
}

impl Sub for Offset {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self::new(self.rows - other.rows, self.cols - other.cols)
    }
}

impl Neg for Offset {
    type Output = Self;

    fn neg(self) -> Self {
        Self::new(-self.rows, -self.cols)
    }
}

impl Mul<isize> for Offset {
    type Output = Self;

    fn mul(self, times: isize) -> Self {
        Self::new(self.rows * times, self.cols * times)
    }
}
