//! How a program ends: its last message, and its exit status.

use std::fmt::Display;
use std::io::{self, Write};
use std::process::{ExitCode, Termination};

use crate::{visible, Error};

/// Turns the result of the work on `source` into an exit status, and reports an error.
///
/// The work gives `()`, or an [`ExitCode`] of its own choice.
///
/// ```
/// use gridcore::{shell, strict_lines, Source};
///
/// let source = Source::new(Some("absent.in".into()));
/// let result = source.open().and_then(|input| strict_lines(input, 100).map(drop));
/// // Says "absent.in: cannot read the input: ...".
/// assert_eq!(shell::finish(&source, result), std::process::ExitCode::FAILURE);
/// ```
pub fn finish(source: impl Display, result: Result<impl Termination, Error>) -> ExitCode {
    match result {
        Ok(status) => status.report(),
        Err(error) if error.is_closed_pipe() => ExitCode::SUCCESS,
        Err(error) => {
            say(error.in_file(source));
            ExitCode::FAILURE
        }
    }
}

/// Writes a line to standard error. Unlike `eprintln!`, does not panic when that is closed or full.
///
/// ```
/// gridcore::shell::say("board 2 has no solution");
/// ```
pub fn say(message: impl Display) {
    let _ = writeln!(io::stderr(), "{message}");
}

/// Ends a run whose whole output is `text`, such as that of `--help`.
///
/// ```
/// assert_eq!(gridcore::shell::print("maze 1.0\n"), std::process::ExitCode::SUCCESS);
/// ```
pub fn print(text: impl Display) -> ExitCode {
    let mut out = io::stdout();
    finish("", write!(out, "{text}").and_then(|()| out.flush()).map_err(Error::Write))
}

/// Says what is wrong with the command line, and gives exit status 2.
///
/// ```
/// let status = gridcore::shell::usage_error("error: unexpected argument '--fast'");
/// assert_eq!(status, std::process::ExitCode::from(2));
/// ```
pub fn usage_error(complaint: impl Display) -> ExitCode {
    // The complaint quotes the arguments, which may hold anything.
    complaint.to_string().lines().map(visible).for_each(say);
    ExitCode::from(2)
}
