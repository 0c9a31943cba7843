//! A running count for one clue.

use gridcore::Pos;

/// What a clue still has to say. A cell with no clue has no unknown cells.
#[derive(Clone, Copy, Default)]
pub(super) struct Tally {
    /// Its unknown cells: bit `8 * row + col`, counted from the block's corner. Shifting the set
    /// moves it, so two clues' sets are easily laid over each other.
    pub unknown: u32,
    /// The mines that it lacks.
    pub need: i8,
}

impl Tally {
    pub fn bit(clue: Pos, cell: Pos) -> u32 {
        1 << (8 * (cell.row + 1 - clue.row) + cell.col + 1 - clue.col)
    }
}

/// The cells of a `set` in the layout of [`Tally::unknown`], for a block centred on `centre`.
pub(super) fn cells_of(centre: Pos, mut set: u64) -> Vec<Pos> {
    let mut cells = Vec::new();
    while set != 0 {
        let bit = set.trailing_zeros() as usize;
        cells.push(Pos { row: centre.row + bit / 8 - 1, col: centre.col + bit % 8 - 1 });
        set &= set - 1;
    }
    cells
}
