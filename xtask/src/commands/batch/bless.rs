//! `--bless`: makes a solution's output the answer.

use std::path::Path;

use anyhow::{ensure, Result};

use super::links::Links;
use super::request::Bless;
use crate::commands::reference::Answered;
use crate::engine::evaluate::{evaluate, Outcome, Reason, Tools};
use crate::engine::problem::Case;
use crate::engine::program::Built;
use crate::engine::run::Runner;
use crate::support::{files, text};

/// Judges `case`, and writes the answer where `which` asks for that. The lines say what was
/// written, and there are none if nothing was.
pub fn bless(
    which: Bless,
    links: &Links,
    runner: &mut Runner,
    solution: &Built,
    case: &Case,
    tools: &Tools,
) -> Result<(Outcome, Vec<String>)> {
    let has_output = case.complaints.is_none() && case.settings.has_one_output();
    match case.answer_place() {
        Some(place) if has_output => write_missing(place, runner, solution, case, tools),
        _ => {
            let outcome = evaluate(runner, solution, case, tools)?;
            let mut lines = Vec::new();
            if let (Bless::All, Reason::Differs { .. }, Some(answer)) =
                (which, &outcome.reason, case.answer_file())
            {
                links.check_is_own(answer, case)?;
                // A DMOJ problem's answer may be a copy in the cache, where a change would be lost.
                ensure!(
                    !answer.starts_with(&tools.cache),
                    "its answer cannot be rewritten, since it is read from an archive or a copy"
                );
                files::replace(answer, &outcome.output)?;
                lines.push(format!("rewrote {}", text::path(answer)));
            }
            Ok((outcome, lines))
        }
    }
}

/// Only a clean run is trusted, and any checker must accept the output as its own answer.
fn write_missing(
    place: &Path,
    runner: &mut Runner,
    solution: &Built,
    case: &Case,
    tools: &Tools,
) -> Result<(Outcome, Vec<String>)> {
    let mut answered = Answered::by(solution, case.settings.limits, runner, case, tools)?;
    answered.check(runner, tools)?;
    let outcome = answered.outcome;
    let mut lines = Vec::new();
    if outcome.passed() {
        files::create(place, &outcome.output)?;
        lines.push(format!("wrote {}:", text::path(place)));
        lines.extend(text::preview(&outcome.output));
    }
    Ok((outcome, lines))
}
