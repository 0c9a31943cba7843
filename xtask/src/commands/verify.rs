//! `cargo xtask verify`: checks the cases themselves.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::Path;

use anyhow::{ensure, Result};

use crate::commands::cases;
use crate::commands::flags::{Overrides, Selection};
use crate::commands::home::Home;
use crate::commands::setup::{settle, Setup};
use crate::commands::validation::{is_checktestdata, unnamed_validators, validate, Findings};
use crate::engine::evaluate::{Outcome, Tools};
use crate::engine::problem::{Case, Data, Purpose};
use crate::engine::program::{Built, LANGUAGES_FILE};
use crate::engine::run::Runner;
use crate::present::console::{Console, BAD, GOOD};
use crate::present::explain;
use crate::support::files;
use crate::support::hash::Hasher;
use crate::support::parallel::Jobs;
use crate::support::text::{self, counted};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    selection: Selection,
}

pub fn run(args: &Args, home: &Home, console: &Console) -> Result<bool> {
    let source = cases::open(args.selection.data.as_deref(), Purpose::Checking, home)?;
    let mut data = cases::select(&source, &args.selection.filters, home)?;
    settle(&mut data, &Overrides::default());
    let setup = Setup::new(home)?;
    let mut findings = Findings::default();
    findings.faults.extend(data.faults.iter().map(ToString::to_string));
    findings.faults.extend(data.cases.iter().filter_map(cases::missing_answer));
    findings.faults.extend(orphans(&data, &setup));
    let binaries = binaries(&data, &setup)?;
    check_inputs(&data, &binaries, &setup, &mut findings)?;
    findings.unchecked.extend(unnamed_validators(&data, &setup.languages));
    let tools = setup.tools(&data)?;
    findings.unchecked.extend(untried_interactors(&data.cases));
    let answers = check_answers(&data.cases, &tools, &mut findings)?;

    for finding in findings.faults.iter().chain(&findings.unchecked) {
        for line in finding.lines() {
            console.say(text::visible(line))?;
        }
    }
    let is_sound = findings.faults.is_empty();
    let style = if is_sound { GOOD } else { BAD };
    console.say(console.paint(style.bold(), summary(data.cases.len(), answers, &findings)))?;
    for name in data.names().into_iter().filter(|name| home.solves(name)) {
        ensure!(
            binaries.contains_key(name),
            "the build failed for {name}, so it validated nothing"
        );
    }
    Ok(is_sound)
}

fn summary(cases: usize, answers: usize, findings: &Findings) -> String {
    let mut parts = vec![
        format!("{} checked", counted(cases, "case")),
        format!("{} validated", findings.validated),
    ];
    if answers > 0 {
        parts.push(format!("{} held to the checker", counted(answers, "answer")));
    }
    parts.push(counted(findings.faults.len(), "fault"));
    parts.join(", ")
}

/// One fault for each file that is neither part of a case, nor a note, nor a program.
fn orphans(data: &Data, setup: &Setup) -> Vec<String> {
    let mut tools = HashSet::new();
    for case in &data.cases {
        tools.extend(case.settings.tools().map(|tool| &tool.path));
        tools.extend(&case.settings.validator);
    }
    let mut faults = Vec::new();
    for path in &data.others {
        let is_note = path.extension().is_some_and(|extension| extension == "md");
        let is_setting = path.ends_with(LANGUAGES_FILE);
        let is_source = setup.languages.of(path).is_some() || setup.languages.is_header(path);
        let is_tool = is_checktestdata(path) || tools.iter().any(|tool| path.starts_with(tool));
        if !is_note && !is_setting && !is_source && !is_tool {
            faults.push(format!("{}: orphaned; it is no part of a case", text::path(path)));
        }
    }
    faults
}

/// The workspace's binaries that solve the problems of `data`, as far as they compile.
fn binaries(data: &Data, setup: &Setup) -> Result<BTreeMap<String, Built>> {
    let mut solved = data.names();
    solved.retain(|name| setup.home.solves(name));
    if solved.is_empty() {
        return Ok(BTreeMap::new());
    }
    setup.binaries(solved)
}

fn check_inputs(
    data: &Data,
    binaries: &BTreeMap<String, Built>,
    setup: &Setup,
    findings: &mut Findings,
) -> Result<()> {
    for problem in &data.problems {
        let cases: Vec<_> = data.cases.iter().filter(|case| case.problem == problem.name).collect();
        if let Some(package) = &problem.package {
            for tests in &package.unchecked {
                findings.unchecked.push(format!("{tests} is not checked"));
            }
        } else {
            // A package may have duplicates, since its groups share cases on purpose.
            findings.faults.extend(duplicates(&cases));
        }
        validate(problem, &cases, binaries.get(&problem.name), setup, findings)?;
    }
    Ok(())
}

/// One fault for each case that has the input and the arguments of an earlier one.
fn duplicates(cases: &[&Case]) -> Vec<String> {
    let mut seen = HashMap::new();
    let mut faults = Vec::new();
    for case in cases {
        let mut hasher = Hasher::default();
        if let Err(error) = hasher.add_file(&case.input) {
            faults.push(format!("{error:#}"));
            continue;
        }
        let first = *seen.entry((&case.args, hasher.finish())).or_insert(&case.input);
        if *first != case.input {
            let (copy, first) = (text::path(&case.input), text::path(first));
            faults.push(format!("{copy}: a duplicate of {first}"));
        }
    }
    faults
}

fn untried_interactors(cases: &[Case]) -> Vec<String> {
    let interactive = cases.iter().filter(|case| case.settings.interactor.is_some());
    let mut problems: Vec<_> = interactive.map(|case| &case.problem).collect();
    problems.dedup();
    let why = "is interactive, so only a solution can try its interactor; use mark";
    problems.iter().map(|problem| format!("{problem} {why}")).collect()
}

/// A checker must accept the stored answer as an output. Returns how many it was asked about.
fn check_answers(cases: &[Case], tools: &Tools, findings: &mut Findings) -> Result<usize> {
    let mut questions = Vec::new();
    for case in cases {
        let settings = &case.settings;
        if let Some(reason) = tools.first_broken(settings) {
            let outcome = Outcome::without_run(reason, settings.limits);
            findings.faults.push(explain::details(&outcome, None, &Console::plain()).join("\n"));
            return Ok(0);
        }
        if !settings.has_one_output() || settings.checkers.is_empty() {
            continue;
        }
        if let Some(answer) = case.answer_file() {
            questions.push(Question { case, answer });
        }
    }
    Jobs::default().each(
        &questions,
        |runner, question| question.ask(runner, tools),
        |question, outcome| match outcome {
            Ok(outcome) if outcome.passed() => {}
            Ok(outcome) => {
                let why = explain::summary(&outcome);
                findings.faults.push(format!("{}: {why}", text::path(question.answer)));
            }
            Err(error) => findings.faults.push(format!("{error:#}")),
        },
    )?;
    Ok(questions.len())
}

/// Whether the checker of a case accepts its stored answer.
struct Question<'a> {
    case: &'a Case,
    answer: &'a Path,
}

impl Question<'_> {
    fn ask(&self, runner: &mut Runner, tools: &Tools) -> Result<Outcome> {
        let answer = text::decode(files::read(self.answer)?);
        let reason = tools.check(runner, self.case, &answer)?;
        Ok(Outcome::without_run(reason, self.case.settings.limits))
    }
}
