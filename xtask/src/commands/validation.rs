//! Holds each input to the problem's validators.

use std::ffi::OsString;
use std::path::Path;

use anyhow::Result;

use crate::commands::setup::Setup;
use crate::engine::evaluate::clean_form;
use crate::engine::problem::{Case, Problem, Validator, EXTRA};
use crate::engine::program::{missing_compiler, Built, Program, Source};
use crate::engine::run::{End, Job, Limits, Run, Runner};
use crate::present::explain::{end_of_stderr, ending};
use crate::support::parallel::Jobs;
use crate::support::scratch::Scratch;
use crate::support::{files, text};

#[derive(Default)]
pub struct Findings {
    pub faults: Vec<String>,
    /// What could not be checked, and why.
    pub unchecked: Vec<String>,
    /// How many inputs a validator has looked at.
    pub validated: usize,
}

/// `binary` is the workspace's solution to the problem, if it has one.
pub fn validate(
    problem: &Problem,
    cases: &[&Case],
    binary: Option<&Built>,
    setup: &Setup,
    findings: &mut Findings,
) -> Result<()> {
    let cases: Vec<_> = cases.iter().copied().filter(|case| !case.is_in(EXTRA)).collect();
    let validators = match &problem.package {
        Some(package) => package.validators.as_slice(),
        None => &[],
    };
    let mut has_run = false;
    for validator in validators {
        if let Some(program) = build(validator, problem, setup, findings)? {
            by_package(validator, &program, &cases, &setup.home.cache, findings)?;
            has_run = true;
        }
    }
    if validators.is_empty() {
        if let Some(Built::Ready(binary, _)) = binary {
            has_run = by_binary(binary, &cases, findings)?;
        }
    }
    if has_run {
        findings.validated += cases.len();
    } else if !cases.is_empty() {
        let lack = if binary.is_some() { "validate" } else { "validator that runs here" };
        let name = &problem.name;
        findings.unchecked.push(format!("{name} has no {lack}, so its inputs were not checked"));
    }
    Ok(())
}

/// Whether a binary of the workspace ended because it has no subcommand of this `name`.
pub fn lacks_subcommand(run: &Run, name: &str) -> bool {
    run.end == End::Exit(2)
        && String::from_utf8_lossy(&run.stderr).contains(&format!("has no {name}"))
}

/// `None` if there is nothing to run, and then `findings` say why.
fn build(
    validator: &Validator,
    problem: &Problem,
    setup: &Setup,
    findings: &mut Findings,
) -> Result<Option<Program>> {
    let shown = text::path(&validator.path);
    let obstacle = match Source::of_tool(&validator.path, &setup.languages) {
        Ok(source) => missing_compiler(&source).map(|why| why.to_string()),
        // It is there for the validator beside it.
        Err(_) if setup.languages.is_header(&validator.path) => return Ok(None),
        Err(_) => Some("it is in no language that the judge knows".into()),
    };
    if let Some(why) = obstacle {
        findings.unchecked.push(format!("{shown} cannot be run: {why}"));
        return Ok(None);
    }
    match setup.tool("input validator", &validator.path, problem)? {
        Built::Ready(program, _) => Ok(Some(program)),
        Built::Failed(message) => {
            let message = text::preview(&message).join("\n");
            findings.faults.push(format!("{shown} does not build:\n{message}"));
            Ok(None)
        }
    }
}

fn by_package(
    validator: &Validator,
    program: &Program,
    cases: &[&Case],
    cache: &Path,
    findings: &mut Findings,
) -> Result<()> {
    let name = text::visible(validator.path.file_name().unwrap_or_default().as_encoded_bytes());
    Jobs::default().each(
        cases,
        |runner, case| run_validator(runner, validator, program, case, cache),
        |case, run| match run {
            Ok(run) if run.end == End::Exit(validator.accepts) => {}
            Ok(run) => findings.faults.push(refusal_by_package(&name, case, &run)),
            Err(error) => findings.faults.push(format!("{error:#}")),
        },
    )
}

fn run_validator(
    runner: &mut Runner,
    validator: &Validator,
    program: &Program,
    case: &Case,
    cache: &Path,
) -> Result<Run> {
    let scratch = Scratch::new(cache)?;
    let mut input = case.input.clone();
    files::check_readable(&input)?;
    // Polygon's validators were written for the line ends of the machine that runs them.
    let is_polygons = validator.accepts == 0;
    if is_polygons {
        if let Some((tidy, _)) = clean_form(&input)?.filter(|(_, untidy)| untidy.has_crlf) {
            input = scratch.path().join("input");
            files::put(&input, &tidy)?;
        }
    }
    if let Some(given) = &case.files {
        files::copy_all(given, scratch.path())?;
    }
    let mut command = program.command(Limits::TOOL);
    if let Some(args) = validator.args.get(&case.name) {
        command.extend(args.iter().map(OsString::from));
    }
    runner.run(&Job {
        command,
        input: Some(input),
        folder: Some(scratch.path().into()),
        limits: program.limits(Limits::TOOL),
    })
}

fn refusal_by_package(validator: &str, case: &Case, run: &Run) -> String {
    let printed = [run.stdout.as_slice(), &run.stderr].concat();
    let mut why = vec![ending(&run.end, Limits::TOOL)];
    why.extend(text::tail(&printed));
    format!("{}: {validator} refuses it\n  {}", text::path(&case.input), why.join("\n  "))
}

/// Returns whether the binary has the subcommand.
fn by_binary(binary: &Program, cases: &[&Case], findings: &mut Findings) -> Result<bool> {
    let mut has_validate = true;
    Jobs::default().each(
        cases,
        |runner, case| run_binary(runner, binary, case),
        |case, run| match run {
            Ok(run) if lacks_subcommand(&run, "validate") => has_validate = false,
            Ok(run) if !has_validate || run.end == End::Exit(0) => {}
            Ok(run) => findings.faults.push(refusal_by_binary(case, &run)),
            Err(error) => findings.faults.push(format!("{error:#}")),
        },
    )?;
    Ok(has_validate)
}

fn run_binary(runner: &mut Runner, binary: &Program, case: &Case) -> Result<Run> {
    let mut command = binary.command(Limits::TOOL);
    command.push("validate".into());
    let input = Some(case.input.clone());
    runner.run(&Job { command, input, folder: None, limits: Limits::TOOL })
}

fn refusal_by_binary(case: &Case, run: &Run) -> String {
    let file = text::path(&case.input);
    let mut why = vec![ending(&run.end, Limits::TOOL)];
    why.extend(end_of_stderr(&run.stderr));
    let why = why.join("\n  ").replace("<stdin>", &file);
    format!("{file}: validate refuses it, so mend it or move it to extra/\n  {why}")
}
