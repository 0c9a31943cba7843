//! Judges a compiled bundle.

use std::path::Path;

use anyhow::Result;

use crate::commands::flags::{Overrides, Selection, Solution};
use crate::commands::home::Home;
use crate::commands::judging::{self, Options};
use crate::commands::workspace::Workspace;
use crate::present::console::Console;
use crate::support::parallel::Jobs;
use crate::support::shell::{quote, CommandLine};

/// Whether `binary` passes the contest cases of `problem`. It may be gone after this run, so the
/// report names `lasting_copy` in its place.
pub fn passes(
    problem: &str,
    binary: &Path,
    lasting_copy: &Path,
    workspace: &Workspace,
    console: &Console,
) -> Result<bool> {
    let command = CommandLine { typed: quote(lasting_copy), words: vec![binary.into()] };
    let options = Options {
        selection: &Selection { filters: vec![problem.into()], data: None },
        solution: Solution::Command(command),
        overrides: &Overrides::default(),
        jobs: Jobs::default(),
        verbose: false,
        fail_fast: false,
        debug: false,
        bless: None,
    };
    judging::judge(&options, &Home::of(workspace), console)?.conclude(false, console)
}
