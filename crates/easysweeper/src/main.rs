//! Solves the EasySweeper boards of a file.

mod cli;

use std::fmt::Display;
use std::io::{self, Write};
use std::process::ExitCode;

use easysweeper::{Notice, Options};
use gridcore::{Error, Source};

fn main() -> ExitCode {
    let plain = Source::from_plain_args();
    if plain.is_none() {
        return cli::main();
    }
    let source = plain.unwrap_or_default();
    let notify = |notice| tell(&source, notice);
    finish(
        &source,
        source
            .open()
            .and_then(|input| easysweeper::run(input, io::stdout(), &Options::default(), notify)),
    )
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
        Notice::Searching(board, time) => {
            cli::show_progress(&format!("board {board}: searching, {} s", time.as_secs()))
        }
        Notice::SearchStopped => cli::show_progress(""),
        _ => {}
    }
}

/// Unlike `eprintln!`, does not panic when standard error is closed or full.
fn say(message: impl Display) {
    let _ = writeln!(io::stderr(), "{message}");
}
