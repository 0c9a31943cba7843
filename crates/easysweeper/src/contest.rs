//! EasySweeper (ECOO 2014, round 2, problem 3).
//!
//! A clue counts the mines in the 3x3 block around it. Find all the mines. The statement promises
//! that no guess is needed, so two rules are enough. Look at a clue's block:
//!
//! 1. If it has all its mines already, its unknown cells are safe.
//! 2. If it lacks as many mines as it has unknown cells, they are all mines.
//!
//! A clue can only say something more after a cell of its block is settled. So keep a list of the
//! clues to look at, and whenever a cell is settled, put the clues around it back on the list. Each
//! cell is settled once and has at most nine clues around it, so an N x N board takes O(N^2) time.

use std::io::Write;
use std::process::ExitCode;

use gridcore::{shell, Error, Grid, Pos, Scanner, Size};

/// For each cell, its clue if it has one.
pub type Clues = Grid<Option<usize>>;

pub const MINE: char = 'M';
pub const SAFE: char = '.';
pub const UNKNOWN: char = '?';

fn main() -> ExitCode {
    shell::run(solve)
}

/// Solves boards until the input ends, with a blank line between two answers.
pub fn solve(input: &mut Scanner, out: &mut impl Write) -> Result<(), Error> {
    let mut gap = "";
    // Nothing separates the boards, but they are square, so the first row tells the size.
    while let Some(first_row) = input.peek()? {
        let size = Size::square(first_row.chars().count());
        let clues = input.grid_with(size, read_cell)?;
        match find_mines(&clues) {
            Some(board) if !board.cells().contains(&UNKNOWN) => write!(out, "{gap}{board}")?,
            _ => return Err(input.error("the two rules do not solve this board")),
        }
        gap = "\n";
    }
    Ok(())
}

/// A hyphen is a cell without a clue. Anything but a hyphen or a digit is no cell.
fn read_cell(c: char) -> Option<Option<usize>> {
    match c {
        '-' => Some(None),
        _ => Some(Some(c.to_digit(10)? as usize)),
    }
}

/// Applies the two rules until neither settles a cell. `None` if the clues contradict each other.
pub fn find_mines(clues: &Clues) -> Option<Grid<char>> {
    let size = clues.size();
    let mut board = Grid::filled(size, UNKNOWN);
    let mut to_look_at: Vec<Pos> = size.positions().collect();

    while let Some(centre) = to_look_at.pop() {
        let Some(clue) = clues[centre] else { continue };
        let count = |kind| size.block(centre).filter(|&pos| board[pos] == kind).count();
        let (mines, unknown) = (count(MINE), count(UNKNOWN));

        let proved = if clue < mines || clue > mines + unknown {
            return None;
        } else if clue == mines {
            SAFE
        } else if clue == mines + unknown {
            MINE
        } else {
            continue;
        };

        for pos in size.block(centre) {
            if board[pos] == UNKNOWN {
                board[pos] = proved;
                to_look_at.extend(size.block(pos));
            }
        }
    }
    Some(board)
}
