//! All work on one tile, written once for any [`Lanes`].
//!
//! Everything is inlined by force and avoids closures: only so does it become part of a function
//! that has AVX2 switched on.

use gridcore::{Direction, Pos, Size};

use super::bits::Bits;
use super::lanes::Lanes;
use super::tile::{Known, Plane, Tile, CLUE_BITS, COLS, LANES, OWN_COLUMNS, ROWS, WIDTH};
use crate::board::Board;

/// This module's functions, for one instruction set.
pub(super) struct Kernel {
    pub load: fn(&Board, Pos) -> Tile,
    pub settle: fn(&mut Tile),
    pub learn: fn(&mut Known, &Known, Direction) -> bool,
    pub is_answer: fn(&Tile) -> bool,
    pub spell: fn(&[Tile], Size) -> Vec<u8>,
}

impl Kernel {
    pub const PORTABLE: Self = Self {
        load: load::<[u32; LANES]>,
        settle: settle::<[u32; LANES]>,
        learn: learn::<[u32; LANES]>,
        is_answer: is_answer::<[u32; LANES]>,
        spell: spell::<[u32; LANES]>,
    };
}

/// The tile whose own cells start at `corner`.
#[inline(always)]
pub(super) fn load<L: Lanes>(board: &Board, corner: Pos) -> Tile {
    let size = board.size();
    let (rows, cols) = (size.rows - corner.row, size.cols - corner.col);
    // Bit 0 is the column left of the corner.
    let past_right_edge = (WIDTH - 1).saturating_sub(cols);
    let on_board = (u32::MAX >> past_right_edge) & !u32::from(corner.col == 0);
    let owned = on_board & OWN_COLUMNS;
    let known = Known { mine: Plane::EMPTY, safe: Plane::FULL };
    let mut tile = Tile { clue: [Plane::FULL; CLUE_BITS], known };
    for row in usize::from(corner.row == 0)..=rows.min(ROWS + 1) {
        *tile.known.safe.row_mut(row) = !on_board;
    }
    for row in 0..rows.min(ROWS) {
        let rest = &board.0.cells()[(corner.row + row) * size.cols + corner.col..];
        let mut bytes = [0; WIDTH];
        match rest.get(..WIDTH) {
            Some(whole) => bytes.copy_from_slice(whole),
            None => bytes[..rest.len()].copy_from_slice(rest),
        }
        for (plane, bits) in tile.clue.iter_mut().zip(L::low_bits(&bytes)) {
            *plane.row_mut(row + 1) = bits << 1 | !owned;
        }
    }
    tile
}

/// Applies both rules until they settle nothing more.
#[inline(always)]
pub(super) fn settle<L: Lanes>(tile: &mut Tile) {
    let mut mine = Bits::<L>::load(&tile.known.mine);
    let mut maybe = Bits::load(&tile.known.safe).not();
    loop {
        let unknown = maybe.and_not(mine);
        // A clue that counts as many mines as it says makes its unknown cells safe.
        maybe = maybe.and_not(mine.meets(&tile.clue).blocks().and(unknown));
        // A clue that counts as many possible mines as it says makes them mines.
        mine = mine.or(maybe.meets(&tile.clue).blocks().and(maybe));
        if unknown.xor(maybe.and_not(mine)).is_zero() {
            break;
        }
    }
    tile.known = Known { mine: mine.store(), safe: maybe.not().store() };
}

/// Takes over the two rows or columns shared with a neighbour, from which `ours` lies in
/// `direction`. Returns whether anything was new.
#[inline(always)]
pub(super) fn learn<L: Lanes>(ours: &mut Known, theirs: &Known, direction: Direction) -> bool {
    let mut is_new = false;
    for (ours, theirs) in [(&mut ours.mine, &theirs.mine), (&mut ours.safe, &theirs.safe)] {
        let (old, shared) = (Bits::<L>::load(ours), Bits::load(theirs).edge_towards(direction));
        is_new |= !shared.and_not(old).is_zero();
        *ours = old.or(shared).store();
    }
    is_new
}

/// Whether each cell is a mine or safe but not both, and each clue counts its mines.
#[inline(always)]
pub(super) fn is_answer<L: Lanes>(tile: &Tile) -> bool {
    let mine = Bits::<L>::load(&tile.known.mine);
    let settled = mine.xor(Bits::load(&tile.known.safe));
    let [_, _, fours, eights] = &tile.clue;
    let no_clue = Bits::load(eights).and(Bits::load(fours));
    settled.and(mine.meets(&tile.clue).or(no_clue)).not().is_zero()
}

/// The text of a row of solved tiles, whose own cells are `size` in all.
#[inline(always)]
pub(super) fn spell<L: Lanes>(band: &[Tile], size: Size) -> Vec<u8> {
    // Each tile writes `WIDTH` bytes, and what follows overwrites the surplus.
    let stride = size.cols + 1;
    let mut text = vec![0; size.rows * stride + WIDTH];
    for row in 0..size.rows {
        for (index, tile) in band.iter().enumerate() {
            let cells = L::spell(tile.known.mine.row(row + 1) >> 1);
            text[row * stride + index * COLS..][..WIDTH].copy_from_slice(&cells);
        }
        text[row * stride + size.cols] = b'\n';
    }
    text.truncate(size.rows * stride);
    text
}
