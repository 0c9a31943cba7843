//! Runs the solution on the inputs that have no answer, and shows what it printed.
//!
//! Such an input gets no verdict. It stays among the faults, so the exit status is 2.

use std::collections::BTreeMap;

use anyhow::Result;

use super::trial::Trial;
use crate::commands::reference::Answered;
use crate::engine::problem::Case;
use crate::engine::program::Built;
use crate::engine::run::Runner;
use crate::present::explain;
use crate::support::text;

/// Without `--verbose`, only this many are run. A download may lack hundreds of answers.
const MOST_SHOWN: usize = 10;

pub fn show(cases: &[Case], solutions: &BTreeMap<String, Built>, trial: &Trial) -> Result<()> {
    let Trial { request, console, .. } = trial;
    let count = if request.verbose { cases.len() } else { cases.len().min(MOST_SHOWN) };
    request.jobs.run(
        count,
        |runner, index| block(&cases[index], &solutions[&cases[index].problem], trial, runner),
        |_| false,
        |block| console.say(block),
    )?;
    if count < cases.len() {
        let rest = text::counted(cases.len() - count, "more input");
        console.say(format_args!("-v also runs {rest} with no answer\n"))?;
    }
    Ok(())
}

fn block(case: &Case, solution: &Built, trial: &Trial, runner: &mut Runner) -> Result<String> {
    let Trial { tools, console, .. } = trial;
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
    lines.extend(trial.save_streams(case, &outcome));
    let label = format!("{}, which has no answer", case.label());
    Ok(if outcome.passed() {
        explain::block_without_verdict(&label, outcome.usage, &lines, console)
    } else {
        explain::block(outcome.verdict(), &label, outcome.usage, &lines, console)
    })
}
