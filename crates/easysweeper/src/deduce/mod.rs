//! Deductions one at a time, each with its evidence. The medium level runs them to a fixed point,
//! and explanations print them.

mod agenda;
mod pair;
mod single;
mod step;
mod tally;

use gridcore::Grid;

use self::agenda::Agenda;
pub(crate) use self::step::{Conflict, Overlap, Reason, Step};
use self::tally::Tally;
use crate::board::{Board, Cell};

/// A board part-way solved.
pub(crate) struct Deducer<'a> {
    board: &'a Board,
    pub cells: Grid<Cell>,
    tallies: Grid<Tally>,
    singles: Agenda,
    pairs: Agenda,
}

impl<'a> Deducer<'a> {
    pub fn new(board: &'a Board, cells: Grid<Cell>) -> Self {
        let size = board.size();
        let tallies = Grid::from_fn(size, |pos| {
            let Some(clue) = board.clue(pos) else { return Tally::default() };
            let mut tally = Tally { unknown: 0, need: clue as i8 };
            for cell in size.block(pos) {
                tally.unknown |=
                    if cells[cell] == Cell::Unknown { Tally::bit(pos, cell) } else { 0 };
                tally.need -= i8::from(cells[cell] == Cell::Mine);
            }
            tally
        });
        Self { board, cells, tallies, singles: Agenda::new(size), pairs: Agenda::new(size) }
    }

    pub fn from_scratch(board: &'a Board) -> Self {
        Self::new(board, board.0.map(|_| Cell::Unknown))
    }

    /// A step by the simplest rule that makes progress. The caller must [`apply`](Self::apply) it.
    pub fn next_step(&mut self) -> Result<Option<Step>, Conflict> {
        while let Some(clue) = self.singles.pop() {
            if let Some(step) = single::deduce(clue, self.tallies[clue])? {
                return Ok(Some(step));
            }
        }
        while let Some(clue) = self.pairs.pop() {
            if let Some(step) = pair::deduce(clue, &self.tallies)? {
                // The step may leave this clue as it is, with more to learn from other partners.
                self.pairs.push(clue);
                return Ok(Some(step));
            }
        }
        Ok(None)
    }

    pub fn apply(&mut self, step: &Step) {
        for (pos, cell) in step.settled() {
            self.cells[pos] = cell;
            for clue in self.board.size().block(pos).filter(|&at| self.board.clue(at).is_some()) {
                let tally = &mut self.tallies[clue];
                tally.unknown &= !Tally::bit(clue, pos);
                tally.need -= i8::from(cell == Cell::Mine);
                self.singles.push(clue);
                self.pairs.push(clue);
            }
        }
    }

    /// Takes steps until there is none, and returns what is then known.
    pub fn exhaust(mut self) -> Result<Grid<Cell>, Conflict> {
        while let Some(step) = self.next_step()? {
            self.apply(&step);
        }
        Ok(self.cells)
    }
}
