//! Makes deductions one at a time, from one clue or from a pair, and keeps the reason for each.
//!
//! The medium level makes them until there are no more, and explanations print them.

mod agenda;
mod pair;
mod single;
mod step;
mod tally;

use gridcore::{Grid, Pos};

pub(crate) use self::agenda::Agenda;
pub(crate) use self::step::{Chain, Conflict, Fault, Pair, Reason, Step};
use self::tally::Tally;
use crate::board::{Board, Cell};
use crate::solve::clock::{Clock, TimeUp};

/// Why the rules stopped before they had done all that they can.
pub(crate) enum Stop {
    Conflict(Conflict),
    TimeUp,
}

/// A partly solved board, and the clues that may still settle something.
pub(crate) struct Deducer<'a> {
    board: &'a Board,
    pub cells: Grid<Cell>,
    tallies: Grid<Tally>,
    singles: Agenda,
    pairs: Agenda,
    /// How many clues have been looked at since the last check of the clock.
    looks: usize,
}

impl<'a> Deducer<'a> {
    pub fn new(board: &'a Board, cells: Grid<Cell>) -> Self {
        let (size, tallies) = (board.size(), Tally::of_all(board, &cells));
        let (singles, pairs) = (Agenda::new(size), Agenda::new(size));
        Self { board, cells, tallies, singles, pairs, looks: 0 }
    }

    pub fn from_scratch(board: &'a Board) -> Self {
        Self::new(board, board.0.map(|_| Cell::Unknown))
    }

    /// A step by the simplest rule that makes progress. The caller must [`apply`](Self::apply) it.
    pub fn next_step(&mut self) -> Result<Option<Step>, Conflict> {
        while self.has_clues_to_look_at() {
            if let Some(step) = self.look_at_next_clue()? {
                return Ok(Some(step));
            }
        }
        Ok(None)
    }

    /// As [`next_step`](Self::next_step), but stops if time runs out. Only a large board takes long
    /// enough for the clock to be checked.
    pub fn next_step_in_time(&mut self, clock: &Clock) -> Result<Option<Step>, Stop> {
        const LOOKS_BETWEEN_CHECKS: usize = 1 << 19;
        while self.has_clues_to_look_at() {
            self.looks = (self.looks + 1) % LOOKS_BETWEEN_CHECKS;
            if self.looks == 0 {
                clock.check().map_err(|TimeUp| Stop::TimeUp)?;
            }
            if let Some(step) = self.look_at_next_clue().map_err(Stop::Conflict)? {
                return Ok(Some(step));
            }
        }
        Ok(None)
    }

    fn has_clues_to_look_at(&self) -> bool {
        !self.singles.is_empty() || !self.pairs.is_empty()
    }

    fn look_at_next_clue(&mut self) -> Result<Option<Step>, Conflict> {
        if let Some(clue) = self.singles.pop() {
            return single::deduce(clue, self.tallies[clue]);
        }
        let Some(clue) = self.pairs.pop() else { return Ok(None) };
        let step = pair::deduce(clue, &self.tallies)?;
        if step.is_some() {
            // The step may leave this clue as it is, with more to learn from other partners.
            self.pairs.push(clue);
        }
        Ok(step)
    }

    pub fn apply(&mut self, step: &Step) {
        step.settled().for_each(|(pos, cell)| self.settle(pos, cell));
    }

    /// Makes the unknown cell at `pos` a `cell`.
    pub fn settle(&mut self, pos: Pos, cell: Cell) {
        self.cells[pos] = cell;
        for clue in self.board.clues_around(pos) {
            let tally = &mut self.tallies[clue];
            tally.unknown &= !Tally::bit(clue, pos);
            tally.need -= i8::from(cell == Cell::Mine);
            self.singles.push(clue);
            self.pairs.push(clue);
        }
    }

    /// Undoes the `settled` cells. They must be all that was settled since a moment at which there
    /// was no step to take.
    pub fn take_back(&mut self, settled: impl Iterator<Item = (Pos, Cell)>) {
        for (pos, cell) in settled {
            self.cells[pos] = Cell::Unknown;
            for clue in self.board.clues_around(pos) {
                let tally = &mut self.tallies[clue];
                tally.unknown |= Tally::bit(clue, pos);
                tally.need += i8::from(cell == Cell::Mine);
            }
        }
        while self.singles.pop().or_else(|| self.pairs.pop()).is_some() {}
    }

    /// A clue that is broken now that `step` has been applied. The rules would find it too, but
    /// perhaps only after other steps, which would make a chain longer than it need be.
    pub fn clue_broken_by(&self, step: &Step) -> Option<Pos> {
        let mut clues = step.settled().flat_map(|(pos, _)| self.board.clues_around(pos));
        clues.find(|&clue| self.tallies[clue].is_broken())
    }

    pub fn into_cells(self) -> Grid<Cell> {
        self.cells
    }

    /// Takes steps until there is none, and returns what is then known.
    pub fn exhaust(mut self) -> Result<Grid<Cell>, Conflict> {
        while let Some(step) = self.next_step()? {
            self.apply(&step);
        }
        Ok(self.cells)
    }

    /// Takes steps until there is none, or until time runs out.
    pub fn exhaust_in_time(&mut self, clock: &Clock) -> Result<(), Stop> {
        while let Some(step) = self.next_step_in_time(clock)? {
            self.apply(&step);
        }
        Ok(())
    }
}
