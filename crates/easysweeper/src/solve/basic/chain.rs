//! Follows a chain of deductions along a row, clue by clue.
//!
//! Where each clue must wait for the one before it, a pass over a whole tile settles only a cell
//! or two. The walk may miss clues, since passes go on until they find nothing. Down a column each
//! step needs other rows, and is no quicker than a pass.
//!
//! Places count the tile's ring. All is inlined by force, as in the kernel.

use gridcore::Pos;

use super::tile::{Plane, Tile, CLUE_BITS, COLS, ROWS, WIDTH};

/// The cells of a band that the clue in column 1 sees.
const BLOCK: u128 = 0b111 | 0b111 << WIDTH | 0b111 << (2 * WIDTH);

/// Finds a clue that sees `cell` and settles something, and goes along its row while the clues
/// there do too. Returns how many did.
#[inline(always)]
pub(super) fn follow(tile: &mut Tile, cell: Pos) -> usize {
    for row in cell.row.max(2) - 1..(cell.row + 2).min(ROWS + 1) {
        let mut band = Band::around(tile, row);
        for start in cell.col.max(2) - 1..cell.col + 2 {
            if !band.apply(start) {
                continue;
            }
            let (mut left, mut right) = (start, start);
            while band.apply(right + 1) {
                right += 1;
            }
            while band.apply(left - 1) {
                left -= 1;
            }
            band.store(tile, row);
            return right - left + 1;
        }
    }
    0
}

/// A row of clues, and the three rows of cells that they see, end to end.
struct Band {
    clue: [u32; CLUE_BITS],
    mine: u128,
    unknown: u128,
}

impl Band {
    #[inline(always)]
    fn around(tile: &Tile, row: usize) -> Self {
        let [ones, twos, fours, eights] = &tile.clue;
        let (mine, safe) = (three_rows(&tile.known.mine, row), three_rows(&tile.known.safe, row));
        Self {
            clue: [ones.row(row), twos.row(row), fours.row(row), eights.row(row)],
            mine,
            unknown: !(mine | safe),
        }
    }

    #[inline(always)]
    fn store(&self, tile: &mut Tile, row: usize) {
        for down in 0..3 {
            let mine = (self.mine >> (down * WIDTH)) as u32;
            let unknown = (self.unknown >> (down * WIDTH)) as u32;
            *tile.known.mine.row_mut(row - 1 + down) = mine;
            *tile.known.safe.row_mut(row - 1 + down) |= !(mine | unknown);
        }
    }

    /// Applies both rules to the clue in `col`, if there is one. Returns whether it settles any cell.
    #[inline(always)]
    fn apply(&mut self, col: usize) -> bool {
        if !(1..=COLS).contains(&col) {
            return false;
        }
        let block = BLOCK << (col - 1);
        let open = self.unknown & block;
        if open == 0 {
            return false;
        }
        let mut clue = 0;
        for bit in 0..CLUE_BITS {
            clue |= (self.clue[bit] >> col & 1) << bit;
        }
        let mines = (self.mine & block).count_ones();
        if clue == mines + open.count_ones() {
            self.mine |= open;
        } else if clue != mines {
            return false;
        }
        self.unknown ^= open;
        true
    }
}

#[inline(always)]
fn three_rows(plane: &Plane, middle: usize) -> u128 {
    let (above, below) = (u128::from(plane.row(middle - 1)), u128::from(plane.row(middle + 1)));
    above | u128::from(plane.row(middle)) << WIDTH | below << (2 * WIDTH)
}
