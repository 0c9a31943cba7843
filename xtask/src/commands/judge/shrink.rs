//! `judge --shrink`: picks the failing case to shrink, and the program whose answers are trusted.

use crate::engine::verdict::Verdict;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{bail, ensure, Context, Result};

use crate::commands::flags::Solution;
use crate::commands::home::Home;
use crate::commands::judging::{Judged, Options};
use crate::commands::reference::{source_or_command, Reference};
use crate::commands::setup::Setup;
use crate::commands::shrink::{shrink, Shrinker, Shrunk};
use crate::engine::problem::settings::seconds;
use crate::engine::problem::{Case, Problem, EXTRA, SUBMISSIONS};
use crate::present::console::Console;
use crate::present::Failed;
use crate::support::{files, text};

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
    /// Shrinks the smallest failure among those `judged`, if that was asked for.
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
                Some(Failed::Both) | None => (main, None),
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
