//! The `validate` command: checks, byte for byte, that a file is what the statement promises.

use std::io::Read;

use gridcore::{strict_lines, Error, Grid, Line, Size};

use crate::board::{Board, Cell, CONTEST_SIDES};
use crate::solve::basic::Tiles;

const CONTEST_BOARDS: usize = 5;

/// Accepts one to five square boards, N from 5 to 20, each finished by the basic rules.
pub fn validate(input: impl Read) -> Result<(), Error> {
    let lines = strict_lines(input, 1 << 16)?;
    let mut rest = &lines[..];
    for number in 1.. {
        let Some(first) = rest.first() else { break };
        if number > CONTEST_BOARDS {
            return Err(first.whole_error("expected the end of the file after five boards"));
        }
        let board = parse(rest)?;
        let tiles = Tiles::solved(&board);
        if board.is_broken_by(&tiles.cells()) {
            return Err(first.whole_error(format!("board {number} has no solution")));
        }
        if let Some(stuck) = board.size().positions().find(|&pos| tiles.cell(pos) == Cell::Unknown)
        {
            let line = &rest[stuck.row];
            let message =
                format!("the basic rules do not finish board {number}: this cell stays open");
            return Err(line.error(&line.text()[stuck.col..], message));
        }
        rest = &rest[board.size().rows..];
    }
    Ok(())
}

/// The board at the start of `lines`.
fn parse(lines: &[Line]) -> Result<Board, Error> {
    let side = lines[0].text().len();
    let mut cells = Vec::new();
    for line in lines.iter().take(side) {
        let text = line.text();
        let rest = text.trim_start_matches(|c: char| c.is_ascii_digit() || c == '-');
        if let Some(c) = rest.chars().next() {
            return Err(line.error(rest, format!("found '{c}'; expected a clue 0-9 or '-'")));
        } else if !CONTEST_SIDES.contains(&side) {
            return Err(line.whole_error(format!("this row makes N = {side}; expected 5 to 20")));
        } else if text.len() != side {
            let message = format!("this row's length is {}; expected {side}", text.len());
            return Err(line.error(&text[side.min(text.len())..], message));
        }
        cells.extend(text.bytes());
    }
    if lines.len() < side {
        let message = format!("too few rows: this board has {}; expected {side}", lines.len());
        return Err(lines[0].whole_error(message));
    }
    Ok(Board(Grid::from_vec(Size::square(side), cells)))
}
