//! The judge, and the workspace's other tasks. This file only dispatches.
//!
//! There are four layers, and each imports only those after it: [`commands`], [`present`],
//! [`engine`] and [`support`]. No problem is linked or named in any of them.

mod commands;
mod engine;
mod present;
mod support;

use std::process::ExitCode;

use crate::engine::run;
use crate::present::console::{self, Console};
use crate::support::{scratch, text};

fn main() -> ExitCode {
    run::serve_if_helper();
    let outcome = match commands::parse() {
        Ok(arguments) => run::clean_up_on_signal(scratch::remove_all)
            .and_then(|()| commands::dispatch(&arguments)),
        // The complaint quotes the arguments, which may hold anything.
        Err(usage) if usage.use_stderr() => {
            let lines: Vec<_> = usage.to_string().lines().map(text::visible).collect();
            let _ = Console::stderr().say(lines.join("\n"));
            return ExitCode::from(2);
        }
        Err(help) => help.print().map(|()| true).map_err(Into::into),
    };
    run::yield_to_shutdown();
    scratch::remove_all();
    match outcome {
        Ok(true) => ExitCode::SUCCESS,
        Ok(false) => ExitCode::FAILURE,
        Err(error) => {
            console::complain(&error);
            ExitCode::from(2)
        }
    }
}
