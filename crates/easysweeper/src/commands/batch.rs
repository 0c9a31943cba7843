//! The loop over an input's boards, which all the commands share.

use std::io::{self, BufWriter, Read, Write};

use gridcore::Error;

use crate::board::{Board, Notice, Options};
use crate::draw::{self, Frame};
use crate::read::Boards;
use crate::solve::choose::best_reading;

/// Hands each board and its number to `handle`, which writes the output and returns any complaints
/// about the board. Those go to `notify` once the output is flushed, so that the user sees them in
/// order. Returns whether no board had a complaint.
pub(super) fn each_board<W: Write>(
    input: impl Read,
    output: W,
    options: &Options,
    notify: &dyn Fn(Notice),
    mut handle: impl FnMut(usize, Board, &mut BufWriter<W>) -> io::Result<Vec<Notice>>,
) -> Result<bool, Error> {
    let mut out = BufWriter::with_capacity(1 << 15, output);
    let mut boards = Boards::new(input, options, notify, best_reading)?;
    let (mut number, mut all_solved) = (0, true);
    let result = loop {
        let board = match boards.next_board() {
            Ok(Some(board)) => board,
            end => break end.map(|_| all_solved),
        };
        number += 1;
        let complaints = handle(number, board, &mut out).map_err(Error::Write)?;
        if !complaints.is_empty() || boards.may_wait() {
            out.flush().map_err(Error::Write)?;
        }
        all_solved &= complaints.is_empty();
        complaints.into_iter().for_each(notify);
    };
    let flushed = out.flush().map_err(Error::Write);
    result.and_then(|all_solved| flushed.map(|()| all_solved))
}

/// Writes one document with a strip of frames for each board. A document starts with its size, so
/// the frames are kept until the input ends.
pub(super) fn draw_each(
    input: impl Read,
    mut output: impl Write,
    options: &Options,
    notify: &dyn Fn(Notice),
    mut draw: impl FnMut(usize, Board) -> io::Result<(Vec<Frame>, Vec<Notice>)>,
) -> Result<bool, Error> {
    let mut strips = Vec::new();
    let result = each_board(input, io::sink(), options, notify, |number, board, _| {
        let (strip, complaints) = draw(number, board)?;
        strips.push(strip);
        Ok(complaints)
    });
    if strips.is_empty() {
        return result;
    }
    let written = draw::write(&mut output, strips.iter().map(Vec::as_slice).collect());
    result.and_then(|all_solved| written.map(|()| all_solved).map_err(Error::Write))
}
