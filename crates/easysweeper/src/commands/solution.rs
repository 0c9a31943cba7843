//! Boards and their solutions as values, for programs that want more than the text.

use std::fmt;
use std::io::{self, Read};

use gridcore::{Error, Grid, Pos};

use super::batch::each_board;
use crate::board::{Board, Cell, Doubt, Level, Options};
use crate::solve::clock::Clock;
use crate::solve::search::Goal;

/// Reads all the boards of `input`, in any form that [`run`](crate::run()) reads. There is at least
/// one. A title is skipped.
pub fn parse(input: impl Read, options: &Options) -> Result<Vec<Board>, Error> {
    let mut boards = Vec::new();
    each_board(input, io::sink(), options, &|_| {}, |_, board, _| {
        boards.push(board);
        Ok(Vec::new())
    })?;
    Ok(boards)
}

/// Solves one board, as far as that can be proved within the time that `options` give.
pub fn solve(board: &Board, options: &Options) -> Solution {
    let clock = Clock::start(options.timeout, 1, &|_| {});
    let answer = crate::solve::levels::solve(board, Goal::asked_by(options), &clock);
    let level = (answer.doubt.is_none() && !options.any).then_some(answer.level);
    Solution { cells: answer.cells.into_grid(), level, doubt: answer.doubt }
}

/// What [`solve()`] found. It prints as rows of `M` for a mine, `.` for safe and `?` for not proved.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Solution {
    cells: Grid<Cell>,
    level: Option<Level>,
    doubt: Option<Doubt>,
}

impl Solution {
    /// Whether `pos` holds a mine, or `None` if that is not proved. Panics outside the board.
    pub fn is_mine(&self, pos: Pos) -> Option<bool> {
        let cell = self.cells[pos];
        (cell != Cell::Unknown).then_some(cell == Cell::Mine)
    }

    /// The reasoning that the board needs. `None` unless it is proved to have exactly one solution,
    /// which [`Options::any`] does not ask.
    pub fn level(&self) -> Option<Level> {
        self.level
    }

    /// Why some cells are not proved. `None` if all are.
    pub fn doubt(&self) -> Option<&Doubt> {
        self.doubt.as_ref()
    }
}

impl fmt::Display for Solution {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.cells.map(|&cell| char::from(cell as u8)).fmt(f)
    }
}
