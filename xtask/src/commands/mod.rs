//! The command line: one module for each verb, and what the verbs share.
//!
//! Only this layer uses clap or calls cargo.

// The verbs. None of them imports another.
mod add;
mod bundle;
mod judge;
mod mark;
mod new;
mod stress;
mod verify;

// What the verbs share.
mod cases;
mod confine;
mod contest_file;
mod flags;
mod home;
mod judging;
mod reference;
mod setup;
mod shrink;
mod validation;
mod workspace;

use anyhow::Result;
use clap::{ArgMatches, CommandFactory, FromArgMatches, Parser};

use self::home::Home;
use crate::present::console::Console;
use crate::support::cache;

/// Judges, checks and bundles the workspace's contest solutions
#[derive(Parser)]
#[command(
    bin_name = "cargo xtask",
    arg = confine::flag(),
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
    /// Add a problem's crate
    New(new::Args),
    /// Store a case, or a problem's samples and limits from the browser
    Add(add::Args),
}

/// Reads the command line. The error may also be a request for help.
pub fn parse() -> Result<ArgMatches, clap::Error> {
    Task::command().try_get_matches()
}

/// Does what the command line asks for, and returns whether all checks passed.
pub fn dispatch(arguments: &ArgMatches) -> Result<bool> {
    let task = Task::from_arg_matches(arguments)?;
    let (home, console) = (&Home::find(), &Console::stdout());
    confine::set_up(arguments, home);
    // This comes first, while no entry of the cache is in use yet.
    cache::trim(&home.cache);
    match task {
        Task::Judge(args) => judge::run(&args, home, console),
        Task::Mark(args) => mark::run(&args, home, console),
        Task::Verify(args) => verify::run(&args, home, console),
        Task::Stress(args) => stress::run(&args, home, console),
        Task::Bundle(args) => bundle::run(&args, home.workspace()?, console),
        Task::New(args) => new::run(&args, home.workspace()?, console),
        Task::Add(args) => add::run(&args, home, console),
    }
}
