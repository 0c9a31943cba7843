//! Runs the solution on the inputs that have no answer, and shows what it printed.
//!
//! Such an input gets no verdict. It stays among the faults, so the exit status is 2.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Context, Result};

use super::reporter::Reporter;
use crate::commands::reference::Answered;
use crate::commands::setup::Setup;
use crate::engine::evaluate::Tools;
use crate::engine::problem::{Case, Data};
use crate::engine::program::Built;
use crate::engine::run::Runner;
use crate::present::explain;
use crate::support::text;

/// Without `--verbose`, only this many are run. A download may lack hundreds of answers.
const MOST_SHOWN: usize = 10;

pub fn show(
    cases: &[Case],
    data: &Data,
    solutions: &BTreeMap<String, Built>,
    setup: &Setup,
    reporter: &Reporter,
    tools: &Tools,
) -> Result<()> {
    let Reporter { options, console, .. } = reporter;
    let Some(first) = cases.first() else { return Ok(()) };
    // With no answer at all to judge it by, a source has not been built yet.
    let mut solutions = solutions.clone();
    if !solutions.contains_key(&first.problem) {
        let problem = data.problem(&first.problem).context("found no problem")?;
        solutions.insert(first.problem.clone(), setup.solution(&options.solution, problem)?);
    }

    let count = if options.verbose { cases.len() } else { cases.len().min(MOST_SHOWN) };
    options.jobs.run(
        count,
        |runner, index| {
            block(&cases[index], &solutions[&cases[index].problem], reporter, tools, runner)
        },
        |_| false,
        |block| console.say(block),
    )?;
    if count < cases.len() {
        let rest = text::counted(cases.len() - count, "more input");
        console.say(format_args!("-v also runs {rest} with no answer\n"))?;
    }
    Ok(())
}

fn block(
    case: &Case,
    solution: &Built,
    reporter: &Reporter,
    tools: &Tools,
    runner: &mut Runner,
) -> Result<String> {
    let console = reporter.console;
    let outcome = Answered::by(solution, case.settings.limits, runner, case, tools)?.outcome;
    let mut lines = explain::short_input(&case.input);
    if outcome.usage.has_run() {
        lines.extend(explain::output(&outcome.output));
    }
    if outcome.passed() {
        lines.extend(explain::end_of_stderr(&outcome.stderr));
    } else {
        lines.extend(explain::details(&outcome, solution.program(), console));
    }
    lines.extend(reporter.save_streams(Path::new(""), case, &outcome));
    let label = format!("{}, which has no answer", case.label());
    Ok(if outcome.passed() {
        explain::block_without_verdict(&label, outcome.usage, &lines, console)
    } else {
        explain::block(outcome.verdict(), &label, outcome.usage, &lines, console)
    })
}
