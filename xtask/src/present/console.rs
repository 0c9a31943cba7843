//! Where reports go, in colour or not.

use std::fmt::Display;
use std::io;
use std::io::Write;

use anstream::{AutoStream, ColorChoice};
use anstyle::{AnsiColor, Style};
use anyhow::{Context, Result};
use indicatif::{ProgressBar, ProgressFinish};

use crate::support::text::visible;

pub const GOOD: Style = AnsiColor::Green.on_default();
pub const BAD: Style = AnsiColor::Red.on_default();
pub const WARY: Style = AnsiColor::Yellow.on_default();
pub const FAINT: Style = Style::new().dimmed();

pub struct Console {
    on_stderr: bool,
    pub has_colour: bool,
}

impl Console {
    pub fn stdout() -> Self {
        Self {
            on_stderr: false,
            has_colour: AutoStream::choice(&io::stdout()) != ColorChoice::Never,
        }
    }

    pub fn stderr() -> Self {
        Self {
            on_stderr: true,
            has_colour: AutoStream::choice(&io::stderr()) != ColorChoice::Never,
        }
    }

    /// For text that goes into a file.
    pub fn plain() -> Self {
        Self { on_stderr: false, has_colour: false }
    }

    /// The columns of the terminal, or a generous number where there is none.
    pub fn width(&self) -> usize {
        terminal::Term::stdout().size_checked().map_or(160, |(_, columns)| columns.into())
    }

    pub fn paint(&self, style: Style, text: impl Display) -> String {
        if self.has_colour {
            format!("{style}{text}{style:#}")
        } else {
            text.to_string()
        }
    }

    /// Says something beside the report, on standard error.
    pub fn note(note: &str) {
        say_aside(WARY, "note:", note);
    }

    /// Prints a line. What it quotes from users or programs must already be [`visible`].
    pub fn say(&self, line: impl Display) -> Result<()> {
        let line = format!("{line}\n");
        if self.on_stderr {
            anstream::stderr().write_all(line.as_bytes())
        } else {
            anstream::stdout().write_all(line.as_bytes())
        }
        .context("cannot write the report")
    }
}

/// Prints an error, unless it is only that the report's reader has gone away.
pub fn complain(error: &anyhow::Error) {
    if error.downcast_ref().map(io::Error::kind) != Some(io::ErrorKind::BrokenPipe) {
        say_aside(BAD, "error:", &format!("{error:#}"));
    }
}

fn say_aside(style: Style, label: &str, message: &str) {
    let console = Console::stderr();
    let lines: Vec<_> = message.lines().map(visible).collect();
    let _ =
        console.say(format_args!("{} {}", console.paint(style.bold(), label), lines.join("\n")));
}

/// The bar that shows how far a run has come, where standard error is a terminal.
pub struct Progress(ProgressBar);

impl Progress {
    pub fn start() -> Self {
        Self(ProgressBar::new(0).with_finish(ProgressFinish::AndClear))
    }

    pub fn expect(&self, steps: usize) {
        self.0.inc_length(steps as u64);
    }

    /// The bar goes when the work that it knows of is done, so that a report can take its line.
    pub fn advance(&self) {
        self.0.inc(1);
        if Some(self.0.position()) == self.0.length() {
            self.0.finish_and_clear();
            self.0.reset();
            self.0.set_length(0);
        }
    }
}
