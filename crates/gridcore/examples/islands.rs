//! Counting islands.
//!
//! The input has the numbers of rows and columns, then a map: `#` is land and `.` is water. Land
//! cells that share a side are on one island. Print the number of islands and the largest area.

use std::io::Write;
use std::process::ExitCode;

use gridcore::{shell, Error, Scanner};

fn main() -> ExitCode {
    shell::run(solve)
}

/// Reads the map, and prints the two numbers.
pub fn solve(input: &mut Scanner, out: &mut impl Write) -> Result<(), Error> {
    let size = input.size()?;
    let islands = input.grid(size)?.regions(|&cell| cell == '#');
    let largest = islands.iter().map(|cells| cells.len()).max().unwrap_or(0);
    writeln!(out, "{} {largest}", islands.count())?;
    Ok(())
}
