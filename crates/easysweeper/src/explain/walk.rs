//! Chooses the steps: always the simplest rule that makes progress, and for a search, the
//! smallest window that forces a cell.

use std::collections::BTreeSet;
use std::io;

use gridcore::{Grid, Pos};

use crate::board::{Board, Cell};
use crate::clock::{Clock, TimeUp};
use crate::deduce::{Deducer, Step};
use crate::doubt::{Doubt, MAX_REGION};
use crate::search::{forced_cell, Goal};
use crate::solve::solve;

/// Where an explanation ended.
pub(super) struct End {
    pub cells: Grid<Cell>,
    /// The number of steps, if there were more to take.
    pub stopped_after: Option<usize>,
    /// Why the steps, all taken, leave cells open.
    pub doubt: Option<Doubt>,
}

/// Shows each step to `visit`, with its number and the cells known after it.
///
/// A board with no solution gets no steps, since anything follows from a contradiction.
pub(super) fn walk(
    board: &Board,
    limit: usize,
    clock: &Clock,
    mut visit: impl FnMut(usize, Step, &Grid<Cell>) -> io::Result<()>,
) -> io::Result<End> {
    let solved = solve(board, Goal::Cells, clock);
    let (answer, mut doubt) = (solved.cells.into_grid(), solved.doubt);
    let mut left = answer.cells().iter().filter(|&&cell| cell != Cell::Unknown).count();
    let mut deducer = Deducer::from_scratch(board);
    let mut windows = Windows::default();
    let mut taken = 0;
    while left > 0 && taken < limit {
        let step = match deducer.next_step() {
            Ok(Some(step)) => step,
            _ => match windows.next_step(board, &deducer.cells, &answer, clock) {
                Ok(step) => step,
                Err(cut_short) => {
                    (doubt, left) = (Some(cut_short), 0);
                    break;
                }
            },
        };
        deducer.apply(&step);
        for (pos, _) in step.settled() {
            left -= usize::from(answer[pos] != Cell::Unknown);
            windows.note_change(pos);
        }
        taken += 1;
        clock.paused(|| visit(taken, step, &deducer.cells))?;
    }
    Ok(End { cells: deducer.cells, stopped_after: (left > 0).then_some(taken), doubt })
}

/// The square windows that may force a cell, by radius and centre. One that forces none is tried
/// again only after a cell in it has been settled.
#[derive(Default)]
struct Windows {
    /// `None` until the first search, which most boards never need.
    untried: Option<BTreeSet<(usize, Pos)>>,
    changed: Vec<Pos>,
}

impl Windows {
    fn note_change(&mut self, pos: Pos) {
        self.changed.extend(self.untried.as_ref().map(|_| pos));
    }

    fn next_step(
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
