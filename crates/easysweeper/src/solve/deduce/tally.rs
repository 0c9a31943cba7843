//! Keeps count, for each clue, of its unknown cells and of the mines that it still lacks.

use gridcore::{Grid, Pos};

use crate::board::{Board, Cell};

/// The counts for one clue. A place without a clue has no unknown cells, so no rule applies to it.
#[derive(Clone, Copy, Default)]
pub(super) struct Tally {
    /// Its unknown cells: bit `8 * row + col`, counted from the block's corner. Shifting the set
    /// moves it, so two clues' sets are easily laid over each other.
    pub unknown: u32,
    /// How many mines the clue still lacks.
    pub need: i8,
}

impl Tally {
    /// Counts for every clue. The block slides along a row, so only one column is new each time.
    pub fn of_all(board: &Board, cells: &Grid<Cell>) -> Grid<Self> {
        const FIRST_TWO_COLUMNS: u32 = 0x03_03_03;
        let size = board.size();
        let lines: Vec<&[Cell]> =
            [&[][..]].into_iter().chain(cells.rows()).chain([&[][..]]).collect();
        let mut tallies = Vec::with_capacity(size.area());
        for (row, lines) in lines.windows(3).enumerate() {
            let slide = |set: u32, col: usize, kind: Cell| {
                let is = |line: usize| u32::from(lines[line].get(col) == Some(&kind));
                (set >> 1 & FIRST_TWO_COLUMNS) | (is(0) | is(1) << 8 | is(2) << 16) << 2
            };
            let (mut unknown, mut mines) = (slide(0, 0, Cell::Unknown), slide(0, 0, Cell::Mine));
            for col in 0..size.cols {
                unknown = slide(unknown, col + 1, Cell::Unknown);
                mines = slide(mines, col + 1, Cell::Mine);
                let tally = |clue| Self { unknown, need: clue as i8 - mines.count_ones() as i8 };
                tallies.push(board.clue(Pos { row, col }).map(tally).unwrap_or_default());
            }
        }
        Grid::from_vec(size, tallies)
    }

    pub fn is_broken(self) -> bool {
        self.need < 0 || self.need > self.unknown.count_ones() as i8
    }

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
