//! The judge, and the workspace's other tasks. This file only dispatches.
//!
//! Each layer knows only those before it: [`run`], [`problem`] and [`program`], [`evaluate`],
//! [`present`], what the verbs share ([`flags`], [`setup`], [`batch`], [`validation`]), and then
//! one module for each verb. No problem is linked or named here.

mod batch;
mod bundle;
mod compare;
mod console;
mod evaluate;
mod files;
mod flags;
mod hash;
mod home;
mod judge;
mod mark;
mod new;
mod parallel;
mod present;
mod problem;
mod program;
mod run;
mod scratch;
mod setup;
mod shell;
mod stress;
mod text;
mod toml_file;
mod validation;
mod verify;
mod workspace;

use std::process::ExitCode;

use anyhow::Result;
use clap::Parser;

use crate::console::Console;
use crate::home::Home;

/// Judges, checks and bundles the workspace's contest solutions
#[derive(Parser)]
#[command(
    bin_name = "cargo xtask",
    after_help = "Exit status: 0 if all is well, 1 if a check failed, 2 if it could not check."
)]
enum Task {
    /// Run a solution on the cases, and show why it fails
    Judge(judge::Args),
    /// Judge a folder of solutions, and print one table
    Mark(mark::Args),
    /// Check the cases themselves: legal inputs, no orphans, no duplicates
    Verify(verify::Args),
    /// Look for a generated input on which a solution fails
    Stress(stress::Args),
    /// Write a problem's solution as one Rust file, for an online judge
    Bundle(bundle::Args),
    /// Add a problem
    New(new::Args),
}

fn main() -> ExitCode {
    run::serve_if_helper();
    let outcome = match Task::try_parse() {
        Ok(task) => dispatch(task),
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

/// Returns whether all checks passed.
fn dispatch(task: Task) -> Result<bool> {
    run::clean_up_on_signal(scratch::remove_all)?;
    let (home, console) = (&Home::find(), &Console::stdout());
    match task {
        Task::Judge(args) => judge::run(&args, home, console),
        Task::Mark(args) => mark::run(&args, home, console),
        Task::Verify(args) => verify::run(&args, home, console),
        Task::Stress(args) => stress::run(&args, home, console),
        Task::Bundle(args) => bundle::run(&args, home.workspace()?, console),
        Task::New(args) => new::run(&args, home.workspace()?, console),
    }
}
