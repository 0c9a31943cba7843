use super::offset::Offset;

/// One of the four ways to a cell that shares a side.
///
/// `direction as usize` is its index in [`ALL`](Self::ALL), so a cell can keep a value for each.
///
/// ```
/// # use gridcore::Direction;
/// let mut seen = [false; 4];
/// seen[Direction::Left as usize] = true;
/// assert_eq!(seen, [false, false, true, false]);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Direction {
    /// Towards row 0.
    Up,
    /// Away from row 0.
    Down,
    /// Towards column 0.
    Left,
    /// Away from column 0.
    Right,
}

impl Direction {
    /// All four.
    ///
    /// ```
    /// # use gridcore::Direction;
    /// assert_eq!(Direction::ALL.map(Direction::letter), ['U', 'D', 'L', 'R']);
    /// ```
    pub const ALL: [Self; 4] = [Self::Up, Self::Down, Self::Left, Self::Right];

    /// The direction that `U`, `D`, `L` or `R` names. `None` for any other character. O(1).
    ///
    /// ```
    /// # use gridcore::Direction;
    /// assert_eq!(Direction::from_letter('L'), Some(Direction::Left));
    /// assert_eq!(Direction::from_letter('W'), None);
    /// ```
    pub fn from_letter(letter: char) -> Option<Self> {
        Self::ALL.into_iter().find(|direction| direction.letter() == letter)
    }

    /// `U`, `D`, `L` or `R`. O(1).
    ///
    /// ```
    /// assert_eq!(gridcore::Direction::Down.letter(), 'D');
    /// ```
    pub fn letter(self) -> char {
        match self {
            Self::Up => 'U',
            Self::Down => 'D',
            Self::Left => 'L',
            Self::Right => 'R',
        }
    }

    /// One step this way. O(1).
    ///
    /// ```
    /// # use gridcore::{Direction, Offset};
    /// assert_eq!(Direction::Up.offset() * 3, Offset::new(-3, 0));
    /// ```
    pub fn offset(self) -> Offset {
        match self {
            Self::Up => Offset::new(-1, 0),
            Self::Down => Offset::new(1, 0),
            Self::Left => Offset::new(0, -1),
            Self::Right => Offset::new(0, 1),
        }
    }

    /// The direction after a quarter turn clockwise. O(1).
    ///
    /// ```
    /// # use gridcore::Direction;
    /// assert_eq!(Direction::Up.turned_right(), Direction::Right);
    /// ```
    #[must_use]
    pub fn turned_right(self) -> Self {
        match self {
            Self::Up => Self::Right,
            Self::Right => Self::Down,
            Self::Down => Self::Left,
            Self::Left => Self::Up,
        }
    }

    /// The direction after a quarter turn anticlockwise. O(1).
    ///
    /// ```
    /// # use gridcore::Direction;
    /// assert_eq!(Direction::Up.turned_left(), Direction::Left);
    /// ```
    #[must_use]
    pub fn turned_left(self) -> Self {
        self.reversed().turned_right()
    }

    /// The way back. O(1).
    ///
    /// ```
    /// # use gridcore::Direction;
    /// assert_eq!(Direction::Up.reversed(), Direction::Down);
    /// ```
    #[must_use]
    pub fn reversed(self) -> Self {
        self.turned_right().turned_right()
    }
}
