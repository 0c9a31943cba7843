//! The main command: solves each board of an input, and writes the answers.

use std::io::{Read, Write};

use gridcore::Error;

use super::batch::{draw_each, each_board};
use crate::board::{Doubt, Notice, Options};
use crate::draw::Frame;
use crate::solve::clock::Clock;
use crate::solve::levels::{solve, Solving};
use crate::solve::search::Goal;
use crate::solve::typo::complaints;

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
        let solving = Solving::start(&board);
        if let Some(tiles) = solving.finished() {
            return tiles.write(out).map(|()| Vec::new());
        }
        // The answers so far should not wait for a long search.
        out.flush()?;
        let clock = Clock::start(options.timeout, number, &notify);
        let answer = solving.finish(Goal::asked_by(options), &clock);
        let complaints = complaints(number, &board, &answer, &clock);
        drop(clock);
        answer.cells.write(out)?;
        Ok(complaints)
    })
}

/// As [`run()`], but writes one SVG document with all the boards, one below the other.
/// Where there is no solution, the clues that clash are ringed.
pub fn run_svg(
    input: impl Read,
    output: impl Write,
    options: &Options,
    notify: impl Fn(Notice),
) -> Result<bool, Error> {
    draw_each(input, output, options, &notify, |number, board| {
        let clock = Clock::start(options.timeout, number, &notify);
        let answer = solve(&board, Goal::asked_by(options), &clock);
        let complaints = complaints(number, &board, &answer, &clock);
        let mut frame = Frame::new(board, answer.cells.into_grid(), &[format!("board {number}")]);
        if let Some(Doubt::Unsolvable { clues, .. }) = answer.doubt {
            frame.caption.push("has no solution".into());
            frame.caption.extend(clues.first().map(|_| "the ringed clues clash".into()));
            frame.ringed.extend(clues.into_iter().map(|(pos, _)| pos));
            frame.has_coordinates = true;
        }
        Ok((vec![frame], complaints))
    })
}
