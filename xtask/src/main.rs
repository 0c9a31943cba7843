//! The workspace's tasks. This file only dispatches; each verb is a module.
//!
//! No problem is linked or named here. A problem is a folder of cases and a binary of the same
//! name, which has the subcommands `generate` and `validate`.

mod bundle;
mod compare;
mod console;
mod data;
mod diff;
mod files;
mod judge;
mod new;
mod parallel;
mod run;
mod shell;
mod stress;
mod text;
mod verdict;
mod verify;
mod workspace;

use std::process::ExitCode;

use anyhow::Result;
use clap::Parser;

use crate::console::Console;
use crate::workspace::Workspace;

/// Judges, checks and bundles the workspace's contest solutions
#[derive(Parser)]
#[command(
    bin_name = "cargo xtask",
    after_help = "Exit status: 0 if all is well, 1 if a check failed, 2 if it could not check."
)]
enum Task {
    /// Run the cases in judge-data, and show a diff of each failure
    Judge(judge::Args),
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
    run::clean_up_on_signal()?;
    let (workspace, console) = (&Workspace::find()?, &Console::stdout());
    match task {
        Task::Judge(args) => judge::run(&args, workspace, console),
        Task::Verify(args) => verify::run(&args, workspace, console),
        Task::Stress(args) => stress::run(&args, workspace, console),
        Task::Bundle(args) => bundle::run(&args, workspace, console),
        Task::New(args) => new::run(&args, workspace, console),
    }
}
