//! What the binary says on standard error, and its exit status.

use std::io::{self, IsTerminal, Write};
use std::process::ExitCode;

use easysweeper::Notice;
use gridcore::shell::{self, say};
use gridcore::{Error, Source};

/// Ends a run whose `result` says whether every board was solved.
pub fn finish(source: &Source, result: Result<bool, Error>) -> ExitCode {
    let status = |all_solved| if all_solved { ExitCode::SUCCESS } else { ExitCode::FAILURE };
    shell::finish(source, result.map(status))
}

/// What tells the user of each notice about `source`.
pub fn notifier(source: &Source) -> impl Fn(Notice) + '_ {
    move |notice| tell(source, notice)
}

fn tell(source: &Source, notice: Notice) {
    match notice {
        Notice::Title(note) | Notice::Size(note) => say(format_args!("{source}:{note}")),
        Notice::Repairs(board, repairs) => {
            for line in repairs.to_string().lines() {
                say(format_args!("{source}: board {board}: {line}"));
            }
        }
        Notice::Unsolved(board, doubt) => say(format_args!("{source}: board {board} {doubt}")),
        Notice::BadMarks(board, why) => say(format_args!("{source}: board {board} {why}")),
        Notice::Searching(board, time) => {
            show_progress(&format!("board {board}: searching, {} s", time.as_secs()))
        }
        Notice::SearchStopped => show_progress(""),
        _ => {}
    }
}

/// Overwrites the progress line, on a terminal only.
fn show_progress(text: &str) {
    if io::stderr().is_terminal() {
        let _ = write!(io::stderr(), "{text:40}\r");
    }
}
