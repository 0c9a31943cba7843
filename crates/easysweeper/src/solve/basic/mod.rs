//! The two basic rules: a clue that has all its mines makes its other cells safe, and a clue that
//! needs all its unknown cells makes them mines.
//!
//! The board is cut into tiles, and each runs the rules on all its cells at once, until nothing
//! changes. A contest board is one tile. Tiles overlap at their edges, and one is run again only
//! when a neighbour has settled a cell that they share. That can happen only so often, so the time
//! is linear in the area, however the deductions wander.

#[cfg(target_arch = "x86_64")]
mod avx2;
mod bits;
mod chain;
mod kernel;
mod lanes;
#[cfg(test)]
mod tests;
mod tile;

use std::collections::VecDeque;
use std::io::{self, Write};

use gridcore::{Direction, Grid, Pos, Rect, Size};

use self::kernel::Kernel;
use self::tile::{Tile, COLS, ROWS};
use crate::board::{Board, Cell};

/// A board, and what is known of its cells.
pub(crate) struct Tiles {
    size: Size,
    tiles: Grid<Tile>,
    kernel: &'static Kernel,
}

impl Tiles {
    /// Runs the rules on `board` until they settle nothing more.
    pub fn solved(board: &Board) -> Self {
        Self::load(board, fastest_kernel()).run()
    }

    /// As [`solved`](Self::solved), but starts with the `known` cells filled in.
    pub fn solved_from(board: &Board, known: impl Iterator<Item = (Pos, Cell)>) -> Self {
        let mut this = Self::load(board, fastest_kernel());
        known.for_each(|(pos, cell)| {
            let (tile, within) = locate(pos);
            this.tiles[tile].set(within, cell);
        });
        this.run()
    }

    fn load(board: &Board, kernel: &'static Kernel) -> Self {
        let size = board.size();
        let last = locate(Pos { row: size.rows - 1, col: size.cols - 1 }).0;
        let tiles = Grid::from_fn(Size { rows: last.row + 1, cols: last.col + 1 }, |tile| {
            (kernel.load)(board, Pos { row: tile.row * ROWS, col: tile.col * COLS })
        });
        Self { size, tiles, kernel }
    }

    fn run(mut self) -> Self {
        let layout = self.tiles.size();
        if layout.area() == 1 {
            (self.kernel.settle)(&mut self.tiles[Pos { row: 0, col: 0 }]);
            return self;
        }
        let mut queue: VecDeque<_> = layout.positions().collect();
        let mut queued = self.tiles.map(|_| true);
        while let Some(at) = queue.pop_front() {
            queued[at] = false;
            (self.kernel.settle_chains)(&mut self.tiles[at]);
            let known = self.tiles[at].known;
            // A diagonal neighbour shares only a corner, and learns of it through one of these
            // four.
            for direction in Direction::ALL {
                let Some(next) = layout.step(at, direction) else { continue };
                let learnt = (self.kernel.learn)(&mut self.tiles[next].known, &known, direction);
                if learnt && !queued[next] {
                    queued[next] = true;
                    queue.push_back(next);
                }
            }
        }
        self
    }

    /// Whether every cell is settled and, counted afresh, every clue holds.
    pub fn is_answer(&self) -> bool {
        self.tiles.cells().iter().all(self.kernel.is_answer)
    }

    /// Looks for a clue of `board` that the known cells break. To stay quick it tries only the
    /// first unfinished tiles, so `None` proves nothing.
    pub fn broken_clue(&self, board: &Board) -> Option<Pos> {
        const TILES_TO_LOOK_AT: usize = 64;
        let own_cells = |tile: Pos| {
            let corner = Pos { row: tile.row * ROWS, col: tile.col * COLS };
            let (rows, cols) = (self.size.rows - corner.row, self.size.cols - corner.col);
            Rect { corner, size: Size { rows: rows.min(ROWS), cols: cols.min(COLS) } }.positions()
        };
        let is_unfinished = |&tile: &Pos| !(self.kernel.is_answer)(&self.tiles[tile]);
        let suspects = self.tiles.size().positions().filter(is_unfinished).take(TILES_TO_LOOK_AT);
        suspects.flat_map(own_cells).find(|&pos| board.is_broken_at(pos, |at| self.cell(at)))
    }

    pub fn cell(&self, pos: Pos) -> Cell {
        let (tile, within) = locate(pos);
        self.tiles[tile].get(within)
    }

    pub fn cells(&self) -> Grid<Cell> {
        Grid::from_fn(self.size, |pos| self.cell(pos))
    }

    /// Writes the answer. Call this only if [`is_answer`](Self::is_answer) is true.
    pub fn write(&self, out: &mut impl Write) -> io::Result<()> {
        self.tiles.rows().enumerate().try_for_each(|(index, band)| {
            let rows = ROWS.min(self.size.rows - index * ROWS);
            out.write_all(&(self.kernel.spell)(band, Size { rows, cols: self.size.cols }))
        })
    }
}

fn fastest_kernel() -> &'static Kernel {
    #[cfg(target_arch = "x86_64")]
    if let Some(kernel) = avx2::kernel() {
        return kernel;
    }
    &Kernel::PORTABLE
}

/// The tile that owns `pos`, and the place among that tile's own cells.
fn locate(Pos { row, col }: Pos) -> (Pos, Pos) {
    (Pos { row: row / ROWS, col: col / COLS }, Pos { row: row % ROWS, col: col % COLS })
}
