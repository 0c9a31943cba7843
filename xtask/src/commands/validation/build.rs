//! Turns the file of a validator into something that can be run.

use std::path::Path;

use anyhow::Result;

use super::findings::Findings;
use super::run::{Form, Runnable};
use super::unnamed::is_checktestdata;
use crate::commands::setup::{terms, Setup};
use crate::engine::problem::Problem;
use crate::engine::program::{missing_compiler, Built, Program, Source};
use crate::engine::run::{End, Job, Limits, Runner};
use crate::support::{files, text};

/// The program that PyPI's `checktestdata` installs, and DOMjudge's original. They are used alike.
const CHECKTESTDATA_PROGRAMS: [&str; 2] = ["pyctd", "checktestdata"];

/// Returns `None` if there is nothing to run, and then `findings` say why.
pub fn runnable(
    path: &Path,
    form: Form,
    problem: &Problem,
    setup: &Setup,
    findings: &mut Findings,
) -> Result<Option<Runnable>> {
    let shown = text::path(path);
    let name = text::visible(path.file_name().unwrap_or_default().as_encoded_bytes());
    if is_checktestdata(path) {
        let Some(program) = checktestdata(&setup.home.cache)? else {
            findings.unchecked.push(format!(
                "{shown} cannot be run: it needs checktestdata; get it with `pip install \
                 checktestdata`"
            ));
            return Ok(None);
        };
        let mut script = files::read_text(path)?;
        for (constant, value) in problem.package.iter().flat_map(|package| &package.constants) {
            script = script.replace(constant, value);
        }
        return Ok(Some(Runnable { name, program, form: Form::Checktestdata(script) }));
    }

    let is_packaged = matches!(form, Form::Packaged { .. });
    let obstacle = match Source::of_tool(path, &setup.languages, terms::of_tool(path, problem)) {
        Ok(source) => missing_compiler(&source.language).map(|why| why.to_string()),
        // The user may name a program that is built already, as for a checker.
        Err(_) if !is_packaged => None,
        // A header is there for the validator beside it.
        Err(_) if setup.languages.is_header(path) => return Ok(None),
        Err(_) => Some("it is in no language that the judge knows".into()),
    };
    if let Some(why) = obstacle {
        findings.unchecked.push(format!("{shown} cannot be run: {why}"));
        return Ok(None);
    }
    match setup.tool("input validator", path, problem)? {
        Built::Ready(program, _) => Ok(Some(Runnable { name, program: *program, form })),
        Built::Failed(message) => {
            let message = text::preview(&message).join("\n");
            findings.faults.push(format!("{shown} does not build:\n{message}"));
            Ok(None)
        }
    }
}

/// The interpreter of `.ctd` files, if one is installed.
fn checktestdata(cache: &Path) -> Result<Option<Program>> {
    let mut runner = Runner::start()?;
    for name in CHECKTESTDATA_PROGRAMS {
        let command = vec![name.into(), "--version".into()];
        let job = Job::of_user(command, Limits::TOOL);
        if runner.run(&job).is_ok_and(|run| run.end == End::Exit(0)) {
            return Program::installed(name, cache).map(Some);
        }
    }
    Ok(None)
}
