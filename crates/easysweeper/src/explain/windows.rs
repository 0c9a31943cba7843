//! Finds a step when no rule and no chain does: asks the SAT solver for a cell that the clues of a
//! small window force.

use std::collections::BTreeSet;

use gridcore::{Grid, Pos};

use crate::board::{Board, Cell, Doubt, MAX_REGION};
use crate::solve::clock::{Clock, TimeUp};
use crate::solve::deduce::Step;
use crate::solve::search::forced_cell;

/// The square windows that may force a cell, by radius and centre. One that forces none is tried
/// again only after a cell in it has been settled.
#[derive(Default)]
pub(super) struct Windows {
    /// `None` until the first search, which most boards never need.
    untried: Option<BTreeSet<(usize, Pos)>>,
    changed: Vec<Pos>,
}

impl Windows {
    pub fn note_change(&mut self, pos: Pos) {
        self.changed.extend(self.untried.as_ref().map(|_| pos));
    }

    pub fn next_step(
        &mut self,
        board: &Board,
        cells: &Grid<Cell>,
        answer: &Grid<Cell>,
        clock: &Clock,
    ) -> Result<Step, Doubt> {
        let size = board.size();
        if self.untried.is_none() {
            self.changed.extend(size.positions().filter(|&pos| cells[pos] != answer[pos]));
        }
        let untried = self.untried.get_or_insert_with(BTreeSet::new);
        for pos in self.changed.drain(..) {
            clock.check().map_err(|TimeUp| Doubt::GaveUp)?;
            // Centres lie a radius apart, so a cell is in four windows of each radius.
            let radii = std::iter::successors(Some(2), |&radius| {
                (radius < size.rows.max(size.cols)).then_some(2 * radius)
            });
            for radius in radii {
                let centres = |at: usize, len: usize| {
                    [0, radius].map(|on| (at / radius * radius + on).min(len - 1))
                };
                for row in centres(pos.row, size.rows) {
                    untried
                        .extend(centres(pos.col, size.cols).map(|col| (radius, Pos { row, col })));
                }
            }
        }
        while let Some(window @ (radius, centre)) = untried.pop_first() {
            let open =
                size.around(centre, radius).positions().filter(|&pos| cells[pos] == Cell::Unknown);
            if open.count() <= MAX_REGION {
                if let Some(step) = forced_cell(board, cells, answer, window, clock)
                    .map_err(|TimeUp| Doubt::GaveUp)?
                {
                    untried.insert(window);
                    return Ok(step);
                }
            }
        }
        Err(Doubt::TooLarge)
    }
}
