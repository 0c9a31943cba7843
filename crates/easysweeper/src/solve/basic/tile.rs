//! A tile is a piece of the board, 24 rows of 32 cells, stored as one bit for each cell.
//!
//! It owns the inner 22x30 cells and their clues. The ring around them is a copy of its neighbours'
//! cells, or is safe where the board ends.

use gridcore::Pos;

use crate::board::Cell;

/// The cells in a row of a tile, ring included: one for each bit of a lane.
pub(super) const WIDTH: usize = u32::BITS as usize;
/// The rows in one vector.
pub(super) const LANES: usize = 8;
/// The vectors in one plane.
const VECTORS: usize = 3;
/// The bits that a clue takes.
pub(super) const CLUE_BITS: usize = 4;
/// The rows that a tile owns.
pub(super) const ROWS: usize = VECTORS * LANES - 2;
/// The columns that a tile owns.
pub(super) const COLS: usize = WIDTH - 2;
/// The bits of a row that a tile owns: all but the first and the last.
pub(super) const OWN_COLUMNS: u32 = ((1 << COLS) - 1) << 1;

/// One bit for each cell. Row r is lane r / 3 of vector r % 3, so the rows above and below are
/// mostly the same lane of another vector, and need no shuffle.
#[derive(Clone, Copy)]
pub(super) struct Plane(pub [[u32; LANES]; VECTORS]);

impl Plane {
    pub const EMPTY: Self = Self([[0; LANES]; VECTORS]);
    pub const FULL: Self = Self([[!0; LANES]; VECTORS]);

    pub fn row(&self, row: usize) -> u32 {
        self.0[row % VECTORS][row / VECTORS]
    }

    /// One of the set cells, if there are some, but at most `limit`.
    #[inline(always)]
    pub fn one_of_few(&self, limit: u32) -> Option<Pos> {
        let rows = self.0.as_flattened();
        let count: u32 = rows.iter().map(|row| row.count_ones()).sum();
        if count > limit {
            return None;
        }
        let index = rows.iter().position(|&row| row != 0)?;
        let col = rows[index].trailing_zeros() as usize;
        Some(Pos { row: index % LANES * VECTORS + index / LANES, col })
    }

    pub fn row_mut(&mut self, row: usize) -> &mut u32 {
        &mut self.0[row % VECTORS][row / VECTORS]
    }
}

#[derive(Clone, Copy)]
pub(super) struct Known {
    pub mine: Plane,
    pub safe: Plane,
}

pub(super) struct Tile {
    /// The clues' four bits, lowest first. A cell without a clue holds a number above 11.
    pub clue: [Plane; CLUE_BITS],
    pub known: Known,
}

impl Tile {
    /// One of the tile's own cells. If a contradiction made it both, it reads as a mine.
    pub fn get(&self, pos: Pos) -> Cell {
        let is = |plane: &Plane| plane.row(pos.row + 1) >> (pos.col + 1) & 1 == 1;
        match (is(&self.known.mine), is(&self.known.safe)) {
            (true, _) => Cell::Mine,
            (false, true) => Cell::Safe,
            (false, false) => Cell::Unknown,
        }
    }

    pub fn set(&mut self, pos: Pos, cell: Cell) {
        *self.known.mine.row_mut(pos.row + 1) |= u32::from(cell == Cell::Mine) << (pos.col + 1);
        *self.known.safe.row_mut(pos.row + 1) |= u32::from(cell == Cell::Safe) << (pos.col + 1);
    }
}
