//! The `grade` command: names the level that each board needs.

use std::fmt;
use std::io::{Read, Write};

use gridcore::{Error, Size};

use super::batch::each_board;
use crate::board::{Doubt, Level, Notice, Options};
use crate::solve::clock::Clock;
use crate::solve::levels::solve;
use crate::solve::search::Goal;

/// Writes a line such as `board 1: 6x6 easy` for each board. Returns whether all were graded: one
/// whose search was cut short gets a notice and no line.
pub fn grade(
    input: impl Read,
    output: impl Write,
    options: &Options,
    notify: impl Fn(Notice),
) -> Result<bool, Error> {
    each_board(input, output, options, &notify, |number, board, out| {
        let answer = solve(&board, Goal::Count, &Clock::start(options.timeout, number, &notify));
        let word: &dyn fmt::Display = match answer.doubt {
            None => &answer.level,
            Some(Doubt::Ambiguous) => &"ambiguous",
            Some(Doubt::Unsolvable { .. }) => &"unsolvable",
            Some(cut_short) => return Ok(vec![Notice::Unsolved(number, cut_short)]),
        };
        let Size { rows, cols } = board.size();
        writeln!(out, "board {number}: {rows}x{cols} {word}")?;
        if answer.level > Level::Easy {
            out.flush()?;
        }
        Ok(Vec::new())
    })
}
