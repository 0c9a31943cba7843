//! Loads, solves and prints one tile. The code is written once, for any kind of [`Lanes`].
//!
//! Every function is inlined by force and avoids closures. Otherwise the compiler would not make it
//! a part of the function that has AVX2 switched on, and could not use AVX2 in it.

use std::hint::black_box;

use gridcore::{Direction, Pos, Size};

use super::bits::Bits;
use super::chain;
use super::lanes::Lanes;
use super::tile::{Known, Plane, Tile, CLUE_BITS, COLS, LANES, OWN_COLUMNS, ROWS, WIDTH};
use crate::board::Board;

/// This module's functions, as compiled for one instruction set.
pub(super) struct Kernel {
    pub load: fn(&Board, Pos) -> Tile,
    pub settle: fn(&mut Tile),
    pub settle_chains: fn(&mut Tile),
    pub learn: fn(&mut Known, &Known, Direction) -> bool,
    pub is_answer: fn(&Tile) -> bool,
    pub spell: fn(&[Tile], Size) -> Vec<u8>,
}

impl Kernel {
    pub const PORTABLE: Self = Self {
        load: load::<[u32; LANES]>,
        settle: settle::<[u32; LANES]>,
        settle_chains: settle_chains::<[u32; LANES]>,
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
    while !pass(tile, &mut mine).is_zero() {}
}

/// As [`settle`], but if a pass finds only a cell or two, this follows that chain clue by clue.
/// Only large boards have chains that are long enough for that to save time.
#[inline(always)]
pub(super) fn settle_chains<L: Lanes>(tile: &mut Tile) {
    const FEW_CELLS: u32 = 2;
    const WORTHWHILE_CLUES: usize = 4;
    loop {
        let found = pass(tile, &mut Bits::<L>::load(&tile.known.mine));
        if found.is_zero() {
            return;
        } else if let Some(cell) = found.store().one_of_few(FEW_CELLS) {
            if chain::follow::<L>(tile, cell) < WORTHWHILE_CLUES {
                return settle::<L>(tile);
            }
        }
    }
}

/// Applies both rules to all clues at once, and returns the new mines. If there are none, another
/// pass would find nothing: the first rule would count the same mines, and the second the same
/// cells.
///
/// `mine` holds the tile's mines, and stays in registers between passes. Counting needs all the
/// other registers. So `black_box` makes the compiler read the planes from the tile after counting;
/// without it, the compiler reads them early and has to park them on the stack.
#[inline(always)]
fn pass<L: Lanes>(tile: &mut Tile, mine: &mut Bits<L>) -> Bits<L> {
    // A clue that counts as many mines as it says makes its unknown cells safe.
    let done = mine.meets(&tile.clue).blocks();
    black_box(&mut *tile);
    let cleared = done.and_not(Bits::load(&tile.known.mine));
    let maybe = Bits::load(&tile.known.safe).not().and_not(cleared);
    tile.known.safe = maybe.not().store();

    // A clue that counts as many possible mines as it says makes them mines.
    let needed = maybe.meets(&tile.clue).blocks();
    black_box(&mut *tile);
    let old = Bits::load(&tile.known.mine);
    let found = needed.and_not(old.or(Bits::load(&tile.known.safe)));
    *mine = old.or(found);
    tile.known.mine = mine.store();
    found
}

/// Copies the two rows or columns that two tiles share from `theirs` to `ours`, which lies in
/// `direction` from it. Returns whether `ours` learnt anything new.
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
    let mut text = Vec::with_capacity(size.rows * (size.cols + 1) + WIDTH);
    for row in 0..size.rows {
        // Each tile writes `WIDTH` bytes, which is quickest, and the surplus is cut off.
        let start = text.len();
        for (index, tile) in band.iter().enumerate() {
            text.truncate(start + index * COLS);
            text.extend_from_slice(&L::spell(tile.known.mine.row(row + 1) >> 1));
        }
        text.truncate(start + size.cols);
        text.push(b'\n');
    }
    text
}
