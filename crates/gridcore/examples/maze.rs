//! A shortest way through a maze.
//!
//! The input has the numbers of rows and columns, then the maze: `#` is a wall, `S` the start and
//! `E` the exit. Print the fewest steps from `S` to `E` and their `UDLR` letters, or `no way out`.

use std::io::Write;
use std::process::ExitCode;

use gridcore::{shell, Direction, Error, Scanner};

fn main() -> ExitCode {
    shell::run(solve)
}

/// Reads the maze, and prints the way.
pub fn solve(input: &mut Scanner, out: &mut impl Write) -> Result<(), Error> {
    let size = input.size()?;
    let maze = input.grid(size)?;
    let (Some(start), Some(exit)) = (maze.find('S'), maze.find('E')) else {
        return Err(input.error("expected an S and an E in the maze"));
    };

    match maze.distances([start], |&cell| cell != '#').path_to(exit) {
        Some(path) => {
            let steps: String = size.directions(&path).map(Direction::letter).collect();
            writeln!(out, "{}\n{steps}", steps.len())?;
        }
        None => writeln!(out, "no way out")?,
    }
    Ok(())
}
