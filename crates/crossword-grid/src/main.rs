//! Numbers and draws the crossword grids of a file.

#[cfg(feature = "full")]
mod cli;

use std::fmt::Display;
use std::io::{self, Write};
use std::process::ExitCode;

use gridcore::{Error, Source};

fn main() -> ExitCode {
    let plain = Source::from_plain_args();
    #[cfg(feature = "full")]
    if plain.is_none() {
        return cli::main();
    }
    let source = plain.unwrap_or_default();
    let note = |note| say(format_args!("{source}:{note}"));
    finish(&source, source.open().and_then(|input| crossword_grid::run(input, io::stdout(), note)))
}

fn finish(source: &Source, result: Result<(), Error>) -> ExitCode {
    match result {
        Err(error) if !error.is_closed_pipe() => {
            say(error.in_file(source));
            ExitCode::FAILURE
        }
        _ => ExitCode::SUCCESS,
    }
}

/// Unlike `eprintln!`, does not panic when standard error is closed or full.
fn say(message: impl Display) {
    let _ = writeln!(io::stderr(), "{message}");
}
