//! Runs a contest solution that comes with a generator and a validator.

use std::ffi::OsString;
use std::io::{self, Read};
use std::ops::RangeInclusive;
use std::process::ExitCode;

use super::arguments::{arguments, file, Stop, SOLVE};
use super::exit::{finish, print, say};
use super::solution::{answer, Output};
use crate::{Error, Rng, Scanner};

/// As [`run`](super::run), with the subcommands `generate [--seed S] [--size N]` and
/// `validate [FILE]`.
///
/// `generate` is given the seed's random numbers and a size in `sizes`: that of `--size`, or else a
/// random one. Panics if it must pick from an empty range. `generate --sizes` prints the range, so
/// that `cargo xtask stress` knows which sizes to ask for.
///
/// ```no_run
/// use std::io::Write;
/// use gridcore::{shell, strict_lines};
///
/// fn main() -> std::process::ExitCode {
///     shell::run_with_tools(
///         |input, out| Ok(writeln!(out, "{}", input.word()?.len())?),
///         1..=100,
///         |_rng, size, out| Ok(writeln!(out, "{}", "a".repeat(size))?),
///         |input| strict_lines(input, 101).map(drop),
///     )
/// }
/// ```
pub fn run_with_tools(
    solve: impl FnOnce(&mut Scanner, &mut Output) -> Result<(), Error>,
    sizes: RangeInclusive<usize>,
    generate: impl FnOnce(&mut Rng, usize, &mut Output) -> Result<(), Error>,
    validate: impl FnOnce(Box<dyn Read>) -> Result<(), Error>,
) -> ExitCode {
    let arguments = arguments();
    let status = match arguments.first().and_then(|first| first.to_str()) {
        Some("generate") if arguments[1..] == ["--sizes"] => Ok(print(format!("{sizes:?}\n"))),
        Some("generate") => seed_and_size(&arguments[1..], &sizes).map(|(seed, size)| {
            let mut rng = Rng::new(pick_seed(seed));
            let size = size.unwrap_or_else(|| rng.range(sizes.clone()));
            finish("generate", answer(io::empty(), |_, out| generate(&mut rng, size, out)))
        }),
        Some("validate") => {
            file(&arguments[1..]).map(|source| finish(&source, source.open().and_then(validate)))
        }
        _ => file(&arguments)
            .map(|source| finish(&source, source.open().and_then(|input| answer(input, solve)))),
    };
    status.unwrap_or_else(|stop| {
        let random = format!("Print a random input file; N is {}", span(&sizes));
        stop.exit(&[
            SOLVE,
            ("generate [--seed S] [--size N]", &random),
            ("generate --sizes", "Print the range of N"),
            ("validate [FILE]", "Check that a file keeps the statement's promises"),
        ])
    })
}

/// The seed that was asked for, or else a fresh one, which is shown on standard error.
///
/// ```
/// assert_eq!(gridcore::shell::pick_seed(Some(7)), 7);
/// ```
pub fn pick_seed(asked: Option<u64>) -> u64 {
    asked.unwrap_or_else(|| {
        let seed = Rng::fresh_seed();
        say(format_args!("seed {seed}"));
        seed
    })
}

/// Reads `[--seed S] [--size N]`, where `=` may stand for the space.
fn seed_and_size(
    arguments: &[OsString],
    sizes: &RangeInclusive<usize>,
) -> Result<(Option<u64>, Option<usize>), Stop> {
    let (mut seed, mut size) = (None, None);
    let mut rest = arguments.iter();
    while let Some(argument) = rest.next() {
        let text = argument.to_string_lossy();
        let (flag, value) = match text.split_once('=') {
            Some(pair) => pair,
            None => (&*text, rest.next().and_then(|value| value.to_str()).unwrap_or("")),
        };
        let wrong = |wanted: &str| Stop::Usage(format!("{flag} takes {wanted}; found '{value}'"));
        match flag {
            "--seed" => seed = Some(value.parse().map_err(|_| wrong("a whole number"))?),
            "--size" => match value.parse() {
                Ok(asked) if sizes.contains(&asked) => size = Some(asked),
                _ => return Err(wrong(&format!("a number {}", span(sizes)))),
            },
            _ => return Err(Stop::at(argument)),
        }
    }
    Ok((seed, size))
}

fn span(sizes: &RangeInclusive<usize>) -> String {
    format!("from {} to {}", sizes.start(), sizes.end())
}
