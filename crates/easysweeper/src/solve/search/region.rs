//! Splits what is unknown into regions that share no clue, and so can be searched apart.

use gridcore::{Grid, Pos};

use crate::board::{Board, Cell, MAX_REGION};
use crate::solve::clock::Clock;

/// Finds regions one at a time, so that only one is in memory.
pub(super) struct Regions<'a> {
    board: &'a Board,
    clue_seen: Grid<bool>,
    cell_seen: Grid<bool>,
}

/// Why a region cannot be searched.
pub(super) enum Skipped {
    /// It has more than [`MAX_REGION`] unknown cells.
    TooLarge,
    TimeUp,
}

/// Only on a large board does it take long enough to find the regions that the clock matters.
pub(super) const CELLS_BETWEEN_CHECKS: usize = 1 << 18;

impl<'a> Regions<'a> {
    pub fn new(board: &'a Board, cells: &Grid<Cell>) -> Self {
        let clue_seen = board.0.map(|clue| !clue.is_ascii_digit());
        Self { board, clue_seen, cell_seen: cells.map(|&cell| cell != Cell::Unknown) }
    }

    /// The clues, in reading order, of the region that holds `start`. `None` if that cell is
    /// settled, or is in a region found before. An unknown cell that no clue sees has no clues.
    pub fn at(&mut self, start: Pos, clock: &Clock) -> Option<Result<Vec<Pos>, Skipped>> {
        let is_new = |seen: &mut Grid<bool>, pos| !std::mem::replace(&mut seen[pos], true);
        if !is_new(&mut self.cell_seen, start) {
            return None;
        }
        let size = self.board.size();
        let (mut clues, mut cells) = (Vec::new(), 0);
        let mut frontier = std::collections::VecDeque::from([start]);
        while let Some(cell) = frontier.pop_front() {
            cells += 1;
            if cells % CELLS_BETWEEN_CHECKS == 0 && clock.check().is_err() {
                return Some(Err(Skipped::TimeUp));
            }
            for clue in size.block(cell).filter(|&pos| is_new(&mut self.clue_seen, pos)) {
                frontier.extend(size.block(clue).filter(|&pos| is_new(&mut self.cell_seen, pos)));
                if cells <= MAX_REGION {
                    clues.push(clue);
                }
            }
        }
        clues.sort_unstable();
        Some(if cells <= MAX_REGION { Ok(clues) } else { Err(Skipped::TooLarge) })
    }
}
