//! The `explain` command: explains each board of an input, as text or as pictures.

use std::io::{Read, Write};

use gridcore::Error;

use super::batch::{draw_each, each_board};
use crate::board::{BadMarks, Mistake, Notice, Options};
use crate::explain::{strip, text};
use crate::solve::clock::Clock;

/// Writes each board's steps, at most `steps` of them, and then the board as far as they go. A single
/// step is a hint, and comes with a diagram. The steps go on from [`Options::marks`].
///
/// Returns whether each board was solved, or stopped at `steps` with nothing found wrong.
pub fn explain(
    input: impl Read,
    output: impl Write,
    steps: Option<usize>,
    options: &Options,
    notify: impl Fn(Notice),
) -> Result<bool, Error> {
    let mut grids = options.marks.0.iter();
    let all_went_well = each_board(input, output, options, &notify, |number, board, out| {
        if number > 1 {
            writeln!(out)?;
            // The boards so far should not wait while this one's marks are checked.
            out.flush()?;
        }
        let clock = Clock::start(options.timeout, number, &notify);
        text::write(out, number, &board, grids.next(), steps.unwrap_or(usize::MAX), &clock)
    })?;
    Ok(are_all_grids_used(grids.len(), options, &notify) && all_went_well)
}

/// As [`explain`], but writes one SVG document with a strip of pictures for each board, one a
/// step. A strip has at most `steps` steps, by default 24, and fewer past a million cells in all.
pub fn explain_svg(
    input: impl Read,
    output: impl Write,
    steps: Option<usize>,
    options: &Options,
    notify: impl Fn(Notice),
) -> Result<bool, Error> {
    let mut grids = options.marks.0.iter();
    let all_went_well = draw_each(input, output, options, &notify, |number, board| {
        let clock = Clock::start(options.timeout, number, &notify);
        strip::draw(number, &board, grids.next(), steps, &clock)
    })?;
    Ok(are_all_grids_used(grids.len(), options, &notify) && all_went_well)
}

fn are_all_grids_used(left: usize, options: &Options, notify: &dyn Fn(Notice)) -> bool {
    if left > 0 {
        notify(Notice::BadMarks(options.marks.0.len() - left + 1, BadMarks(Mistake::NoBoard)));
    }
    left == 0
}
