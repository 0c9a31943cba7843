//! Follows a chain of deductions along a row, clue by clue.
//!
//! Where each clue must wait for the one before it, a pass over a whole tile settles only a cell
//! or two, and walking along the row is much quicker. The walk may miss clues. That does no harm,
//! because the passes go on afterwards until they find nothing.
//!
//! Once a clue has settled its block, the next clue in the row has unknown cells in only one
//! column, its far one. Say that clue is a 5, and its two settled columns hold 1 and 2 mines. Then
//! the far column holds 2. If it has 2 mines already, its unknown cells are safe. If it has room
//! for just 2, they are mines. Otherwise the walk ends.
//!
//! Rows and columns here count the tile's ring. All is inlined by force, as in the kernel.

use gridcore::Pos;

use super::lanes::Lanes;
use super::tile::{Tile, CLUE_BITS, COLS, ROWS, WIDTH};

/// Finds a clue that sees `cell` and settles something, and goes along its row while the clues
/// there do too. Returns how many did.
#[inline(always)]
pub(super) fn follow<L: Lanes>(tile: &mut Tile, cell: Pos) -> usize {
    for row in cell.row.max(2) - 1..(cell.row + 2).min(ROWS + 1) {
        let band = Band::around::<L>(tile, row);
        for start in cell.col.max(2) - 1..(cell.col + 2).min(COLS + 1) {
            if let Some(settled) = band.walk_from::<L>(start) {
                settled.store(tile, row);
                // The first clue settled three columns, and each other clue one.
                return settled.columns.count_ones() as usize - 2;
            }
        }
    }
    0
}

/// A row of clues and the three rows of cells that they see, counted column by column.
struct Band {
    clue: [u8; WIDTH],
    /// The mines that are known in each column.
    fewest: [u8; WIDTH],
    /// Those mines, and the column's unknown cells.
    most: [u8; WIDTH],
}

/// What a walk has found, with a bit for each column of the band.
struct Settled {
    columns: u32,
    /// In these columns the unknown cells are mines. In the other settled ones they are safe.
    mines: u32,
}

impl Band {
    #[inline(always)]
    fn around<L: Lanes>(tile: &Tile, row: usize) -> Self {
        let mut band = Self { clue: [0; WIDTH], fewest: [0; WIDTH], most: [0; WIDTH] };
        for bit in 0..CLUE_BITS {
            band.clue = L::add_where(band.clue, tile.clue[bit].row(row), 1 << bit);
        }
        for row in row - 1..row + 2 {
            let mine = tile.known.mine.row(row);
            band.fewest = L::add_where(band.fewest, mine, 1);
            band.most = L::add_where(band.most, mine | !tile.known.safe.row(row), 1);
        }
        band
    }

    /// Applies the rules to the clue in column `start`, and then to those on both sides of it.
    /// Returns `None` if that first clue settles nothing.
    #[inline(always)]
    fn walk_from<L: Lanes>(&self, start: usize) -> Option<Settled> {
        let (mut fewest, mut most) = (0, 0);
        for col in start - 1..start + 2 {
            fewest += self.fewest[col];
            most += self.most[col];
        }
        let mut mines = if fewest == most {
            return None;
        } else if self.clue[start] == most {
            self.most
        } else if self.clue[start] == fewest {
            self.fewest
        } else {
            return None;
        };

        // Work out each column's mines as if the walk never ended, since a loop with no test in it
        // is much quicker. Past the true end the numbers are nonsense, and they are cut off below.
        let (left, block_and_right) = mines.split_at_mut(start - 1);
        let (block, right) = block_and_right.split_at_mut(3);
        let to_the_right = self.clue[start + 1..].iter().zip(right);
        let to_the_left = self.clue[1..start].iter().zip(left).rev();
        fill_in(block[1], block[2], to_the_right);
        fill_in(block[1], block[0], to_the_left);

        // The walk goes on through columns that are full or empty. One that is both had no unknown
        // cell. A missing clue is stored as a number above 11, so its far column is neither.
        let (full, empty) = (L::equal(mines, self.most), L::equal(mines, self.fewest));
        let stops = !(full ^ empty) & !(0b111 << (start - 1));
        // The settled columns are the run around `start` that has no stop in it.
        let left_of_start = (1 << start) - 1;
        let first = u32::BITS - (stops & left_of_start).leading_zeros();
        let end = (stops & !left_of_start).trailing_zeros();
        let columns = (u32::MAX << first) & (u32::MAX >> (u32::BITS - end));
        Some(Settled { columns, mines: columns & full })
    }
}

/// Each step is a clue and its far column, which gets the mines that the clue's other two columns
/// lack. `near` and `middle` are the mines in those two, for the first clue.
#[inline(always)]
fn fill_in<'a>(mut near: u8, mut middle: u8, steps: impl Iterator<Item = (&'a u8, &'a mut u8)>) {
    for (clue, far) in steps {
        *far = clue.wrapping_sub(near).wrapping_sub(middle);
        (near, middle) = (middle, *far);
    }
}

impl Settled {
    /// Writes the settled cells into the three rows of `tile` around `row`.
    #[inline(always)]
    fn store(&self, tile: &mut Tile, row: usize) {
        for row in row - 1..row + 2 {
            let unknown = !(tile.known.mine.row(row) | tile.known.safe.row(row));
            *tile.known.mine.row_mut(row) |= unknown & self.mines;
            *tile.known.safe.row_mut(row) |= unknown & self.columns & !self.mines;
        }
    }
}
