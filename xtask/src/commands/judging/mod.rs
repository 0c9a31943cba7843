//! Judges one solution on many cases, and prints the report. `judge` and `bundle --check` do this.
//!
//! It takes the path that `mark` takes, with one solution and without the cache.

mod bless;
mod reporter;

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};

use anyhow::{bail, ensure, Context, Result};

use self::bless::Blessing;
use self::reporter::Reporter;
use crate::commands::cases;
use crate::commands::flags::Solution;
pub use crate::commands::flags::{Bless, Options};
use crate::commands::home::Home;
use crate::commands::setup::{note_caveats, settle, Setup};
use crate::engine::batch::{Batch, CaseResult, Memory, Request, Scheduler, Stop};
use crate::engine::doubt::Doubt;
use crate::engine::evaluate::Tools;
use crate::engine::problem::{Case, Data, Purpose, EXTRA};
use crate::engine::program::{Built, MEMORY_FACTOR, TIME_FACTOR};
use crate::engine::trial::{Attempt, Trial, Tried};
use crate::engine::verdict::Verdict;
use crate::present::console::Console;
use crate::present::{diagnosis, doubt, report, Entry, Failed};
use crate::support::text;

/// A program for each of some problems.
type Programs = BTreeMap<String, Built>;

pub struct Judged {
    pub entries: Vec<Entry>,
    /// What kept cases from being judged.
    pub faults: Vec<String>,
    /// How many cases were left when the run stopped early.
    skipped: usize,
    /// What was judged, and with which programs, for a verb that goes on from a failure.
    pub data: Data,
    pub solutions: Programs,
    /// The `contest.rs` of each problem that has one apart from its binary.
    pub contest_files: Programs,
    pub tools: Tools,
    /// The files that a source turned out to need.
    pub files: Vec<PathBuf>,
}

pub fn judge(options: &Options, home: &Home, console: &Console) -> Result<Judged> {
    let setup = &Setup { with_checks: options.debug, ..Setup::new(home)? };
    let mut data = find_cases(options, setup)?;
    let (mut solutions, contest_files) = build(options, &mut data, setup)?;
    let can_be_blessed = |case: &Case| options.bless.is_some() && case.answer_place().is_some();
    let unanswered = cases::require_answers(&mut data, can_be_blessed);
    if options.debug {
        introduce_checks(solutions.values(), console)?;
    }

    let tools = setup.tools(&data)?;
    let reporter = &Reporter::new(options, home, console, &contest_files);
    let scheduler = Scheduler {
        tools: &tools,
        jobs: options.jobs,
        memory: Memory::None,
        observer: reporter,
        in_detail: usize::MAX,
    };
    let mut run = Run {
        options,
        setup,
        reporter,
        entries: Vec::new(),
        faults: Vec::new(),
        files: Vec::new(),
        skipped: 0,
    };
    run.faults.extend(data.faults.iter().map(ToString::to_string));
    for cases in data.cases.chunk_by(|a, b| a.problem == b.problem) {
        let problem = data.problem(&cases[0].problem).context("found no problem")?;
        let batch = &Batch::new(problem, cases, scheduler);
        if run.has_stopped() {
            run.skipped += cases.len();
        } else if let Some(built) = solutions.get(&problem.name) {
            run.programs(built, contest_files.get(&problem.name), batch)?;
        } else {
            solutions.insert(problem.name.clone(), run.source(batch)?);
        }
    }
    if !run.has_stopped() {
        reporter::show(&unanswered, &data, &solutions, setup, reporter, &tools)?;
    }
    let Run { entries, faults, skipped, files, .. } = run;
    Ok(Judged { entries, faults, skipped, data, solutions, contest_files, tools, files })
}

/// The cases that have been judged so far.
struct Run<'a> {
    options: &'a Options<'a>,
    setup: &'a Setup<'a>,
    reporter: &'a Reporter<'a>,
    entries: Vec<Entry>,
    faults: Vec<String>,
    files: Vec<PathBuf>,
    skipped: usize,
}

impl Run<'_> {
    fn stop(&self) -> Stop {
        if self.options.fail_fast {
            Stop::AtFirstFailure
        } else {
            Stop::Never
        }
    }

    fn has_stopped(&self) -> bool {
        self.options.fail_fast && !self.entries.iter().all(Entry::passed)
    }

    /// Judges the source that the user has named, as `mark` would. Gives the program that counts.
    fn source(&mut self, batch: &Batch) -> Result<Built> {
        let hand_ins = &[self.setup.hand_in(&self.options.solution, batch.problem)?];
        let trial = Trial { batch, builder: self.setup.builder(), stop: self.stop() };
        let programs = trial.build(hand_ins)?;
        let attempts = &programs[0].attempts;
        if let Some(source) = attempts.first().map(|attempt| &attempt.source) {
            self.setup.note_interpreter(source, &hand_ins[0].name);
        }
        if self.options.debug {
            introduce_checks(attempts.iter().map(|attempt| &attempt.built), self.reporter.console)?;
        }

        let Tried { best, rivals, doubt, .. } = trial.run(hand_ins, programs)?.remove(0);
        let named = &hand_ins[0].name;
        let complaint = |doubt| {
            format!("{} has no firm verdict: {}", text::path(named), doubt::in_words(&doubt))
        };
        let Some(best) = best else { bail!(complaint(doubt.unwrap_or(Doubt::NoSource))) };
        if !rivals.is_empty() {
            let names = [&best].into_iter().chain(&rivals).map(|it| (it.name.clone(), None));
            bail!(complaint(Doubt::SeveralPrograms(names.collect())));
        }
        self.faults.extend(doubt.map(complaint));
        self.explain_choice(&best, named);
        self.files.extend(best.source.files().cloned());
        for (case, result) in batch.cases.iter().zip(best.results) {
            self.add(case, &best.built, result, None, false)?;
        }
        Ok(best.built)
    }

    /// Says which program of a folder counts, and whether it got other files than its code.
    fn explain_choice(&self, best: &Attempt, named: &Path) {
        if best.name != named {
            Console::note(&format!("the solution is {}", text::path(&best.name)));
        }
        if let Some(files) = doubt::data_files_of(&best.source) {
            Console::note(&format!("it did better with its other files, so it got {files}"));
        }
    }

    /// Judges a program that is ready. A crate may have a `contest_file` beside it, and a case then
    /// passes only if both pass it.
    fn programs(
        &mut self,
        main: &Built,
        contest_file: Option<&Built>,
        batch: &Batch,
    ) -> Result<()> {
        let mut blessed = HashMap::new();
        if let Some(which) = self.options.bless {
            blessed = Blessing::new(which, main, contest_file, batch).run(self.reporter)?;
        }
        let rest: Vec<_> = (0..batch.cases.len()).filter(|it| !blessed.contains_key(it)).collect();
        // The statement does not ask for what `extra/` holds, so an online judge would not either.
        let stated: Vec<_> =
            rest.iter().copied().filter(|&it| !batch.cases[it].is_in(EXTRA)).collect();
        let ask =
            |built, only| Request { only: Some(only), stop: self.stop(), ..Request::new(built) };
        let mut requests = vec![ask(main, &rest)];
        requests.extend(contest_file.map(|built| ask(built, &stated)));
        let mut all = batch.run(&requests)?.into_iter().map(Vec::into_iter);
        let (mut of_main, mut of_contest_file) = (all.next(), all.next());

        for (index, case) in batch.cases.iter().enumerate() {
            let result =
                of_main.as_mut().and_then(Iterator::next).context("a result is missing")?;
            let other = of_contest_file.as_mut().and_then(Iterator::next);
            match blessed.remove(&index) {
                Some(Ok(it)) => self.add(case, main, it.result, it.failed, it.is_written)?,
                Some(Err(error)) => self.faults.push(format!("{}: {error:#}", case.label())),
                None => {
                    let (result, failed) = of_both(result, other.filter(CaseResult::was_run));
                    let shown = contest_file.filter(|_| failed == Some(Failed::ContestFile));
                    self.add(case, shown.unwrap_or(main), result, failed, false)?;
                }
            }
        }
        Ok(())
    }

    fn add(
        &mut self,
        case: &Case,
        built: &Built,
        result: CaseResult,
        failed: Option<Failed>,
        is_blessed: bool,
    ) -> Result<()> {
        let has_stopped =
            self.options.fail_fast && self.entries.last().is_some_and(|it| !it.passed());
        if let Some(trouble) = &result.trouble {
            ensure!(!trouble.cannot_start, "{}", trouble.why);
            self.faults.push(format!("{}: {}", case.label(), trouble.why));
        } else if !result.was_run() || (has_stopped && !is_blessed) {
            self.skipped += 1;
        } else {
            let entry =
                Entry::new(case, self.reporter.command(built, case), result, failed, is_blessed);
            // A compile error is the same on every case, and is shown once, at the end.
            if is_blessed || (self.options.verbose && entry.result.verdict != Verdict::CompileError)
            {
                self.reporter.console.say(report::in_full(&entry, self.reporter.console))?;
            }
            self.entries.push(entry);
        }
        Ok(())
    }
}

/// One result for a crate's binary and its `contest.rs`, and which of the two failed.
fn of_both(mut main: CaseResult, contest_file: Option<CaseResult>) -> (CaseResult, Option<Failed>) {
    let Some(other) = contest_file.filter(|_| main.was_run()) else { return (main, None) };
    match (main.passed(), other.passed()) {
        (true, true) => {
            main.usage = main.usage.most_of(other.usage);
            main.is_cleaned |= other.is_cleaned;
            (main, None)
        }
        (true, false) => (other, Some(Failed::ContestFile)),
        (false, true) => (main, Some(Failed::Binary)),
        (false, false) => (main, Some(Failed::Both)),
    }
}

impl Judged {
    /// Prints the rest of the report, and returns whether all passed. It is an error if anything
    /// could not be judged.
    pub fn conclude(&self, verbose: bool, console: &Console) -> Result<bool> {
        let first_with =
            |verdict| self.entries.iter().find(|entry| entry.result.verdict == verdict);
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
            bail!("{} could not be judged: {}", entry.label(), entry.result.account.summary);
        }
        Ok(self.entries.iter().all(Entry::passed))
    }
}

fn find_cases(options: &Options, setup: &Setup) -> Result<Data> {
    let home = setup.home;
    let is_binary = matches!(options.solution, Solution::Binary);
    if is_binary {
        cases::require_a_binary(
            options.selection.data.as_deref(),
            &options.selection.filters,
            home,
        )?;
    }
    let purpose = if is_binary { Purpose::Binaries } else { Purpose::Solution };
    let source = cases::open(options.selection.data.as_deref(), purpose, home)?;
    ensure!(
        options.bless.is_none() || !source.is_archive(),
        "answers cannot be written into an archive; unpack it first"
    );
    let mut data = cases::select(&source, &options.selection.filters, home)?;
    if let Solution::Source(path) | Solution::Alone(path) = &options.solution {
        cases::leave_out_those_of_other_sources(
            &mut data,
            path,
            &options.selection.filters,
            &setup.languages,
        );
    }
    let open = data.cases.iter().find(|case| case.settings.time_limit_is_open);
    if let (Some(case), None) = (open, options.overrides.time_limit) {
        data.notes.push(format!(
            "{} states no time limit, so it is {}; `mark` works one out, and --time-limit sets it",
            case.problem,
            text::seconds(case.settings.limits.time)
        ));
    }
    settle(&mut data, options.overrides);
    note_caveats(data.cases.iter().map(|case| &case.settings), is_binary);
    Ok(data)
}

/// The solution to each problem that has cases, and each `contest.rs` that is judged beside one.
///
/// A source is left out, since only its runs tell which files it needs. Under `--bless` there are no
/// answers to tell by, so it is built here with all its files.
fn build(options: &Options, data: &mut Data, setup: &Setup) -> Result<(Programs, Programs)> {
    let names = data.names();
    if matches!(options.solution, Solution::Binary) {
        let build = setup.cargo_build(names)?;
        let binaries = setup.binaries_in(&build)?;
        cases::require_solutions(data, &binaries);
        return Ok((binaries, setup.contest_files(&build)?));
    }
    ensure!(
        names.len() < 2,
        "a solution needs exactly one problem; name one of {}",
        names.join(", ")
    );
    let mut solutions = Programs::new();
    if options.bless.is_some() || matches!(options.solution, Solution::Command(_)) {
        for problem in names.into_iter().filter_map(|name| data.problem(name)) {
            solutions.insert(problem.name.clone(), setup.solution(&options.solution, problem)?);
        }
    }
    Ok((solutions, Programs::new()))
}

/// Opens the report of `--debug`: says how it differs from a plain run, and shows the warnings.
fn introduce_checks<'a>(
    solutions: impl Iterator<Item = &'a Built>,
    console: &Console,
) -> Result<()> {
    let programs: Vec<_> = solutions.filter_map(Built::program).collect();
    if programs.is_empty() {
        return Ok(());
    }
    if !programs.iter().any(|program| program.checks.are_on) {
        Console::note("this language has no checks for --debug to turn on, so this is a plain run");
        return Ok(());
    }
    console.say(format_args!(
        "checks are on, so the time limit is {TIME_FACTOR} times the problem's, and the memory \
         limit {MEMORY_FACTOR} times\n"
    ))?;
    for program in programs.iter().filter(|program| !program.warnings.is_empty()) {
        console.say(diagnosis::warnings(&program.warnings).join("\n") + "\n")?;
    }
    Ok(())
}
