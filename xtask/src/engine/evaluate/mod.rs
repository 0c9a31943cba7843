//! The judge's core: from a program and a case to an outcome. It prints nothing and knows no flag.

mod attempt;
mod clean;
pub mod compare;
mod outcome;
mod tools;

use anyhow::Result;

use self::attempt::attempt;
pub use self::clean::clean_form;
pub use self::outcome::{Outcome, Reason, ToolFault, Untidy, Verdict};
pub use self::tools::Tools;
use crate::engine::problem::{Case, EXTRA};
use crate::engine::program::Built;
use crate::engine::run::Runner;
use crate::support::files;
use crate::support::scratch::Scratch;

/// Judges `solution` on `case`, under the case's settings. An `Err` is a fault of this case's
/// files or of the machine, and no verdict.
pub fn evaluate(
    runner: &mut Runner,
    solution: &Built,
    case: &Case,
    tools: &Tools,
) -> Result<Outcome> {
    let limits = case.settings.limits;
    if let Some(reason) = tools.first_broken(&case.settings) {
        return Ok(Outcome::without_run(reason, limits));
    }
    let program = match solution {
        Built::Ready(program, _) => program,
        Built::Failed(message) => {
            return Ok(Outcome::without_run(Reason::DoesNotCompile(message.clone()), limits));
        }
    };
    files::check_readable(&case.input)?;
    let as_stored = attempt(runner, program, case, tools)?;
    // In `extra/`, an untidy input may be the very point of the case.
    if as_stored.passed() || case.is_in(EXTRA) {
        return Ok(as_stored);
    }
    let Some((input, untidy)) = clean_form(&case.input)? else { return Ok(as_stored) };
    // Its output may be huge, so it goes before the next run makes another.
    drop(as_stored);
    let scratch = Scratch::new(&tools.cache)?;
    let case = Case { input: scratch.path().join("input"), ..case.clone() };
    files::put(&case.input, &input)?;
    Ok(Outcome { cleaned: Some(untidy), ..attempt(runner, program, &case, tools)? })
}
