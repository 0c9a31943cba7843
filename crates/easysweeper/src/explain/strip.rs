//! One board's explanation as a strip of pictures.

use std::io;

use gridcore::Grid;

use super::count::Count;
use super::start::start;
use super::walk::{End, Event, Walk};
use super::words;
use crate::board::{BadMarks, Board, Cell, Notice};
use crate::draw::{Frame, Tint};
use crate::solve::clock::Clock;
use crate::solve::deduce::{Fault, Reason, Step};
use crate::solve::levels::solve;
use crate::solve::search::Goal;
use crate::solve::typo::complaints;

/// A strip is cut after this many steps, unless more are asked for.
const STRIP_STEPS: usize = 24;
/// Every frame shows the whole board, so a large board gets fewer.
const STRIP_CELLS: usize = 1_000_000;

/// The board as it starts, and then a frame for each step.
pub(crate) fn draw(
    number: usize,
    board: &Board,
    marks: Option<&Grid<Cell>>,
    steps: Option<usize>,
    clock: &Clock,
) -> io::Result<(Vec<Frame>, Vec<Notice>)> {
    let title = format!("board {number}");
    let start = match start(board, marks, clock) {
        Ok(start) => start,
        Err(mistake) => {
            let unmarked = Grid::filled(board.size(), Cell::Unknown);
            let mut frame = frame(
                board,
                marks.filter(|marks| marks.size() == board.size()).unwrap_or(&unmarked),
                &[title],
            );
            frame.ringed.extend(mistake.marks().iter().map(|&(pos, _)| pos));
            frame.caption.extend(frame.ringed.first().map(|_| "check the ringed marks".into()));
            return Ok((vec![frame], vec![Notice::BadMarks(number, BadMarks(mistake))]));
        }
    };
    let set_aside = (!start.guesses.is_empty())
        .then(|| format!("{}: {}", words::SET_ASIDE, words::counted(start.guesses.len(), "mark")));
    let mut strip =
        vec![frame(board, &start.cells, &Vec::from_iter([title].into_iter().chain(set_aside)))];

    let limit = steps.unwrap_or(STRIP_STEPS).min((STRIP_CELLS / board.size().area()).max(1));
    let (end, _) = Walk::new(board, start.cells, start.answer, clock).run(limit, |event| {
        match event {
            Event::Step(index, step, cells) => strip.push(of_step(board, cells, index, step)),
            Event::Stuck => {}
            Event::Contradiction(fault, cells) => {
                let mut frame = frame(board, cells, &[words::contradiction(board, cells, fault)]);
                frame.ringed.extend(fault.into_iter().flat_map(Fault::clues));
                strip.push(frame);
            }
        }
        Ok(())
    })?;
    let answer = match end {
        End::Solved => None,
        End::Unsolved(answer) => Some(answer),
        End::Stopped(taken) => {
            strip[taken].caption.push(format!("(cut after {})", words::counted(taken, "step")));
            // If the user did not ask for this cut, still solve the board, so that a typo is
            // reported.
            steps.is_none().then(|| solve(board, Goal::Cells, clock))
        }
    };
    Ok((strip, answer.map_or(Vec::new(), |answer| complaints(number, board, &answer, clock))))
}

/// The board after `step`. `cells` are those known before it.
fn of_step(board: &Board, cells: &Grid<Cell>, index: usize, step: &Step) -> Frame {
    let mut reasoning = words::reasoning(board, cells, step);
    if let [basic] = &mut reasoning[..] {
        *basic += match (step.mines.len(), step.safe.len()) {
            (0, 1) => ", so the yellow cell is safe",
            (0, _) => ", so the yellow cells are safe",
            (1, _) => ", so the brown cell is a mine",
            _ => ", so the brown cells are mines",
        };
    }
    reasoning[0].insert_str(0, &format!("{index}. "));
    let mut frame = frame(board, cells, &reasoning);
    frame.ringed.extend(step.clues());
    match &step.reason {
        &Reason::Pair(pair) => {
            let shared = Count { board, cell: &|pos| cells[pos] }.shared(pair);
            frame.tints.extend(shared.into_iter().map(|pos| (pos, Tint::Shared)));
        }
        Reason::Chain(chain) => {
            for (link, number) in chain.links.iter().zip(1..) {
                frame
                    .tints
                    .extend(link.settled().map(|(pos, cell)| (pos, Tint::Supposed(cell, number))));
            }
        }
        _ => {}
    }
    for (pos, cell) in step.settled() {
        frame.cells[pos] = cell;
        frame.tints.insert(pos, Tint::New);
    }
    frame
}

fn frame(board: &Board, cells: &Grid<Cell>, sentences: &[String]) -> Frame {
    let mut frame = Frame::new(board.clone(), cells.clone(), sentences);
    frame.has_coordinates = true;
    frame
}
