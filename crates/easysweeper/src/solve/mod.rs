//! The three levels in turn, each working on what the one before left unknown.

use gridcore::Grid;

use crate::answer::{Answer, Cells};
use crate::basic::Tiles;
use crate::board::{Board, Cell};
use crate::clock::Clock;
use crate::deduce::{Conflict, Deducer};
use crate::doubt::Doubt;
use crate::level::Level;
use crate::search::{self, Goal};

pub(crate) fn solve(board: &Board, goal: Goal, clock: &Clock) -> Answer {
    Solving::start(board).finish(goal, clock)
}

/// A board on which the basic rules have run. They are quick; what follows may not be.
pub(crate) struct Solving<'a> {
    board: &'a Board,
    tiles: Tiles,
    pub is_done: bool,
}

impl<'a> Solving<'a> {
    pub fn start(board: &'a Board) -> Self {
        let tiles = Tiles::solved(board);
        Self { board, is_done: tiles.is_answer(), tiles }
    }

    pub fn finish(self, goal: Goal, clock: &Clock) -> Answer {
        if self.is_done {
            return Answer { cells: Cells::Packed(self.tiles), level: Level::Easy, doubt: None };
        }
        pairs_then_search(self.board, self.tiles.cells(), goal, clock)
    }
}

fn pairs_then_search(board: &Board, cells: Grid<Cell>, goal: Goal, clock: &Clock) -> Answer {
    let mut cells = match Deducer::new(board, cells).exhaust() {
        Ok(cells) => cells,
        // Tiles run on past a contradiction. Going step by step stops nearer to its cause.
        Err(late) => {
            let conflict = Deducer::from_scratch(board).exhaust().err().unwrap_or(late);
            return unsolvable(board, conflict, Level::Medium, goal, clock);
        }
    };
    let level = if cells.cells().contains(&Cell::Unknown) { Level::Hard } else { Level::Medium };
    let doubt = match search::search(board, &mut cells, goal, clock) {
        Ok(doubt) => doubt,
        Err(conflict) => return unsolvable(board, conflict, level, goal, clock),
    };
    if doubt.is_none() {
        let is_sound = !cells.cells().contains(&Cell::Unknown) && !board.is_broken_by(&cells);
        assert!(is_sound, "the solver's answer breaks a clue");
    }
    Answer { cells: Cells::Plain(cells), level, doubt }
}

fn unsolvable(
    board: &Board,
    Conflict(near): Conflict,
    level: Level,
    goal: Goal,
    clock: &Clock,
) -> Answer {
    let clash = if goal == Goal::Count { None } else { search::clash(board, near, clock) };
    let with_value = |pos| Some((pos, board.clue(pos)?));
    let clues = clash.into_iter().flatten().filter_map(with_value).collect();
    Answer {
        cells: Cells::Plain(board.0.map(|_| Cell::Unknown)),
        level,
        doubt: Some(Doubt::Unsolvable { clues, near: Some(near) }),
    }
}

#[cfg(test)]
mod tests;
