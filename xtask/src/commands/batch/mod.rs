//! Judges one solution on many cases, and prints the report. `judge` and `bundle --check` do this.

mod bless;
mod debug;
mod links;
mod request;
mod solver;
mod trial;
mod unanswered;

use std::collections::BTreeMap;

use anyhow::{bail, ensure, Result};
use indicatif::{ProgressBar, ProgressFinish};

use self::links::Links;
pub use self::request::{Bless, Request};
use self::solver::Solver;
use self::trial::Trial;
use crate::commands::cases;
use crate::commands::flags::Solution;
use crate::commands::home::Home;
use crate::commands::setup::{note_caveats, settle, Setup};
use crate::engine::evaluate::{Tools, Verdict};
use crate::engine::problem::{Data, Purpose};
use crate::engine::program::Built;
use crate::engine::run::CannotStart;
use crate::present::console::Console;
use crate::present::{report, Entry};
use crate::support::text;

pub struct Judged {
    pub entries: Vec<Entry>,
    /// What kept cases from being judged.
    pub faults: Vec<String>,
    /// How many cases were left when the run stopped early.
    skipped: usize,
    /// What was judged, and with which programs, for a verb that goes on from a failure.
    pub data: Data,
    pub solutions: BTreeMap<String, Built>,
    /// The `contest.rs` of each problem that has one apart from its binary.
    pub contest_files: BTreeMap<String, Built>,
    pub tools: Tools,
}

/// Judges the cases. With `verbose`, it prints each as it goes.
pub fn judge(request: &Request, home: &Home, console: &Console) -> Result<Judged> {
    let setup = Setup { with_checks: request.debug, ..Setup::new(home)? };
    let mut data = find_cases(request, &setup)?;
    let (solutions, contest_files) = build(&request.solution, &data, &setup)?;
    cases::require_solutions(&mut data, &solutions);
    let unanswered = cases::require_answers(&mut data, |case| {
        request.bless.is_some() && case.answer_place().is_some()
    });
    if request.debug {
        debug::introduce(solutions.values(), console)?;
    }
    let links = match request.bless {
        Some(Bless::All) => Links::in_folders_of(&data.problems),
        _ => Links::default(),
    };
    let tools = setup.tools(&data)?;
    let trial = Trial { request, links, tools: &tools, home, console };

    let mut entries = Vec::new();
    let mut faults: Vec<_> = data.faults.iter().map(ToString::to_string).collect();
    let mut skipped = data.cases.len();
    let mut has_stopped = false;
    let bar = ProgressBar::new(data.cases.len() as u64).with_finish(ProgressFinish::AndClear);
    request.jobs.run(
        data.cases.len(),
        |runner, index| {
            let case = &data.cases[index];
            let solver =
                Solver::for_case(case, &solutions[&case.problem], contest_files.get(&case.problem));
            let result = trial.run(runner, solver, case);
            bar.inc(1);
            match result {
                Err(error) if error.is::<CannotStart>() => Err(error),
                result => Ok(result.map_err(|error| format!("{}: {error:#}", case.label()))),
            }
        },
        |result| request.fail_fast && result.as_ref().is_ok_and(|entry| !entry.passed()),
        |result| {
            match result {
                // What was under way when the run stopped counts only if it wrote something.
                Ok(entry) if has_stopped && !entry.is_blessed => return Ok(()),
                Ok(entry) => {
                    // A compile error is the same on every case, and is shown once, at the end.
                    let is_listed = request.verbose && entry.verdict != Verdict::CompileError;
                    if is_listed || entry.is_blessed {
                        bar.suspend(|| console.say(report::in_full(&entry, console)))?;
                    }
                    has_stopped |= request.fail_fast && !entry.passed();
                    entries.push(entry);
                }
                Err(fault) => faults.push(fault),
            }
            skipped -= 1;
            Ok(())
        },
    )?;
    bar.finish_and_clear();
    if !has_stopped {
        unanswered::show(&unanswered, &solutions, &trial)?;
    }
    Ok(Judged { entries, faults, skipped, data, solutions, contest_files, tools })
}

impl Judged {
    /// Prints the rest of the report, and returns whether all passed. It is an error if anything
    /// could not be judged.
    pub fn conclude(&self, verbose: bool, console: &Console) -> Result<bool> {
        let first_with = |verdict| self.entries.iter().find(|entry| entry.verdict == verdict);
        if !verbose || first_with(Verdict::CompileError).is_some() {
            for text in report::failures(&self.entries, console) {
                console.say(text)?;
            }
        }
        console.say(report::summary(&self.entries, self.skipped, self.faults.len(), console))?;
        ensure!(
            self.faults.is_empty(),
            "some files could not be judged:\n  {}",
            self.faults.join("\n  ")
        );
        if let Some(entry) = first_with(Verdict::JudgeError) {
            bail!("{} could not be judged: {}", entry.label(), entry.summary);
        }
        Ok(self.entries.iter().all(Entry::passed))
    }
}

fn find_cases(request: &Request, setup: &Setup) -> Result<Data> {
    let home = setup.home;
    let is_binary = matches!(request.solution, Solution::Binary);
    if is_binary {
        cases::require_a_binary(request.selection.data.as_deref(), home)?;
    }
    let purpose = if is_binary { Purpose::Binaries } else { Purpose::Solution };
    let source = cases::open(request.selection.data.as_deref(), purpose, home)?;
    ensure!(
        request.bless.is_none() || !source.is_archive(),
        "answers cannot be written into an archive; unpack it first"
    );
    let mut data = cases::select(&source, &request.selection.filters, home)?;
    if let Solution::Source(path) | Solution::Alone(path) = &request.solution {
        cases::leave_out_those_of_other_sources(
            &mut data,
            path,
            &request.selection.filters,
            &setup.languages,
        );
    }
    let open = data.cases.iter().find(|case| case.settings.time_limit_is_open);
    if let (Some(case), None) = (open, request.overrides.time_limit) {
        data.notes.push(format!(
            "{} states no time limit, so it is {}; `mark` works one out, and --time-limit sets it",
            case.problem,
            text::seconds(case.settings.limits.time)
        ));
    }
    settle(&mut data, request.overrides);
    note_caveats(data.cases.iter().map(|case| &case.settings), is_binary);
    Ok(data)
}

/// A program for each of some problems.
type Programs = BTreeMap<String, Built>;

/// The solution to each problem that has cases, and each `contest.rs` that is judged beside one.
fn build(solution: &Solution, data: &Data, setup: &Setup) -> Result<(Programs, Programs)> {
    let names = data.names();
    if matches!(solution, Solution::Binary) {
        let build = setup.cargo_build(names)?;
        return Ok((setup.binaries_in(&build)?, setup.contest_files(&build)?));
    }
    ensure!(
        names.len() < 2,
        "a solution needs exactly one problem; name one of {}",
        names.join(", ")
    );
    let mut solutions = Programs::new();
    for problem in names.into_iter().filter_map(|name| data.problem(name)) {
        solutions.insert(problem.name.clone(), setup.solution(solution, problem)?);
    }
    Ok((solutions, Programs::new()))
}
