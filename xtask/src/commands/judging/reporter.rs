//! Puts each outcome into words for `judge`, and saves what a failed run printed.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::thread;

use anyhow::{Context, Result};

use crate::commands::flags::{Options, Rerun, Solution};
use crate::commands::home::Home;
use crate::commands::reference::Answered;
use crate::commands::setup::Setup;
use crate::engine::batch::{Account, Observer, Request};
use crate::engine::evaluate::{evaluate, Outcome, Reason, ToolFailure, Tools};
use crate::engine::problem::{Case, Data, EXTRA};
use crate::engine::program::Built;
use crate::engine::run::Runner;
use crate::engine::verdict::Verdict;
use crate::present::console::Console;
use crate::present::{explain, Failed, Progress};
use crate::support::hash::Hasher;
use crate::support::{files, text};

pub struct Reporter<'a> {
    pub options: &'a Options<'a>,
    home: &'a Home,
    pub console: &'a Console,
    contest_files: &'a BTreeMap<String, Built>,
    progress: Progress,
}

impl Observer for Reporter<'_> {
    fn account(&self, outcome: &mut Outcome, request: &Request, case: &Case) -> Account {
        if let Some(diagnosis) = &mut outcome.diagnosis {
            diagnosis.name_files_by_path();
        }
        let outcome = &*outcome;
        let details =
            |console: &Console| explain::details(outcome, request.built.program(), console);
        if outcome.passed() {
            let mut details = details(&Console::plain());
            if self.options.verbose {
                details.extend(explain::end_of_stderr(&outcome.stderr));
            }
            return Account { details, ..Account::default() };
        }

        // Saving a huge output takes as long as finding the words for it, so both go on at once.
        thread::scope(|scope| {
            let pointers = scope.spawn(|| self.pointers(request, case, outcome));
            let (input, summary) = (input_that_matters(case, outcome), explain::summary(outcome));
            let plain = details(&Console::plain());
            let painted = self.console.has_colour.then(|| details(self.console));
            let pointers = pointers.join().unwrap_or_default();
            let in_full = |details: Vec<String>| [&input[..], &details, &pointers].concat();
            Account {
                summary,
                details: in_full(plain),
                painted: painted.map(in_full),
                cause: cause(outcome),
            }
        })
    }

    fn expect(&self, steps: usize) {
        self.progress.expect(steps);
    }

    fn advance(&self) {
        self.progress.advance();
    }
}

impl<'a> Reporter<'a> {
    pub fn new(
        options: &'a Options,
        home: &'a Home,
        console: &'a Console,
        contest_files: &'a BTreeMap<String, Built>,
    ) -> Self {
        Self { options, home, console, contest_files, progress: Progress::start() }
    }

    /// Gives the solution as it was typed or, for the workspace's, the path of its binary.
    pub fn command(&self, solution: &Built, case: &Case) -> String {
        let binary = || {
            Some(solution.program()?.instance(case.settings.limits).ok()?.job().command.remove(0))
        };
        let typed = self.options.solution.typed().map(OsString::from);
        typed.or_else(binary).unwrap_or_default().to_string_lossy().into()
    }

    /// Saves what a run printed in the sub-folder `variant`, and says where that is.
    fn save_streams(&self, variant: &Path, case: &Case, outcome: &Outcome) -> Vec<String> {
        let mut lines = Vec::new();
        let streams =
            [("output", "stdout", &outcome.output), ("standard error", "stderr", &outcome.stderr)];
        for (name, extension, printed) in streams {
            // A flood would only fill the disk.
            if printed.is_empty() || outcome.verdict() == Verdict::OutputLimit {
                continue;
            }
            let path = files::named(&self.output_folder().join(variant).join(case.id()), extension);
            lines.push(match files::replace(&path, printed) {
                Ok(()) => format!("full {name}: {}", text::path(&path)),
                Err(error) => text::visible(format!("{error:#}")),
            });
        }
        lines
    }

    /// Saves what a failed run printed, and says where that is and how to run the case again.
    fn pointers(&self, request: &Request, case: &Case, outcome: &Outcome) -> Vec<String> {
        let mut lines = self.save_streams(self.variant(request, case), case, outcome);
        if outcome.verdict() != Verdict::CompileError {
            let Options { selection, solution, overrides, .. } = self.options;
            let (command, data) = (self.home.command, selection.data.as_deref());
            let rerun = Rerun { command, data, solution, overrides };
            let (plain, with_debug) = (rerun.of(&case.filter()), rerun.with_debug(&case.filter()));
            lines.push(format!("rerun: {}", if self.options.debug { &with_debug } else { &plain }));
            if checks_may_help(request.built, outcome) {
                lines.push(format!("look for the faulty line: {with_debug}"));
            }
        }
        lines
    }

    /// One solution may be several programs, or one with several sets of files. Each needs a folder
    /// of its own for its output, apart from the usual one.
    fn variant<'r>(&self, request: &Request<'r>, case: &Case) -> &'r Path {
        let is_contest_file =
            self.contest_files.get(&case.problem).is_some_and(|it| std::ptr::eq(it, request.built));
        let is_unusual =
            request.source.is_some_and(|it| it.place.path != it.main || !it.data.is_empty());
        Path::new(match request.built {
            _ if is_contest_file => "contest.rs",
            Built::Ready(_, name) if is_unusual => &name[..8],
            _ => "",
        })
    }

    /// Each solution has a folder for each data folder, so that no run writes over another's.
    fn output_folder(&self) -> PathBuf {
        let (solution, data) = (&self.options.solution, &self.options.selection.data);
        let all = self.home.cache.join("output");
        let name = match solution {
            Solution::Binary if data.is_none() => return all,
            Solution::Binary => "data".into(),
            Solution::Command(_) => "cmd".into(),
            Solution::Source(path) | Solution::Alone(path) => files::name(path),
        };
        // The same words mean another solution in another folder.
        let here = std::env::current_dir().unwrap_or_default();
        let hash =
            Hasher::default().add(format!("{here:?} {:?} {data:?}", solution.typed())).finish();
        all.join(format!("{name}-{}", &hash[..8]))
    }
}

fn checks_may_help(solution: &Built, outcome: &Outcome) -> bool {
    outcome.verdict().may_have_a_faulty_line()
        && solution.program().is_some_and(|it| it.checks.exist() && !it.checks.are_on)
}

fn input_that_matters(case: &Case, outcome: &Outcome) -> Vec<String> {
    match outcome.reason {
        Reason::DoesNotCompile(_)
        | Reason::ToolFailed(_, ToolFailure::DoesNotBuild | ToolFailure::CannotStart, _) => {
            Vec::new()
        }
        _ => explain::short_input(&case.input),
    }
}

/// Names the cause of a failure, so that the report need not show one cause twice.
fn cause(outcome: &Outcome) -> Option<String> {
    // A sanitizer's report has addresses in it, which differ from run to run.
    if outcome.verdict() == Verdict::RuntimeError && outcome.diagnosis.is_some() {
        return Some(explain::summary(outcome));
    }
    let said = match (&outcome.reason, outcome.verdict()) {
        (Reason::DoesNotCompile(message) | Reason::ToolFailed(_, _, message), _) => message,
        (_, Verdict::RuntimeError) if !outcome.stderr.is_empty() => &outcome.stderr,
        _ => return None,
    };
    Some(Hasher::default().add(outcome.verdict().code()).add(said).finish())
}

/// Without `--verbose`, only this many are run. A download may lack hundreds of answers.
const MOST_SHOWN: usize = 10;

/// Runs the solution on the inputs that have no answer, and shows what it printed.
///
/// Such an input gets no verdict. It stays among the faults, so the exit status is 2.
pub fn show(
    cases: &[Case],
    data: &Data,
    solutions: &BTreeMap<String, Built>,
    setup: &Setup,
    reporter: &Reporter,
    tools: &Tools,
) -> Result<()> {
    let Reporter { options, console, .. } = reporter;
    let Some(first) = cases.first() else { return Ok(()) };
    // With no answer at all to judge it by, a source has not been built yet.
    let mut solutions = solutions.clone();
    if !solutions.contains_key(&first.problem) {
        let problem = data.problem(&first.problem).context("found no problem")?;
        solutions.insert(first.problem.clone(), setup.solution(&options.solution, problem)?);
    }

    let count = if options.verbose { cases.len() } else { cases.len().min(MOST_SHOWN) };
    options.jobs.run(
        count,
        |runner, index| {
            block(&cases[index], &solutions[&cases[index].problem], reporter, tools, runner)
        },
        |_| false,
        |block| console.say(block),
    )?;
    if count < cases.len() {
        let rest = text::counted(cases.len() - count, "more input");
        console.say(format_args!("-v also runs {rest} with no answer\n"))?;
    }
    Ok(())
}

fn block(
    case: &Case,
    solution: &Built,
    reporter: &Reporter,
    tools: &Tools,
    runner: &mut Runner,
) -> Result<String> {
    let console = reporter.console;
    let answered = Answered::by(solution, case.settings.limits, runner, case, tools)?;
    let outcome = &answered.outcome;
    let mut lines = explain::short_input(&case.input);
    if outcome.usage.has_run() {
        lines.extend(explain::output(&outcome.output));
    }
    if outcome.passed() {
        lines.extend(explain::end_of_stderr(&outcome.stderr));
        let contest_file = reporter.contest_files.get(&case.problem);
        if let Some(other) = disagreement(contest_file, runner, &answered.case, tools)? {
            lines.push(Failed::Either.in_words().into());
            lines.extend(explain::details(&other, contest_file.and_then(Built::program), console));
        }
    } else {
        lines.extend(explain::details(outcome, solution.program(), console));
    }
    lines.extend(reporter.save_streams(Path::new(""), case, outcome));
    let label = format!("{}, which has no answer", case.label());
    Ok(if outcome.passed() {
        explain::block_without_verdict(&label, outcome.usage, &lines, console)
    } else {
        explain::block(outcome.verdict(), &label, outcome.usage, &lines, console)
    })
}

/// How a crate's `contest.rs` fails `case`, whose answer is the binary's output. `None` if they agree.
pub fn disagreement(
    contest_file: Option<&Built>,
    runner: &mut Runner,
    case: &Case,
    tools: &Tools,
) -> Result<Option<Outcome>> {
    let Some(contest_file) = contest_file.filter(|_| !case.is_in(EXTRA)) else { return Ok(None) };
    Ok(Some(evaluate(runner, contest_file, case, tools)?).filter(|outcome| !outcome.passed()))
}
