//! Places and extents. All are `Copy`, so a loop over neighbours borrows no grid.

/// A cell's place, counted from 0. Positions sort in reading order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Pos {
    /// Rows above this cell.
    pub row: usize,
    /// Columns left of this cell.
    pub col: usize,
}

impl Pos {
    /// The number of king's moves to `other`.
    pub fn distance(self, other: Self) -> usize {
        self.row.abs_diff(other.row).max(self.col.abs_diff(other.col))
    }
}

/// One of the four ways to a cell that shares a side.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Direction {
    Up,
    Down,
    Left,
    Right,
}

/// The extent of a grid.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Size {
    /// The height.
    pub rows: usize,
    /// The width.
    pub cols: usize,
}

impl Size {
    /// `side` rows of `side` cells.
    pub fn square(side: usize) -> Self {
        Self { rows: side, cols: side }
    }

    /// The number of cells.
    pub fn area(self) -> usize {
        self.rows * self.cols
    }

    /// Whether `pos` lies inside, on both axes.
    pub fn contains(self, pos: Pos) -> bool {
        pos.row < self.rows && pos.col < self.cols
    }

    /// Every position, in reading order.
    pub fn positions(self) -> impl Iterator<Item = Pos> {
        Rect { corner: Pos { row: 0, col: 0 }, size: self }.positions()
    }

    /// The neighbour of `pos`, or `None` past the edge.
    pub fn step(self, Pos { row, col }: Pos, direction: Direction) -> Option<Pos> {
        let next = match direction {
            Direction::Up => Pos { row: row.checked_sub(1)?, col },
            Direction::Down => Pos { row: row + 1, col },
            Direction::Left => Pos { row, col: col.checked_sub(1)? },
            Direction::Right => Pos { row, col: col + 1 },
        };
        self.contains(next).then_some(next)
    }

    /// The 3x3 block centred on `pos`, clipped at the edges. `pos` must lie inside.
    pub fn block(self, pos: Pos) -> impl Iterator<Item = Pos> {
        self.around(pos, 1).positions()
    }

    /// The cells within `radius` king's moves of `pos`, which must lie inside.
    pub fn around(self, pos: Pos, radius: usize) -> Rect {
        let corner =
            Pos { row: pos.row.saturating_sub(radius), col: pos.col.saturating_sub(radius) };
        let rows = self.rows.min(pos.row + radius + 1) - corner.row;
        let cols = self.cols.min(pos.col + radius + 1) - corner.col;
        Rect { corner, size: Size { rows, cols } }
    }

    /// Where a half turn about the centre takes `pos`, which must lie inside.
    pub fn opposite(self, pos: Pos) -> Pos {
        Pos { row: self.rows - 1 - pos.row, col: self.cols - 1 - pos.col }
    }
}

/// A rectangular part of a grid.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Rect {
    /// The top left cell.
    pub corner: Pos,
    /// The extent from there.
    pub size: Size,
}

impl Rect {
    /// Every position, in reading order.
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

#[cfg(test)]
mod tests {
    use super::*;

    const SIZE: Size = Size { rows: 3, cols: 4 };

    #[test]
    fn positions_come_in_reading_order() {
        let all: Vec<_> = SIZE.positions().map(|pos| pos.row * 4 + pos.col).collect();
        assert_eq!(all, (0..12).collect::<Vec<_>>());
        assert_eq!(Size { rows: 3, cols: 0 }.positions().count(), 0);
    }

    #[test]
    fn a_block_is_every_cell_within_one_move() {
        for centre in SIZE.positions() {
            let near = |p: &Pos| p.row.abs_diff(centre.row) < 2 && p.col.abs_diff(centre.col) < 2;
            assert!(SIZE.block(centre).eq(SIZE.positions().filter(near)), "{centre:?}");
        }
    }

    #[test]
    fn steps_stop_at_the_edges() {
        let corner = Pos { row: 0, col: 3 };
        assert_eq!(SIZE.step(corner, Direction::Up), None);
        assert_eq!(SIZE.step(corner, Direction::Right), None);
        assert_eq!(SIZE.step(corner, Direction::Down), Some(Pos { row: 1, col: 3 }));
        assert_eq!(SIZE.step(corner, Direction::Left), Some(Pos { row: 0, col: 2 }));
        assert_eq!(SIZE.opposite(corner), Pos { row: 2, col: 0 });
    }
}
