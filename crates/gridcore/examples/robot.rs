//! The quickest way through a maze, for a robot that is slow to turn.
//!
//! The input has the numbers of rows and columns, then the maze: `#` is a wall, a space is floor,
//! `S` the start and `E` the exit. The robot may start facing any way. A step forward takes 1 second,
//! and a quarter turn takes 5. Print the least time and the maze with the way in dots, or `no way out`.

use std::io::Write;
use std::process::ExitCode;

use gridcore::{cheapest_first, shell, Direction, Error, Pos, Scanner};

fn main() -> ExitCode {
    shell::run(solve)
}

/// Reads the maze, and prints the time and the way.
pub fn solve(input: &mut Scanner, out: &mut impl Write) -> Result<(), Error> {
    let size = input.size()?;
    let mut maze = input.grid_of_lines(size)?;
    let start = maze.find('S').ok_or_else(|| input.error("expected an S in the maze"))?;

    // A state is where the robot stands, and which way it faces.
    let starts = Direction::ALL.map(|facing| (start, facing));
    let moves = |&(pos, facing): &(Pos, Direction)| {
        let turns = [facing.turned_left(), facing.turned_right()].map(|way| ((pos, way), 5));
        let ahead = size.step(pos, facing).filter(|&next| maze[next] != '#');
        turns.into_iter().chain(ahead.map(|next| ((next, facing), 1)))
    };
    let found = cheapest_first(starts, moves, |&(pos, _)| maze[pos] == 'E');

    let (Some(seconds), Some(path)) = (found.cost(), found.path()) else {
        return Ok(writeln!(out, "no way out")?);
    };
    for (pos, _) in path {
        if maze[pos] == ' ' {
            maze[pos] = '.';
        }
    }
    Ok(write!(out, "{seconds}\n{maze}")?)
}
