//! Judges a program on a case, and gives the verdict with its reason.
//!
//! `attempt` runs the passes of one case. `solution` starts the program that is on trial, and
//! `call` starts a checker or an interactor. All of them get copies of the stored files.

mod attempt;
mod built_in;
mod call;
mod clean;
pub mod compare;
mod outcome;
mod reply;
mod solution;
mod tools;

use anyhow::Result;

use self::attempt::run_passes;
pub use self::call::threw_in_a_thread;
pub use self::clean::clean_form;
pub use self::outcome::{Outcome, Reason, ToolFailure, Untidy};
pub use self::tools::{tools_of, Tools};
use crate::engine::problem::{Case, EXTRA};
use crate::engine::program::{Built, Program};
use crate::engine::run::Runner;
use crate::support::files;
use crate::support::scratch::Scratch;

/// Judges `solution` on `case`, under the case's settings.
///
/// An `Err` is a fault of the case's files or of the machine. It says nothing of the solution.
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
    let as_stored = run_passes(runner, program, case, tools)?;
    // In `extra/`, an untidy input may be the very point of the case.
    if as_stored.passed() || case.is_in(EXTRA) {
        return Ok(as_stored);
    }
    Ok(on_clean_input(runner, program, case, tools)?.unwrap_or(as_stored))
}

/// A solution may have failed only because an editor saved the input with CRLF or the like, which
/// no contest does. This gives its outcome on the clean form, unless the input is not to blame.
fn on_clean_input(
    runner: &mut Runner,
    program: &Program,
    case: &Case,
    tools: &Tools,
) -> Result<Option<Outcome>> {
    let Some((input, untidy)) = clean_form(&case.input)? else { return Ok(None) };
    let file = Scratch::reserve(&tools.cache)?;
    files::put(file.path(), &input)?;
    let clean_case = Case { input: file.path().into(), ..case.clone() };
    let outcome = run_passes(runner, program, &clean_case, tools)?;
    // A solution that now passes on the stored form too is flaky, and its first failure stands.
    if outcome.passed() && run_passes(runner, program, case, tools)?.passed() {
        return Ok(None);
    }
    Ok(Some(Outcome { cleaned: Some(untidy), ..outcome }))
}
