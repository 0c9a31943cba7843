//! Holds each input to the problem's validators.

use std::ffi::OsString;
use std::path::Path;

use anyhow::Result;

use crate::evaluate::clean_form;
use crate::parallel::Jobs;
use crate::present::explain::{ending, titled};
use crate::problem::{Case, Problem, Validator, EXTRA};
use crate::program::{missing_compiler, Built, Program, Source};
use crate::run::{End, Job, Limits, Run, Runner};
use crate::scratch::Scratch;
use crate::setup::Setup;
use crate::{files, text};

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
    let validators = problem.package.as_ref().map_or(&[][..], |package| &package.validators);
    let mut has_run = false;
    for validator in validators {
        if let Some(program) = build(validator, problem, setup, findings)? {
            by_package(validator, &program, &cases, &setup.home.cache, findings)?;
            has_run = true;
        }
    }
    if let Some(binary) = binary.and_then(Built::program).filter(|_| validators.is_empty()) {
        has_run = by_binary(binary, &cases, findings)?;
    }
    if has_run {
        findings.validated += cases.len();
    } else if !cases.is_empty() {
        let lack = if binary.is_some() { "validate" } else { "validator that runs here" };
        findings
            .unchecked
            .push(format!("{} has no {lack}, so its inputs were not checked", problem.name));
    }
    Ok(())
}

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
    Ok(match setup.tool("input validator", &validator.path, problem)? {
        Built::Ready(program, _) => Some(program),
        Built::Failed(message) => {
            findings
                .faults
                .push(format!("{shown} does not build:\n{}", text::preview(&message).join("\n")));
            None
        }
    })
}

fn by_package(
    validator: &Validator,
    program: &Program,
    cases: &[&Case],
    cache: &Path,
    findings: &mut Findings,
) -> Result<()> {
    let name = text::visible(validator.path.file_name().unwrap_or_default().as_encoded_bytes());
    let run = |runner: &mut Runner, case: &Case| {
        let (scratch, mut input) = (Scratch::new(cache)?, case.input.clone());
        // Polygon's validators were written for the line ends of the machine that runs them.
        if let Some((tidy, _)) =
            clean_form(&input)?.filter(|(_, untidy)| validator.accepts == 0 && untidy.has_crlf)
        {
            input = scratch.path().join("input");
            files::put(&input, &tidy)?;
        }
        if let Some(given) = &case.files {
            files::copy_all(given, scratch.path())?;
        }
        let args = validator.args.get(&case.name).into_iter().flatten().map(OsString::from);
        let command = program.command(Limits::TOOL).into_iter().chain(args).collect();
        runner.run(&Job {
            command,
            input: Some(input),
            folder: Some(scratch.path().into()),
            limits: program.limits(Limits::TOOL),
        })
    };
    each(cases, run, findings, |case, run| {
        let why = || {
            [
                vec![ending(&run.end, Limits::TOOL)],
                text::tail(&[&run.stdout[..], &run.stderr].concat()),
            ]
            .concat()
        };
        (run.end != End::Exit(validator.accepts)).then(|| {
            format!("{}: {name} refuses it\n  {}", text::path(&case.input), why().join("\n  "))
        })
    })
}

/// Returns whether the binary has the subcommand.
fn by_binary(binary: &Program, cases: &[&Case], findings: &mut Findings) -> Result<bool> {
    let command = [binary.command(Limits::TOOL), vec!["validate".into()]].concat();
    let run = |runner: &mut Runner, case: &Case| {
        runner.run(&Job {
            command: command.clone(),
            input: Some(case.input.clone()),
            folder: None,
            limits: Limits::TOOL,
        })
    };
    let mut has_validate = true;
    each(cases, run, findings, |case, run| {
        has_validate &= !(run.end == End::Exit(2)
            && String::from_utf8_lossy(&run.stderr).contains("has no validate"));
        let file = text::path(&case.input);
        let why = [
            vec![ending(&run.end, Limits::TOOL)],
            titled("standard error ends with:", text::tail(&run.stderr)),
        ];
        let why = why.concat().join("\n  ").replace("<stdin>", &file);
        (has_validate && run.end != End::Exit(0)).then(|| {
            format!("{file}: validate refuses it, so mend it or move it to extra/\n  {why}")
        })
    })?;
    Ok(has_validate)
}

fn each(
    cases: &[&Case],
    run: impl Fn(&mut Runner, &Case) -> Result<Run> + Sync,
    findings: &mut Findings,
    mut fault: impl FnMut(&Case, &Run) -> Option<String>,
) -> Result<()> {
    Jobs::default().each(
        cases,
        |runner, case| run(runner, case),
        |case, run| {
            findings.faults.extend(
                run.map_or_else(|error| Some(format!("{error:#}")), |run| fault(case, &run)),
            )
        },
    )
}
