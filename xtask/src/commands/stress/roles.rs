//! Decides which solution is on trial, and which is trusted with the answers.

use anyhow::{bail, ensure, Result};

use super::args::Args;
use crate::commands::flags::Solution;
use crate::commands::reference::source_or_command;
use crate::commands::setup::Setup;
use crate::engine::problem::{Case, Problem};

pub struct Roles {
    /// The solution on trial.
    pub solution: Solution,
    /// The solution that is trusted, unless the problem's tools need none.
    pub reference: Option<Solution>,
}

pub fn cast(
    args: &Args,
    solution: Solution,
    problem: &Problem,
    cases: &[Case],
    setup: &Setup,
) -> Result<Roles> {
    let is_binary = matches!(solution, Solution::Binary);
    let has_binary = setup.home.solves(&problem.name);
    // In a workspace, the likely cause of a lack is a misspelt problem.
    let lacking = |what: &str| match setup.home.workspace() {
        Ok(workspace) => format!("{}; name {what}", workspace.no_such_binary(&problem.name)),
        Err(_) => format!("name {what}"),
    };
    ensure!(
        has_binary || !is_binary,
        lacking("a solution: a source file, or a command with --cmd")
    );
    ensure!(has_binary || args.generator.is_some(), lacking("a generator with --gen"));

    if problem.settings.interactor.is_some() {
        ensure!(args.reference.is_none(), "the interactor decides, so leave out --reference");
        return Ok(Roles { solution, reference: None });
    }
    // We know that a checker needs no answer only if the problem's own cases have none.
    let has_no_answers = !cases.is_empty() && cases.iter().all(|case| case.answer_file().is_none());
    let reference = match &args.reference {
        Some(typed) => Some(source_or_command(typed, setup)?),
        None if has_binary && !is_binary => Some(Solution::Binary),
        None if !problem.settings.checkers.is_empty() && has_no_answers => None,
        None if is_binary => {
            bail!("name a solution to try, or one to trust with --reference")
        }
        None => bail!(lacking("a solution to trust with --reference")),
    };
    Ok(Roles { solution, reference })
}
