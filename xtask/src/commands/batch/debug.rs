//! Opens the report of `judge --debug`: says how it differs from a plain run, and shows warnings.

use anyhow::Result;

use crate::engine::program::{Built, MEMORY_FACTOR, TIME_FACTOR};
use crate::present::console::Console;
use crate::present::fault;

pub fn introduce<'a>(solutions: impl Iterator<Item = &'a Built>, console: &Console) -> Result<()> {
    // There are several solutions only if all are the workspace's, and those are built alike.
    let Some(program) = solutions.filter_map(Built::program).next() else { return Ok(()) };
    if !program.checks.are_on {
        Console::note("this language has no checks for --debug to turn on, so this is a plain run");
        return Ok(());
    }
    console.say(format_args!(
        "checks are on, so the time limit is {TIME_FACTOR} times the problem's, and the memory \
         limit {MEMORY_FACTOR} times\n"
    ))?;
    if !program.warnings.is_empty() {
        console.say(fault::warnings(&program.warnings).join("\n") + "\n")?;
    }
    Ok(())
}
