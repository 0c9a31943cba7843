//! `cargo xtask verify`: checks the cases themselves.

use std::collections::HashMap;
use std::path::PathBuf;

use anyhow::Result;

use crate::console::{Console, BAD, GOOD};
use crate::evaluate::{Outcome, Tools};
use crate::files;
use crate::flags::{Overrides, Selection};
use crate::hash::Hasher;
use crate::home::Home;
use crate::parallel::Jobs;
use crate::present::explain;
use crate::problem::{Case, Data, Place, Purpose};
use crate::run::Runner;
use crate::setup::{settle, Setup};
use crate::text::{self, counted};
use crate::validation::{validate, Findings};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    selection: Selection,
}

pub fn run(args: &Args, home: &Home, console: &Console) -> Result<bool> {
    let place = Place::open(args.selection.data.as_deref(), Purpose::Checking, home)?;
    let mut data = place.discover(&args.selection.filters, Purpose::Checking, home)?;
    settle(&mut data, &Overrides::default());
    let setup = Setup::new(home)?;
    let mut findings = Findings { faults: data.faults.clone(), ..Findings::default() };
    findings.faults.extend(data.cases.iter().filter_map(Case::unanswered));
    findings.faults.extend(orphans(&data, &setup));

    let solved: Vec<_> = data.names().into_iter().filter(|name| home.solves(name)).collect();
    let binaries = if solved.is_empty() { Default::default() } else { setup.binaries(solved)? };
    for problem in &data.problems {
        let cases: Vec<_> = data.cases.iter().filter(|case| case.problem == problem.name).collect();
        match &problem.package {
            Some(package) => findings
                .unchecked
                .extend(package.unchecked.iter().map(|tests| format!("{tests} is not checked"))),
            // In a package, groups share cases on purpose.
            None => findings.faults.extend(duplicates(&cases)),
        }
        validate(problem, &cases, binaries.get(&problem.name), &setup, &mut findings)?;
    }
    let answers = check_answers(&data.cases, &setup.tools(&data)?, &mut findings)?;

    let lines =
        findings.faults.iter().chain(&findings.unchecked).flat_map(|finding| finding.lines());
    lines.into_iter().try_for_each(|line| console.say(text::visible(line)))?;
    let answers = if answers > 0 {
        format!("{} held to the checker, ", counted(answers, "answer"))
    } else {
        String::new()
    };
    let (cases, faults) =
        (counted(data.cases.len(), "case"), counted(findings.faults.len(), "fault"));
    let summary = format!("{cases} checked, {} validated, {answers}{faults}", findings.validated);
    console
        .say(console.paint(if findings.faults.is_empty() { GOOD } else { BAD }.bold(), summary))?;
    Ok(findings.faults.is_empty())
}

/// Files that are no part of a case, no note and no program.
fn orphans(data: &Data, setup: &Setup) -> Vec<String> {
    let is_tool = |path: &PathBuf| {
        data.cases
            .iter()
            .flat_map(|case| case.settings.tools())
            .any(|tool| path.starts_with(&tool.path))
    };
    let is_source =
        |path: &PathBuf| setup.languages.of(path).is_some() || setup.languages.is_header(path);
    let is_note = |path: &PathBuf| path.extension().is_some_and(|extension| extension == "md");
    let strays =
        data.others.iter().filter(|path| !is_note(path) && !is_source(path) && !is_tool(path));
    strays.map(|path| format!("{}: orphaned; it is no part of a case", text::path(path))).collect()
}

/// Cases with the same input, byte for byte, and the same arguments.
fn duplicates(cases: &[&Case]) -> Vec<String> {
    let (mut seen, mut faults) = (HashMap::new(), Vec::new());
    for case in cases {
        match Hasher::default().add_file(&case.input) {
            Ok(hasher) => {
                let first = *seen.entry((&case.args, hasher.finish())).or_insert(&case.input);
                if *first != case.input {
                    faults.push(format!(
                        "{}: a duplicate of {}",
                        text::path(&case.input),
                        text::path(first)
                    ));
                }
            }
            Err(error) => faults.push(format!("{error:#}")),
        }
    }
    faults
}

/// A checker must accept the stored answer as an output. Returns how many it was asked about.
fn check_answers(cases: &[Case], tools: &Tools, findings: &mut Findings) -> Result<usize> {
    let (interactive, batch): (Vec<_>, Vec<_>) =
        cases.iter().partition(|case| case.settings.interactor.is_some());
    let mut problems: Vec<_> = interactive.iter().map(|case| &case.problem).collect();
    problems.dedup();
    findings.unchecked.extend(problems.iter().map(|problem| {
        format!("{problem} is interactive, so only a solution can try its interactor; use mark")
    }));
    let broken = cases.iter().find_map(|case| {
        Some(Outcome::without_run(tools.first_broken(&case.settings)?, case.settings.limits))
    });
    if let Some(outcome) = broken {
        findings.faults.push(explain::details(&outcome, None, &Console::plain()).join("\n"));
        return Ok(0);
    }
    let asked: Vec<_> = batch
        .into_iter()
        .filter_map(|case| Some((case, case.settings.checker.as_ref()?, case.answer_file()?)))
        .collect();
    Jobs::default().each(
        &asked,
        |runner: &mut Runner, &(case, checker, answer)| {
            tools.check(runner, checker, case, &text::decode(files::read(answer)?))
        },
        |(case, _, answer), reason| {
            let fault = match reason
                .map(|reason| Outcome::without_run(reason, case.settings.limits))
            {
                Ok(outcome) if outcome.passed() => return,
                Ok(outcome) => format!("{}: {}", text::path(answer), explain::summary(&outcome)),
                Err(error) => format!("{error:#}"),
            };
            findings.faults.push(fault);
        },
    )?;
    Ok(asked.len())
}
