//! Moves from cell to cell, which end or wrap at the edges.

use super::direction::Direction;
use super::offset::Offset;
use super::pos::Pos;
use super::size::Size;

impl Size {
    /// The neighbour of `pos`, or `None` past the edge. O(1).
    ///
    /// ```
    /// # use gridcore::{Direction, Pos, Size};
    /// let (size, corner) = (Size::square(3), Pos::new(0, 0));
    /// assert_eq!(size.step(corner, Direction::Down), Some(Pos::new(1, 0)));
    /// assert_eq!(size.step(corner, Direction::Up), None);
    /// ```
    pub fn step(self, Pos { row, col }: Pos, direction: Direction) -> Option<Pos> {
        let next = match direction {
            Direction::Up => Pos { row: row.checked_sub(1)?, col },
            Direction::Down => Pos { row: row.checked_add(1)?, col },
            Direction::Left => Pos { row, col: col.checked_sub(1)? },
            Direction::Right => Pos { row, col: col.checked_add(1)? },
        };
        self.contains(next).then_some(next)
    }

    /// Where `offset` leads from `pos`, or `None` if that is outside. O(1).
    ///
    /// ```
    /// # use gridcore::{Offset, Pos, Size};
    /// let (size, pos) = (Size::square(3), Pos::new(2, 0));
    /// assert_eq!(size.shift(pos, Offset::new(-2, 1)), Some(Pos::new(0, 1)));
    /// assert_eq!(size.shift(pos, Offset::new(0, -1)), None);
    /// ```
    #[inline]
    pub fn shift(self, pos: Pos, offset: Offset) -> Option<Pos> {
        let row = pos.row.checked_add_signed(offset.rows)?;
        let col = pos.col.checked_add_signed(offset.cols)?;
        Some(Pos { row, col }).filter(|&next| self.contains(next))
    }

    /// As [`step`](Self::step), but what leaves at one edge comes back at the opposite one. Panics
    /// if `pos` is outside. O(1).
    ///
    /// ```
    /// # use gridcore::{Direction, Pos, Size};
    /// assert_eq!(Size::new(2, 5).wrapping_step(Pos::new(1, 0), Direction::Left), Pos::new(1, 4));
    /// ```
    #[inline]
    #[track_caller]
    pub fn wrapping_step(self, pos: Pos, direction: Direction) -> Pos {
        self.wrapping_shift(pos, direction.offset())
    }

    /// As [`shift`](Self::shift), but wraps at the edges, however often. Panics if `pos` is
    /// outside. O(1).
    ///
    /// ```
    /// # use gridcore::{Offset, Pos, Size};
    /// let size = Size::square(10);
    /// assert_eq!(size.wrapping_shift(Pos::new(0, 0), Offset::new(-1, 123)), Pos::new(9, 3));
    /// ```
    #[inline]
    #[track_caller]
    pub fn wrapping_shift(self, pos: Pos, offset: Offset) -> Pos {
        self.check(pos);
        let wrap = |at: usize, by: isize, length: usize| match at.checked_add_signed(by) {
            // Most moves stay inside, and need no division.
            Some(next) if next < length => next,
            _ => (at as i128 + by as i128).rem_euclid(length as i128) as usize,
        };
        Pos::new(wrap(pos.row, offset.rows, self.rows), wrap(pos.col, offset.cols, self.cols))
    }

    /// The steps along `path`, which may wrap at the edges. Panics if a cell is outside, or is not
    /// one step from the cell before it. O(path).
    ///
    /// ```
    /// # use gridcore::{Direction, Pos, Size};
    /// let path = [Pos::new(0, 0), Pos::new(1, 0), Pos::new(1, 4)];
    /// assert!(Size::new(2, 5).directions(&path).eq([Direction::Down, Direction::Left]));
    /// ```
    #[track_caller]
    pub fn directions(self, path: &[Pos]) -> impl Iterator<Item = Direction> {
        // All are checked now, so that a panic can name the caller's line.
        for &pos in path {
            self.check(pos);
        }
        let mut steps = Vec::new();
        for pair in path.windows(2) {
            let (from, to) = (pair[0], pair[1]);
            // Where a side is two cells long, both ways lead there, and the plain one is meant.
            let plain = Direction::ALL.into_iter().find(|&way| self.step(from, way) == Some(to));
            let wraps = |&way: &Direction| self.wrapping_step(from, way) == to;
            match plain.or_else(|| Direction::ALL.into_iter().find(wraps)) {
                Some(step) => steps.push(step),
                None => panic!("{from:?} and {to:?} share no side"),
            }
        }
        steps.into_iter()
    }

    /// The cells inside that share a side with `pos`, in reading order. O(1).
    ///
    /// ```
    /// # use gridcore::{Pos, Size};
    /// assert!(Size::square(3).neighbours4(Pos::new(0, 0)).eq([Pos::new(0, 1), Pos::new(1, 0)]));
    /// ```
    #[inline]
    pub fn neighbours4(self, pos: Pos) -> impl Iterator<Item = Pos> {
        self.neighbours(pos, &Offset::SIDES)
    }

    /// The cells inside that share a side or a corner with `pos`, in reading order. O(1).
    ///
    /// ```
    /// # use gridcore::{Pos, Size};
    /// assert_eq!(Size::square(3).neighbours8(Pos::new(0, 1)).count(), 5);
    /// ```
    #[inline]
    pub fn neighbours8(self, pos: Pos) -> impl Iterator<Item = Pos> {
        self.neighbours(pos, &Offset::KING)
    }

    /// The cells inside to which `offsets` lead from `pos`, in their order. O(1) for each offset.
    ///
    /// ```
    /// # use gridcore::{Offset, Pos, Size};
    /// let jumps = Size::square(8).neighbours(Pos::new(0, 0), &Offset::KNIGHT);
    /// assert!(jumps.eq([Pos::new(1, 2), Pos::new(2, 1)]));
    /// ```
    #[inline]
    pub fn neighbours(self, pos: Pos, offsets: &[Offset]) -> impl Iterator<Item = Pos> + '_ {
        offsets.iter().filter_map(move |&offset| self.shift(pos, offset))
    }
}
