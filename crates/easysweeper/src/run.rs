//! From a file of boards to a file of answers.

use std::io::{self, BufWriter, Read, Write};
use std::time::Duration;

use gridcore::{Diagnostic, Error};

use crate::answer::{write_cells, Doubt};
use crate::basic::Tiles;
use crate::board::Board;
use crate::read::Boards;

/// How to read and solve. Start from the default, which is the contest's way.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Options {
    /// A blank line ends a board, so boards need not be square.
    pub rect: bool,
    /// Accept one of several solutions.
    pub any: bool,
    /// How long each board may be searched.
    pub timeout: Duration,
}

impl Default for Options {
    fn default() -> Self {
        Self { rect: false, any: false, timeout: Duration::from_secs(60) }
    }
}

/// Something that the user should hear of, beside the output. Boards count from 1.
#[derive(Debug)]
#[non_exhaustive]
pub enum Notice {
    /// A title line was skipped.
    Title(Diagnostic),
    /// This board was not solved, for this reason.
    Unsolved(usize, Doubt),
    /// This board has been searched for this long. It comes a few times a second.
    Searching(usize, Duration),
    /// The search that was last reported has stopped.
    SearchStopped,
}

/// Writes each board's answer, with a blank line between two. Returns whether all were solved.
/// On an error, the answers before it have been written.
pub fn run(
    input: impl Read,
    output: impl Write,
    options: &Options,
    notify: impl Fn(Notice),
) -> Result<bool, Error> {
    each_board(input, output, options, &notify, |number, board, out| {
        if number > 1 {
            out.write_all(b"\n")?;
        }
        let tiles = Tiles::solved(&board);
        if tiles.is_answer() {
            return tiles.write(out).map(|()| None);
        }
        #[cfg(feature = "full")]
        let answer = {
            out.flush()?;
            let clock = crate::clock::Clock::start(options.timeout, number, &notify);
            crate::solve::finish(&board, tiles.cells(), options.into(), &clock).0
        };
        #[cfg(not(feature = "full"))]
        let answer = crate::answer::Answer::unfinished(&board, tiles.cells());
        write_cells(&answer.cells, out).map(|()| answer.doubt)
    })
}

/// Hands each board and its number to `handle`, and reports the doubts that it returns.
/// Returns whether there was none.
pub(crate) fn each_board<W: Write>(
    input: impl Read,
    output: W,
    options: &Options,
    notify: &dyn Fn(Notice),
    mut handle: impl FnMut(usize, Board, &mut BufWriter<W>) -> io::Result<Option<Doubt>>,
) -> Result<bool, Error> {
    let mut out = BufWriter::with_capacity(1 << 15, output);
    let mut boards = Boards::new(input, options.rect, |title| notify(Notice::Title(title)))?;
    let (mut number, mut all_solved) = (0, true);
    let result = loop {
        let board = match boards.next_board() {
            Ok(Some(board)) => board,
            end => break end.map(|_| all_solved),
        };
        number += 1;
        let doubt = handle(number, board, &mut out).map_err(Error::Write)?;
        if doubt.is_some() || boards.may_wait() {
            out.flush().map_err(Error::Write)?;
        }
        if let Some(doubt) = doubt {
            all_solved = false;
            notify(Notice::Unsolved(number, doubt));
        }
    };
    let flushed = out.flush().map_err(Error::Write);
    result.and_then(|all_solved| flushed.map(|()| all_solved))
}
