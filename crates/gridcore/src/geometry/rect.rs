use super::pos::Pos;
use super::size::Size;

/// A rectangular part of a grid.
///
/// ```
/// # use gridcore::{Pos, Rect, Size};
/// let rect = Rect { corner: Pos::new(1, 1), size: Size::new(2, 3) };
/// assert_eq!(rect.positions().last(), Some(Pos::new(2, 3)));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Rect {
    /// The top left cell.
    pub corner: Pos,
    /// The extent from there.
    pub size: Size,
}

impl Rect {
    /// The rectangle that has the cells `a` and `b` in opposite corners, in any order. O(1).
    ///
    /// ```
    /// # use gridcore::{Pos, Rect, Size};
    /// let rect = Rect::between(Pos::new(2, 1), Pos::new(1, 3));
    /// assert_eq!(rect, Rect { corner: Pos::new(1, 1), size: Size::new(2, 3) });
    /// ```
    pub fn between(a: Pos, b: Pos) -> Self {
        Self {
            corner: Pos::new(a.row.min(b.row), a.col.min(b.col)),
            size: Size::new(a.row.abs_diff(b.row) + 1, a.col.abs_diff(b.col) + 1),
        }
    }

    /// Every position, in reading order. O(1) for each.
    ///
    /// ```
    /// # use gridcore::{Pos, Rect};
    /// let ends = [Pos::new(4, 1), Pos::new(4, 2)];
    /// assert!(Rect::between(ends[0], ends[1]).positions().eq(ends));
    /// ```
    pub fn positions(self) -> impl Iterator<Item = Pos> {
        let Self { corner, size } = self;
        let mut next = corner;
        (0..size.area()).map(move |_| {
            let pos = next;
            next.col += 1;
            if next.col == corner.col + size.cols {
                next = Pos { row: pos.row + 1, col: corner.col };
            }
            pos
        })
    }
}

impl Size {
    /// Every position, in reading order. O(1) for each.
    ///
    /// ```
    /// # use gridcore::{Pos, Size};
    /// assert_eq!(Size::new(2, 3).positions().nth(3), Some(Pos::new(1, 0)));
    /// ```
    pub fn positions(self) -> impl Iterator<Item = Pos> {
        Rect { corner: Pos { row: 0, col: 0 }, size: self }.positions()
    }

    /// The 3x3 block centred on `pos`, clipped at the edges, in reading order. O(1).
    ///
    /// ```
    /// # use gridcore::{Pos, Size};
    /// assert_eq!(Size::square(5).block(Pos::new(0, 2)).count(), 6);
    /// ```
    pub fn block(self, pos: Pos) -> impl Iterator<Item = Pos> {
        self.around(pos, 1).positions()
    }

    /// The cells inside that are within `radius` king's moves of `pos`. O(1).
    ///
    /// ```
    /// # use gridcore::{Pos, Rect, Size};
    /// let near = Size::square(9).around(Pos::new(1, 4), 2);
    /// assert_eq!(near, Rect::between(Pos::new(0, 2), Pos::new(3, 6)));
    /// ```
    #[inline]
    pub fn around(self, pos: Pos, radius: usize) -> Rect {
        let clip = |centre: usize, length: usize| {
            let first = centre.saturating_sub(radius).min(length);
            (first, length.min(centre.saturating_add(radius).saturating_add(1)) - first)
        };
        let ((row, rows), (col, cols)) = (clip(pos.row, self.rows), clip(pos.col, self.cols));
        Rect { corner: Pos { row, col }, size: Size { rows, cols } }
    }
}
