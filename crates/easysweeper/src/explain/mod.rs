//! Explanations: a board's deductions in an order that a person could follow.

mod walk;
mod words;

use std::io::{Read, Write};

use gridcore::{Error, Size};

use self::walk::walk;
use crate::answer::write_cells;
use crate::batch::each_board;
use crate::board::Cell;
use crate::clock::Clock;
use crate::notice::Notice;
use crate::options::Options;
use crate::picture::{draw_each, Frame};

/// A strip is cut after this many steps, unless more are asked for.
const STRIP_STEPS: usize = 24;
/// Every frame shows the whole board, so a large board gets fewer.
const STRIP_CELLS: usize = 1_000_000;

/// Writes each board's steps, at most `steps` of them, and then the board as far as they go.
/// Returns whether each board was solved, or had more steps to give.
pub fn explain(
    input: impl Read,
    output: impl Write,
    steps: Option<usize>,
    options: &Options,
    notify: impl Fn(Notice),
) -> Result<bool, Error> {
    each_board(input, output, options, &notify, |number, board, out| {
        let Size { rows, cols } = board.size();
        let gap = if number > 1 { "\n" } else { "" };
        writeln!(out, "{gap}board {number}: {rows}x{cols} (r2c3 is row 2, column 3)")?;
        let clock = Clock::start(options.timeout, number, &notify);
        let end = walk(&board, steps.unwrap_or(usize::MAX), &clock, |index, step, _| {
            writeln!(out, "{index}. {}", words::sentence(&board, &step))
        })?;
        drop(clock);
        if let Some(taken) = end.stopped_after {
            writeln!(out, "stopped after {}:", words::counted(taken, "step"))?;
        }
        write_cells(&end.cells, out).map(|()| {
            end.doubt
                .filter(|_| end.stopped_after.is_none())
                .map(|doubt| Notice::Unsolved(number, doubt))
                .into_iter()
                .collect()
        })
    })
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
    draw_each(input, output, options, &notify, |number, board| {
        let limit = steps.unwrap_or(STRIP_STEPS).min((STRIP_CELLS / board.size().area()).max(1));
        let frame = |cells, step, caption| Frame { board: board.clone(), cells, step, caption };
        let mut strip =
            vec![frame(board.0.map(|_| Cell::Unknown), None, vec![format!("board {number}")])];
        let clock = Clock::start(options.timeout, number, &notify);
        let end = walk(&board, limit, &clock, |index, step, cells| {
            let caption = words::caption(&board, index, &step);
            strip.push(frame(cells.clone(), Some(step), caption));
            Ok(())
        })?;
        if let (Some(taken), Some(last)) = (end.stopped_after, strip.last_mut()) {
            last.caption.push(format!("(cut after {})", words::counted(taken, "step")));
        }
        // A cut that nobody asked for must not hide what solving found.
        let is_hint = steps.is_some() && end.stopped_after.is_some();
        Ok((
            strip,
            end.doubt
                .filter(|_| !is_hint)
                .map(|doubt| Notice::Unsolved(number, doubt))
                .into_iter()
                .collect(),
        ))
    })
}
