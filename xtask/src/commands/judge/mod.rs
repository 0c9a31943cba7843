//! `cargo xtask judge`: runs a solution on the cases, and reports.

mod watch;

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{bail, ensure, Context, Result};

use crate::commands::flags::{JobsFlag, Overrides, Selection, Solution, SolutionFlags};
use crate::commands::home::Home;
use crate::commands::judging;
use crate::commands::judging::{Bless, Judged, Options};
use crate::commands::reference::{source_or_command, Reference};
use crate::commands::setup::Setup;
use crate::commands::shrink::{shrink, Shrinker, Shrunk};
use crate::engine::problem::settings::seconds;
use crate::engine::problem::{Case, Problem, EXTRA, SUBMISSIONS};
use crate::engine::verdict::Verdict;
use crate::present::console::Console;
use crate::present::{export, Entry, Failed};
use crate::support::{files, text};

#[derive(clap::Args)]
#[command(override_usage = "cargo xtask judge [OPTIONS] [FILTER]... [SOURCE-FILE]")]
pub struct Args {
    #[command(flatten)]
    selection: Selection,
    #[command(flatten)]
    solution: SolutionFlags,
    #[command(flatten)]
    jobs: JobsFlag,
    /// List every case with its standard error, and show every failure in full
    #[arg(short, long)]
    verbose: bool,
    /// Stop at the first failure
    #[arg(long)]
    fail_fast: bool,
    /// Write the missing answer files; --bless=all also replaces those that differ
    #[arg(long, value_name = "WHICH", default_missing_value = "missing")]
    #[arg(num_args = 0..=1, require_equals = true)]
    bless: Option<Bless>,
    /// Build with the language's checks on, such as sanitizers, and name the faulty line
    #[arg(long, conflicts_with = "cmd")]
    debug: bool,
    #[command(flatten)]
    shrink: ShrinkFlags,
    /// Run again whenever the solution, a case or a checker changes
    #[arg(long)]
    watch: bool,
    /// Write the results as JSON
    #[arg(long, value_name = "FILE")]
    json: Option<PathBuf>,
    /// Write the results as JUnit XML
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
    #[command(flatten)]
    overrides: Overrides,
}

pub fn run(args: &Args, home: &Home, console: &Console) -> Result<bool> {
    files::check_apart(&[&args.json, &args.junit])?;
    files::check_report(args.json.as_deref(), &export::JSON_STARTS)?;
    files::check_report(args.junit.as_deref(), &[export::JUNIT_START])?;
    let Selection { filters: words, data } = &args.selection;
    let (solution, filters) = args.solution.resolve(words, data.as_deref(), home)?;
    let options = &Options {
        selection: &Selection { filters, data: data.clone() },
        solution,
        overrides: &args.overrides,
        jobs: args.jobs.get(),
        verbose: args.verbose,
        fail_fast: args.fail_fast,
        debug: args.debug,
        bless: args.bless,
    };
    if args.watch {
        watch::forever(
            options,
            |home, needed| judge_once(args, options, home, console, needed),
            console,
        )
    } else {
        judge_once(args, options, home, console, &mut Vec::new())
    }
}

/// Adds to `needed` the files that the solution turns out to need.
fn judge_once(
    args: &Args,
    options: &Options,
    home: &Home,
    console: &Console,
    needed: &mut Vec<PathBuf>,
) -> Result<bool> {
    let judged = judging::judge(options, home, console)?;
    needed.extend_from_slice(&judged.files);
    // Each of the two is done even if the other fails.
    let written = write_reports(args, &judged.entries, &judged.faults);
    let passed = judged.conclude(args.verbose, console);
    let passed = written.and(passed)?;
    args.shrink.run(&judged, options, home, console)?;
    Ok(passed)
}

fn write_reports(args: &Args, entries: &[Entry], faults: &[String]) -> Result<()> {
    // A slip on the command line must not replace the results that a user has kept.
    if entries.is_empty() {
        return Ok(());
    }
    if let Some(path) = &args.json {
        files::replace(path, export::json(entries, faults).as_bytes())?;
    }
    if let Some(path) = &args.junit {
        files::replace(path, export::junit(entries, faults).as_bytes())?;
    }
    Ok(())
}

#[derive(clap::Args)]
pub struct ShrinkFlags {
    /// Cut the smallest failing case down while it fails in the same way, for at most 10 seconds
    #[arg(long, value_name = "SECONDS", default_missing_value = "10", value_parser = seconds)]
    #[arg(num_args = 0..=1, require_equals = true, conflicts_with = "bless")]
    shrink: Option<Duration>,
    /// The source file or command whose answers --shrink trusts [default: the workspace's binary,
    /// or else an accepted submission]
    #[arg(long, value_name = "PROGRAM", requires = "shrink")]
    reference: Option<String>,
}

impl ShrinkFlags {
    /// If `--shrink` is given, picks the smallest failure among those `judged` and a program whose
    /// answers are trusted, and shrinks that failure.
    pub fn run(
        &self,
        judged: &Judged,
        options: &Options,
        home: &Home,
        console: &Console,
    ) -> Result<()> {
        let Some(time) = self.shrink else { return Ok(()) };
        let Some((case, failed)) = smallest_failure(judged) else { return Ok(()) };
        let label = case.label();
        let shrink_it = || {
            ensure!(case.complaints.is_none(), "it expects a refusal, and not an answer");
            ensure!(case.settings.has_one_output(), "its problem is interactive or multi-pass");
            let problem = judged.data.problem(&case.problem).context("found no problem")?;
            let setup = &Setup::new(home)?;
            let (main, contest_file) =
                (judged.solutions.get(&case.problem), judged.contest_files.get(&case.problem));
            // If only one of a crate's two programs fails, the other knows the answers.
            let (solution, other) = match failed {
                Some(Failed::ContestFile) => (contest_file, main.map(|it| (it, "the binary"))),
                Some(Failed::Binary) => (main, contest_file.map(|it| (it, "contest.rs"))),
                Some(Failed::Both | Failed::Either) | None => (main, None),
            };
            let reference = match other.filter(|_| self.reference.is_none()) {
                Some((built, name)) => Reference { built: built.clone(), name: name.into() },
                None => self.reference(&options.solution, problem, setup)?,
            };
            let shrinker = Shrinker {
                problem,
                case,
                solution: solution.context("found no solution")?,
                reference: &reference,
                tools: &judged.tools,
                setup,
                data: options.selection.data.as_deref(),
                time,
            };
            shrink(&shrinker, &label, console)
        };
        let (Shrunk::Smaller(report) | Shrunk::Nothing(report)) =
            shrink_it().with_context(|| format!("cannot shrink {label}"))?;
        console.say(format_args!("\n{report}"))
    }

    fn reference(
        &self,
        on_trial: &Solution,
        problem: &Problem,
        setup: &Setup,
    ) -> Result<Reference> {
        if let Some(typed) = &self.reference {
            return Reference::build(&source_or_command(typed, setup)?, problem, setup);
        }
        if setup.home.solves(&problem.name) && !matches!(on_trial, Solution::Binary) {
            return Reference::build(&Solution::Binary, problem, setup);
        }
        for path in accepted_submissions(problem) {
            if on_trial.typed().is_some_and(|typed| files::is_same(Path::new(typed), &path)) {
                continue;
            }
            // One that does not build here may be in a language that is not installed.
            if let Ok(reference) = Reference::build(&Solution::Source(path.clone()), problem, setup)
            {
                Console::note(&format!("the answers come from {}", text::path(&path)));
                return Ok(reference);
            }
        }
        bail!(
            "a smaller input needs an answer; name a right solution with --reference, or put one \
             that builds in {}",
            text::path(&problem.folder.join(SUBMISSIONS).join("accepted"))
        )
    }
}

/// A case in `extra/` comes last, because the validator may well refuse its input.
fn smallest_failure(judged: &Judged) -> Option<(&Case, Option<Failed>)> {
    let no_help = [Verdict::Accepted, Verdict::CompileError, Verdict::JudgeError];
    let failed = judged.entries.iter().filter(|entry| !no_help.contains(&entry.result.verdict));
    let entry = failed.min_by_key(|entry| (entry.name.starts_with(EXTRA), entry.input_length))?;
    let is_its_case = |case: &&Case| case.problem == entry.problem && case.name == entry.name;
    Some((judged.data.cases.iter().find(is_its_case)?, entry.failed))
}

/// The problem's own solutions that are expected to pass every case.
fn accepted_submissions(problem: &Problem) -> Vec<PathBuf> {
    let listed = problem.package.as_ref().and_then(|package| package.solutions.as_ref());
    let Some(listed) = listed else {
        return files::children(&problem.folder.join(SUBMISSIONS).join("accepted"))
            .unwrap_or_default();
    };
    let is_accepted = |path: &&PathBuf| {
        let rules = problem.expectations.of(path.strip_prefix(&problem.folder).unwrap_or(path));
        rules
            .iter()
            .any(|rule| rule.permitted == [Verdict::Accepted] || rule.demands(Verdict::Accepted))
    };
    listed.iter().filter(is_accepted).cloned().collect()
}
