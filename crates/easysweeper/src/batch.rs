//! The loop over a file's boards, which all verbs share.

use std::io::{self, BufWriter, Read, Write};

use gridcore::Error;

use crate::board::Board;
use crate::doubt::Doubt;
use crate::notice::Notice;
use crate::options::Options;
use crate::read::Boards;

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
