//! Turns the file of a validator into something that can be run.

use std::path::Path;

use anyhow::Result;

use super::findings::Findings;
use super::run::{Form, Runnable};
use super::unnamed::is_checktestdata;
use crate::commands::setup::{failed_tool, Setup};
use crate::engine::doubt::Doubt;
use crate::engine::problem::Problem;
use crate::engine::program::{Built, Program};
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

    // A package may hold files for validators that we do not know, such as VIVA's.
    let is_unknown = path.is_file() && setup.languages.of(path).is_none();
    let built = match form {
        // A header is there for the validator beside it.
        Form::Packaged { .. } if setup.languages.is_header(path) => return Ok(None),
        Form::Packaged { .. } if is_unknown => Err(Doubt::NoSource),
        _ => setup.tool_if_possible("input validator", path, problem)?,
    };
    let built = match (built, &form) {
        (Err(Doubt::NoCompiler(why)), _) => Err(why),
        (Err(Doubt::NoSource), Form::Packaged { .. }) => {
            Err("it is in no language that the judge knows".into())
        }
        (built, _) => Ok(built.unwrap_or_else(failed_tool)),
    };
    let built = match built {
        Ok(built) => built,
        Err(why) => {
            findings.unchecked.push(format!("{shown} cannot be run: {why}"));
            return Ok(None);
        }
    };
    match built {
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
