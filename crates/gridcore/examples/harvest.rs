//! Sums over rectangles.
//!
//! The input has the numbers of rows and columns of a farm, the gain or loss on each of its plots,
//! and a number of questions. Each gives the row and column, counted from 1, of two opposite
//! corners of a rectangle. Print the total of its plots.

use std::io::Write;
use std::process::ExitCode;

use gridcore::{shell, Error, Rect, Scanner};

fn main() -> ExitCode {
    shell::run(solve)
}

/// Reads the farm, and answers each question.
pub fn solve(input: &mut Scanner, out: &mut impl Write) -> Result<(), Error> {
    let size = input.size()?;
    // A total may need more bits than a plot does.
    let totals = input.int_grid::<i32>(size)?.prefix_sums(|&gain| i64::from(gain));
    for _ in 0..input.int::<usize>()? {
        let plots = Rect::between(input.pos_from(1, size)?, input.pos_from(1, size)?);
        writeln!(out, "{}", totals.sum(plots))?;
    }
    Ok(())
}
