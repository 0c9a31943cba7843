//! Where reports go, in colour or not.

use std::fmt::Display;
use std::io;
use std::io::Write;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use anstream::{AutoStream, ColorChoice};
use anstyle::{AnsiColor, Style};
use anyhow::{Context, Result};
use terminal::Term;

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
        Term::stdout().size_checked().map_or(160, |(_, columns)| columns.into())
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

/// A line that shows how far the work has come, where standard error is a terminal. It goes when
/// this is dropped.
pub struct Progress {
    terminal: Term,
    state: Mutex<Steps>,
}

#[derive(Default)]
struct Steps {
    done: usize,
    expected: usize,
    shown_at: Option<Instant>,
}

impl Progress {
    pub fn start() -> Self {
        Self { terminal: Term::stderr(), state: Mutex::default() }
    }

    pub fn expect(&self, more: usize) {
        self.steps().expected += more;
    }

    /// The line goes when the work that it knows of is done, so that a report can take its place.
    pub fn advance(&self) {
        let mut steps = self.steps();
        steps.done += 1;
        let Steps { done, expected, .. } = *steps;
        drop(steps);
        if done < expected {
            self.show(format_args!("{done} of {expected}"));
        } else {
            self.clear();
        }
    }

    /// Drawing takes longer than a small case does, so this draws at most ten times a second.
    pub fn show(&self, line: impl Display) {
        let mut steps = self.steps();
        let is_due = steps.shown_at.is_none_or(|at| at.elapsed() >= Duration::from_millis(100));
        if is_due && self.terminal.is_term() {
            steps.shown_at = Some(Instant::now());
            let _ = self
                .terminal
                .clear_line()
                .and_then(|()| self.terminal.write_str(&line.to_string()));
        }
    }

    fn clear(&self) {
        if std::mem::take(&mut *self.steps()).shown_at.is_some() {
            let _ = self.terminal.clear_line();
        }
    }

    fn steps(&self) -> MutexGuard<'_, Steps> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.clear();
    }
}
