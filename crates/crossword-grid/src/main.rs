//! Numbers and draws the crossword grids of a file.

#[cfg(feature = "full")]
mod cli;

use std::fmt::Display;
use std::io::{self, Write};
use std::process::ExitCode;

use gridcore::{Error, Source};

fn main() -> ExitCode {
    #[cfg(feature = "full")]
    if std::env::args_os().len() > 1 {
        // A contest run has no arguments, and does not pay for parsing them.
        return cli::main();
    }
    let source = Source::default();
    let note = |note| say(format_args!("{source}:{note}"));
    finish(&source, crossword_grid::run(io::stdin(), io::stdout(), note))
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
