//! One board's explanation as text.

use std::io::{self, Write};

use gridcore::{Grid, Size};

use super::start::start;
use super::walk::{End, Event, Walk};
use super::{diagram, words};
use crate::board::{BadMarks, Board, Cell, Notice};
use crate::solve::answer::write_cells;
use crate::solve::clock::Clock;
use crate::solve::deduce::Step;
use crate::solve::typo::complaints;

/// Writes at most `limit` steps, and then the board as far as they go.
pub(crate) fn write(
    out: &mut impl Write,
    number: usize,
    board: &Board,
    marks: Option<&Grid<Cell>>,
    limit: usize,
    clock: &Clock,
) -> io::Result<Vec<Notice>> {
    let Size { rows, cols } = board.size();
    writeln!(out, "board {number}: {rows}x{cols} (r2c3 is row 2, column 3)")?;
    let start = match start(board, marks, clock) {
        Ok(start) => start,
        Err(mistake) => return Ok(vec![Notice::BadMarks(number, BadMarks(mistake))]),
    };
    if !start.guesses.is_empty() {
        let guesses = words::places(&start.guesses);
        clock.paused(|| writeln!(out, "{}: {guesses}", words::SET_ASIDE))?;
    }
    let is_hint = limit == 1;
    let (end, mut cells) =
        Walk::new(board, start.cells, start.answer, clock).run(limit, |event| match event {
            Event::Step(index, step, cells) => {
                write_step(out, index, words::reasoning(board, cells, step), step)?;
                if is_hint {
                    diagram::write(out, board, cells, step)?;
                }
                Ok(())
            }
            Event::Stuck => out.flush(),
            Event::Contradiction(fault, cells) => {
                writeln!(out, "{}", words::contradiction(board, cells, fault))?;
                out.flush()
            }
        })?;
    let complaints = match end {
        End::Solved => Vec::new(),
        // The person has this grid already, and a large one would push the hint off the screen.
        End::Stopped(_) if is_hint && marks.is_some() => return Ok(Vec::new()),
        End::Stopped(taken) => {
            clock.paused(|| writeln!(out, "stopped after {}:", words::counted(taken, "step")))?;
            Vec::new()
        }
        End::Unsolved(answer) => {
            if answer.is_unsolvable() {
                // Anything follows from a contradiction, so the steps proved nothing.
                cells = Grid::filled(board.size(), Cell::Unknown);
            }
            complaints(number, board, &answer, clock)
        }
    };
    clock.paused(|| write_cells(&cells, out)).map(|()| complaints)
}

/// A basic step takes one line. In any other, the lines after the first are indented.
fn write_step(
    out: &mut impl Write,
    index: usize,
    reasoning: Vec<String>,
    step: &Step,
) -> io::Result<()> {
    let (label, conclusion) = (format!("{index}. "), words::conclusion(step));
    if let [line] = &reasoning[..] {
        return writeln!(out, "{label}{line}; {conclusion}");
    }
    let next_line = format!("\n{}", " ".repeat(label.len()));
    writeln!(out, "{label}{}{next_line}{conclusion}", reasoning.join(&next_line))
}
