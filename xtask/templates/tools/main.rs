//! The solution, with a generator for `cargo xtask stress` and a validator for `cargo xtask verify`.

#[allow(dead_code)] // Its `main` serves the bundle.
mod contest;

use std::io::{Read, Write};
use std::ops::RangeInclusive;
use std::process::ExitCode;

use gridcore::{shell, strict_lines, Error, Line, Rng};

/// The values that the statement allows for N.
const SIZES: RangeInclusive<usize> = 1..=100;
/// No number is further from zero.
const LARGEST: i32 = 1000;

fn main() -> ExitCode {
    shell::run_with_tools(contest::solve, SIZES, generate, validate)
}

/// Writes a random input with `size` numbers.
fn generate(rng: &mut Rng, size: usize, out: &mut impl Write) -> Result<(), Error> {
    let number = |_| (rng.range(0..=2 * LARGEST as usize) as i32 - LARGEST).to_string();
    let numbers: Vec<String> = (0..size).map(number).collect();
    writeln!(out, "{size}\n{}", numbers.join(" "))?;
    Ok(())
}

/// Accepts only what the statement promises, byte for byte.
fn validate(input: impl Read) -> Result<(), Error> {
    let lines = strict_lines(input, 1 << 26)?;
    let [first, second] = &lines[..] else {
        return Err(lines[lines.len() - 1].whole_error("expected exactly two lines"));
    };
    let count = integer(first, first.text(), SIZES)?;
    if second.text().split(' ').count() != count {
        return Err(second.whole_error(format!("expected {count} numbers, one space apart")));
    }
    for word in second.text().split(' ') {
        integer(second, word, -LARGEST..=LARGEST)?;
    }
    Ok(())
}

/// `word`, a part of `line`, as an integer in `range` with no plus sign and no leading zero.
fn integer<T>(line: &Line, word: &str, range: RangeInclusive<T>) -> Result<T, Error>
where
    T: std::str::FromStr + std::fmt::Display + PartialOrd,
{
    let (low, high) = (range.start(), range.end());
    match word.parse::<T>() {
        Ok(value) if range.contains(&value) && value.to_string() == word => Ok(value),
        _ => Err(line.error(word, format!("expected an integer from {low} to {high}"))),
    }
}
