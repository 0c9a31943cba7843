//! Names the level that each board needs.

use std::fmt;
use std::io::{Read, Write};

use gridcore::{Error, Size};

use crate::answer::Doubt;
use crate::clock::Clock;
use crate::run::{each_board, Notice, Options};
use crate::search::Goal;
use crate::solve::solve;

/// The reasoning that a board with one solution needs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Level {
    /// The two basic rules finish it.
    Easy,
    /// It also needs pairs of clues.
    Medium,
    /// It needs search.
    Hard,
}

impl fmt::Display for Level {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Easy => "easy",
            Self::Medium => "medium",
            Self::Hard => "hard",
        })
    }
}

/// Writes a line such as `board 1: 6x6 easy` for each board. Returns whether all were graded: one
/// whose search was cut short gets a notice and no line.
pub fn grade(
    input: impl Read,
    output: impl Write,
    options: &Options,
    notify: impl Fn(Notice),
) -> Result<bool, Error> {
    each_board(input, output, options, &notify, |number, board, out| {
        let (answer, level) =
            solve(&board, Goal::Count, &Clock::start(options.timeout, number, &notify));
        let word: &dyn fmt::Display = match answer.doubt {
            None => &level,
            Some(Doubt::Ambiguous) => &"ambiguous",
            Some(Doubt::Unsolvable { .. }) => &"unsolvable",
            cut_short => return Ok(cut_short),
        };
        let Size { rows, cols } = board.size();
        writeln!(out, "board {number}: {rows}x{cols} {word}")?;
        if level > Level::Easy {
            out.flush()?;
        }
        Ok(None)
    })
}
