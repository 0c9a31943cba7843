//! The three levels in turn, each working on what the one before left open.

use gridcore::Grid;

use crate::answer::Answer;
use crate::basic::Tiles;
use crate::board::{Board, Cell};
use crate::clock::Clock;
use crate::deduce::{Conflict, Deducer};
use crate::grade::Level;
use crate::run::Options;
use crate::search::{self, Goal};

impl From<&Options> for Goal {
    fn from(options: &Options) -> Self {
        if options.any {
            Self::Any
        } else {
            Self::Cells
        }
    }
}

/// The answer, and the highest level that had to run.
pub(crate) fn solve(board: &Board, goal: Goal, clock: &Clock) -> (Answer, Level) {
    let tiles = Tiles::solved(board);
    if tiles.is_answer() {
        return (Answer { cells: tiles.cells(), doubt: None }, Level::Easy);
    }
    finish(board, tiles.cells(), goal, clock)
}

/// The same, from the `cells` of a board that the basic rules did not solve.
pub(crate) fn finish(
    board: &Board,
    cells: Grid<Cell>,
    goal: Goal,
    clock: &Clock,
) -> (Answer, Level) {
    let mut cells = match Deducer::new(board, cells).exhaust() {
        Ok(cells) => cells,
        // Tiles run on past a contradiction. Going step by step stops nearer to its cause.
        Err(late) => {
            let conflict = Deducer::from_scratch(board).exhaust().err().unwrap_or(late);
            return (unsolvable(board, conflict, goal, clock), Level::Medium);
        }
    };
    let level = if cells.cells().contains(&Cell::Open) { Level::Hard } else { Level::Medium };
    let answer = match search::search(board, &mut cells, goal, clock) {
        Ok(doubt) => Answer { cells, doubt },
        Err(conflict) => unsolvable(board, conflict, goal, clock),
    };
    let is_sound =
        || !answer.cells.cells().contains(&Cell::Open) && !board.is_broken_by(&answer.cells);
    assert!(answer.doubt.is_some() || is_sound(), "the solver's answer breaks a clue");
    (answer, level)
}

fn unsolvable(board: &Board, Conflict(near): Conflict, goal: Goal, clock: &Clock) -> Answer {
    let clues = (goal != Goal::Count).then(|| search::contradiction(board, near, clock));
    Answer::unsolvable(board, &clues.flatten().unwrap_or_default(), Some(near))
}
