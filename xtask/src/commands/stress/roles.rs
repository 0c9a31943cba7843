//! Who is on trial, and who is trusted with the answers.

use std::path::Path;

use anyhow::{anyhow, bail, ensure, Result};

use super::args::Args;
use crate::commands::flags::Solution;
use crate::commands::setup::Setup;
use crate::engine::problem::{Case, Problem};
use crate::engine::program::{Built, Program};
use crate::support::shell::quote;
use crate::support::text;

pub struct Roles {
    /// The one on trial.
    pub solution: Solution,
    /// The one that is trusted, unless the problem's tools need none.
    pub reference: Option<Solution>,
}

pub fn cast(args: &Args, problem: &Problem, cases: &[Case], setup: &Setup) -> Result<Roles> {
    let solution = args.solution.get();
    let is_binary = matches!(solution, Solution::Binary);
    let has_binary = setup.home.solves(&problem.name);
    let lacking = format!("no binary of the workspace solves '{}', so name", problem.name);
    ensure!(has_binary || !is_binary, "{lacking} the solution with --source or --cmd");
    ensure!(has_binary || args.generator.is_some(), "{lacking} a generator with --gen");

    if problem.settings.interactor.is_some() {
        ensure!(args.reference.is_none(), "the interactor decides, so leave out --reference");
        return Ok(Roles { solution, reference: None });
    }
    // Only cases that have no answers show that a checker can do without.
    let has_no_answers = !cases.is_empty() && cases.iter().all(|case| case.answer_file().is_none());
    let reference = match &args.reference {
        Some(typed) => Some(source_or_command(typed, setup)?),
        None if has_binary && !is_binary => Some(Solution::Binary),
        None if !problem.settings.checkers.is_empty() && has_no_answers => None,
        None if is_binary => {
            bail!("name a solution to try (--source, --cmd) or to trust (--reference)")
        }
        None => bail!("{lacking} a solution to trust with --reference"),
    };
    Ok(Roles { solution, reference })
}

/// The trusted solution, ready to run.
pub struct Reference {
    pub built: Built,
    /// What reports call it.
    pub name: String,
}

impl Reference {
    pub fn build(solution: &Solution, problem: &Problem, setup: &Setup) -> Result<Self> {
        let program = build("reference", solution, problem, setup)?;
        Ok(Self { built: Built::Ready(program, String::new()), name: describe(solution, problem) })
    }
}

/// `typed` as a source file if it names one, and else as a command.
pub fn source_or_command(typed: &str, setup: &Setup) -> Result<Solution> {
    let path = Path::new(typed);
    // `python3 gen.py` ends like a source file too, but no file has that name.
    let may_be_path = path.exists() || !typed.contains(' ');
    if path.is_dir() || (may_be_path && setup.languages.of(path).is_some()) {
        return Ok(Solution::Source(path.into()));
    }
    let command = typed.parse().map_err(|why| anyhow!("'{typed}': {why}"))?;
    Ok(Solution::Command(command))
}

/// What a report calls a solution.
pub fn describe(solution: &Solution, problem: &Problem) -> String {
    match solution.typed() {
        Some(typed) => quote(typed),
        None => format!("the workspace's {}", text::visible(&problem.name)),
    }
}

/// Builds a program that has to work, whose `role` is for the message.
pub fn build(role: &str, solution: &Solution, problem: &Problem, setup: &Setup) -> Result<Program> {
    match setup.solution(solution, problem)? {
        Built::Ready(program, _) => Ok(program),
        Built::Failed(message) => {
            let name = describe(solution, problem);
            bail!("the {role}, {name}, does not compile:\n{}", text::preview(&message).join("\n"))
        }
    }
}
