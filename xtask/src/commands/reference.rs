//! A program that is trusted with the answers, as in `stress`, `--shrink` and `--bless`.

use std::path::{Path, PathBuf};

use anyhow::{anyhow, bail, Result};

use crate::commands::flags::Solution;
use crate::commands::setup::Setup;
use crate::engine::evaluate::{evaluate, threw_in_a_thread, Outcome, Reason, Tools};
use crate::engine::problem::{Answer, Case, Problem};
use crate::engine::program::{Built, Program};
use crate::engine::run::{Limits, Runner};
use crate::present::diagnosis;
use crate::support::scratch::Scratch;
use crate::support::shell::{flag, quote};
use crate::support::{files, text};

/// The trusted solution, ready to run.
pub struct Reference {
    pub built: Built,
    /// What reports call it.
    pub name: String,
}

impl Reference {
    pub fn build(solution: &Solution, problem: &Problem, setup: &Setup) -> Result<Self> {
        let program = build("reference", solution, problem, setup)?;
        Ok(Self { built: Built::unnamed(program), name: describe(solution, problem) })
    }
}

/// A case whose answer is what a trusted program has printed.
pub struct Answered {
    pub case: Case,
    /// The program's run. Unless it has passed, its output is no answer.
    pub outcome: Outcome,
    _file: Scratch,
}

impl Answered {
    /// Runs `trusted` on `case` under these `limits`, and compares its output with nothing.
    pub fn by(
        trusted: &Built,
        limits: Limits,
        runner: &mut Runner,
        case: &Case,
        tools: &Tools,
    ) -> Result<Self> {
        let mut unchecked = Case { answer: Answer::Missing(PathBuf::new()), ..case.clone() };
        unchecked.settings.limits = limits;
        unchecked.settings.checkers.clear();
        Self::with(evaluate(runner, trusted, &unchecked, tools)?, case, tools)
    }

    /// Takes the output of a run that has been made already.
    pub fn with(outcome: Outcome, case: &Case, tools: &Tools) -> Result<Self> {
        let file = Scratch::reserve(&tools.cache)?;
        files::put(file.path(), &outcome.output)?;
        let case = Case { answer: Answer::Stored(file.path().into()), ..case.clone() };
        Ok(Self { case, outcome, _file: file })
    }

    /// Says why the output of `trusted` is no answer, although it exited with status 0.
    pub fn flaw(&self, trusted: &Built) -> Option<String> {
        let Outcome { reason, stderr, stray_file, .. } = &self.outcome;
        if !matches!(reason, Reason::Passed(_) | Reason::Differs { .. }) {
            return None;
        }
        if let Some(diagnosis) = trusted.program()?.diagnosis(stderr) {
            return Some(format!(
                "the program failed, though it exited with 0: {}",
                diagnosis::headline(&diagnosis)
            ));
        }
        if threw_in_a_thread(stderr) {
            return Some("one of the program's threads threw an exception".into());
        }
        let name = stray_file.as_ref()?;
        Some(format!(
            "the program wrote a file and printed nothing; if that is its output, add{}",
            flag("output-file", name)
        ))
    }

    /// Shows the answer to the case's checkers, as if a solution had printed it. An answer that
    /// they refuse must not be stored. After this, `outcome` has their verdict.
    pub fn check(&mut self, runner: &mut Runner, tools: &Tools) -> Result<()> {
        if self.outcome.passed() {
            self.outcome.reason = tools.check(runner, &self.case, &self.outcome.output)?;
        }
        Ok(())
    }
}

/// Takes `typed` as a source file if it names one, and else as a command.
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

/// Builds a program that is not on trial, so a compile error is an `Err`. That error calls the
/// program by its `role`, such as "generator".
pub fn build(role: &str, solution: &Solution, problem: &Problem, setup: &Setup) -> Result<Program> {
    match setup.solution(solution, problem)? {
        Built::Ready(program, _) => Ok(*program),
        Built::Failed(message) => {
            let name = describe(solution, problem);
            bail!("the {role}, {name}, does not compile:\n{}", text::preview(&message).join("\n"))
        }
    }
}
