//! An example problem: given a line of up to 100 integers from -1000 to 1000, print their sum.

#[cfg(feature = "full")]
mod tools;

use std::io::{Read, Write};

use gridcore::{Error, Line, Lines};

#[cfg(feature = "full")]
pub use tools::{generate, validate};

/// Reads the input and writes the answer.
pub fn run(input: impl Read, mut output: impl Write) -> Result<(), Error> {
    let mut lines = Lines::new(input, "a list has at most 100 numbers")?;
    let mut numbers = Vec::new();
    while let Some(line) = lines.next_line()? {
        numbers.extend(parse(&line)?);
    }
    if numbers.is_empty() {
        return Err(lines.empty_error("a list of integers"));
    }
    writeln!(output, "{}", solve(&numbers)).map_err(Error::Write)
}

fn parse(line: &Line) -> Result<Vec<i32>, Error> {
    let number = |word: &str| word.parse().map_err(|_| line.error(word, "expected an integer"));
    line.text().split_whitespace().map(number).collect()
}

fn solve(numbers: &[i32]) -> i64 {
    numbers.iter().copied().map(i64::from).sum()
}
