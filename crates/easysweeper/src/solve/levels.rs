//! Solves a board in three levels: the basic rules, pairs of clues, and search. Each level works on
//! the cells that the one before it left unknown.

use gridcore::{Grid, Pos};

use super::answer::{Answer, Cells};
use super::basic::Tiles;
use super::clock::Clock;
use super::deduce::{Conflict, Deducer, Stop};
use super::search::{self, Goal};
use super::window::Window;
use crate::board::{Board, Cell, Doubt, Level};

const LARGE_AREA: usize = 10_000;

pub(crate) fn solve(board: &Board, goal: Goal, clock: &Clock) -> Answer {
    Solving::start(board).finish(goal, clock)
}

/// A board on which the basic rules have run. They are quick, so a caller can stop here, and flush
/// its output or start a clock before the slower levels begin.
pub(crate) struct Solving<'a> {
    board: &'a Board,
    tiles: Tiles,
    is_done: bool,
}

impl<'a> Solving<'a> {
    pub fn start(board: &'a Board) -> Self {
        let tiles = Tiles::solved(board);
        Self { board, is_done: tiles.is_answer(), tiles }
    }

    /// The answer, if the basic rules were enough.
    pub fn finished(&self) -> Option<&Tiles> {
        self.is_done.then_some(&self.tiles)
    }

    pub fn finish(self, goal: Goal, clock: &Clock) -> Answer {
        if self.is_done {
            return Answer { cells: Cells::Packed(self.tiles), level: Level::Easy, doubt: None };
        }
        let Self { board, tiles, .. } = self;
        // The next level would find a broken clue too, but more slowly. Looking for one first saves
        // time on a large board, and in a hunt for a typo, where most boards are broken.
        let is_worth_a_look = goal == Goal::Count || board.size().area() > LARGE_AREA;
        let conflict = match is_worth_a_look.then(|| tiles.broken_clue(board)).flatten() {
            Some(broken) => broken,
            None => {
                let mut deducer = Deducer::new(board, tiles.cells());
                match deducer.exhaust_in_time(clock) {
                    Ok(()) => return by_search(board, deducer.into_cells(), goal, clock),
                    Err(Stop::Conflict(Conflict(near))) => near,
                    Err(Stop::TimeUp) => {
                        let cells = Cells::Plain(deducer.into_cells());
                        return Answer { cells, level: Level::Medium, doubt: Some(Doubt::GaveUp) };
                    }
                }
            }
        };
        let near = if goal == Goal::Count { conflict } else { trace_back(board, conflict, clock) };
        unsolvable(board, near, Level::Medium, goal, clock)
    }
}

/// Finishes the `cells` that the rules have left.
fn by_search(board: &Board, mut cells: Grid<Cell>, goal: Goal, clock: &Clock) -> Answer {
    let level = if cells.cells().contains(&Cell::Unknown) { Level::Hard } else { Level::Medium };
    let doubt = match search::search(board, &mut cells, goal, clock) {
        Ok(doubt) => doubt,
        Err(Conflict(near)) => return unsolvable(board, near, level, goal, clock),
    };
    if doubt.is_none() {
        let given = board.size().positions().zip(cells.cells().iter().copied());
        let is_sound =
            !cells.cells().contains(&Cell::Unknown) && Tiles::solved_from(board, given).is_answer();
        assert!(is_sound, "the solver's answer breaks a clue");
    }
    Answer { cells: Cells::Plain(cells), level, doubt }
}

/// Whether it is proved that no solution has all the known `cells`.
pub(crate) fn rules_out(board: &Board, cells: &Grid<Cell>, clock: &Clock) -> bool {
    let mut deducer = Deducer::new(board, cells.clone());
    match deducer.exhaust_in_time(clock) {
        Ok(()) => search::search(board, &mut deducer.cells, Goal::Any, clock).is_err(),
        Err(Stop::Conflict(_)) => true,
        Err(Stop::TimeUp) => false,
    }
}

/// The answer for a board on which a contradiction showed `near` a place.
pub(crate) fn unsolvable(
    board: &Board,
    near: Pos,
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

/// The side of the first window of [`trace_back`]. Most boards fit it whole.
const FIRST_WINDOW: usize = 128;

/// Traces a contradiction on a large board back to a place near its cause.
///
/// The basic rules work on whole tiles and go on past a contradiction, so the clue that they break
/// may be far from the typo. Going one step at a time stops nearer to it. That is slow, so it is
/// done in a window around the `broken` clue, which doubles until it shows the contradiction.
fn trace_back(board: &Board, broken: Pos, clock: &Clock) -> Pos {
    let mut side = FIRST_WINDOW;
    loop {
        let window = Window::around(board, broken, side);
        match Deducer::from_scratch(&window.board).exhaust_in_time(clock) {
            Err(Stop::Conflict(Conflict(near))) => return window.on_whole_board(near),
            Ok(()) if !window.is_whole() && clock.check().is_ok() => side *= 2,
            _ => return broken,
        }
    }
}
