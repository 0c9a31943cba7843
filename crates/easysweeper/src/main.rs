//! Solves the EasySweeper boards of a file.

#[cfg(feature = "full")]
mod cli;

use std::fmt::Display;
use std::io::{self, Write};
use std::process::ExitCode;

use easysweeper::{Notice, Options};
use gridcore::{Error, Source};

fn main() -> ExitCode {
    #[cfg(feature = "full")]
    if std::env::args_os().len() > 1 {
        // A contest run has no arguments, and does not pay for parsing them.
        return cli::main();
    }
    let source = Source::default();
    let notify = |notice| tell(&source, notice);
    finish(&source, easysweeper::run(io::stdin(), io::stdout(), &Options::default(), notify))
}

fn finish(source: &Source, result: Result<bool, Error>) -> ExitCode {
    match result {
        Ok(true) => ExitCode::SUCCESS,
        Ok(false) => ExitCode::FAILURE,
        Err(error) if error.is_closed_pipe() => ExitCode::SUCCESS,
        Err(error) => {
            say(error.in_file(source));
            ExitCode::FAILURE
        }
    }
}

fn tell(source: &Source, notice: Notice) {
    match notice {
        Notice::Title(note) => say(format_args!("{source}:{note}")),
        Notice::Unsolved(board, doubt) => say(format_args!("{source}: board {board} {doubt}")),
        #[cfg(feature = "full")]
        Notice::Searching(board, time) => {
            cli::show_progress(&format!("board {board}: searching, {} s", time.as_secs()))
        }
        #[cfg(feature = "full")]
        Notice::SearchStopped => cli::show_progress(""),
        _ => {}
    }
}

/// Unlike `eprintln!`, does not panic when standard error is closed or full.
fn say(message: impl Display) {
    let _ = writeln!(io::stderr(), "{message}");
}
