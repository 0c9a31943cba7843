//! An example problem: given N and then N integers, print their sum.

use std::io::Write;
use std::process::ExitCode;

use gridcore::{shell, Error, Scanner};

fn main() -> ExitCode {
    shell::run(solve)
}

/// Reads the input and writes the answer. `out` is buffered.
pub fn solve(input: &mut Scanner, out: &mut impl Write) -> Result<(), Error> {
    let count = input.int()?;
    let numbers: Vec<i32> = input.ints(count)?;
    let sum: i64 = numbers.into_iter().map(i64::from).sum();
    writeln!(out, "{sum}")?;
    Ok(())
}
