//! Judges one case of a batch, and keeps what the reports need of it.

use std::ffi::OsString;
use std::path::PathBuf;
use std::thread;

use anyhow::Result;

use super::bless::{Blessed, Blessing};
use super::links::Links;
use super::request::Request;
use super::solver::{Finding, Solver};
use crate::commands::flags::{Rerun, Solution};
use crate::commands::home::Home;
use crate::engine::evaluate::{Outcome, Reason, ToolFault, Tools, Verdict};
use crate::engine::problem::Case;
use crate::engine::program::Built;
use crate::engine::run::Runner;
use crate::present::console::Console;
use crate::present::{explain, Entry, Failed};
use crate::support::hash::Hasher;
use crate::support::{files, text};

pub struct Trial<'a> {
    pub request: &'a Request<'a>,
    pub links: Links,
    pub tools: &'a Tools,
    pub home: &'a Home,
    pub console: &'a Console,
}

impl Trial<'_> {
    pub fn run(&self, runner: &mut Runner, solver: Solver, case: &Case) -> Result<Entry> {
        let Blessed { finding, is_written: is_blessed, lines: about_blessing } =
            match self.request.bless {
                Some(which) => Blessing { which, links: &self.links, solver, tools: self.tools }
                    .run(runner, case)?,
                None => Blessed::unwritten(solver.judge(runner, case, self.tools)?, None),
            };
        let Finding { mut outcome, failed } = finding;
        let solution = solver.shown(failed);
        if let Some(fault) = &mut outcome.fault {
            fault.name_files_by_path();
        }
        let has_failed = !is_blessed && !outcome.passed();
        let details = |console: &Console| explain::details(&outcome, solution.program(), console);
        // Saving a huge output takes as long as finding the words for it, so both go on at once.
        let (input, plain_details, mut summary, pointers) = thread::scope(|scope| {
            let pointers =
                has_failed.then(|| scope.spawn(|| self.pointers(solution, case, &outcome)));
            let input = if has_failed { input_that_matters(case, &outcome) } else { Vec::new() };
            let (plain_details, summary) = (details(&Console::plain()), explain::summary(&outcome));
            let pointers = pointers.and_then(|saving| saving.join().ok()).unwrap_or_default();
            (input, plain_details, summary, pointers)
        });
        let (mut before, mut after) = (input, [about_blessing, pointers].concat());
        if let Some(who) = failed.map(Failed::in_words) {
            before.insert(0, who.into());
            summary = format!("{who}: {summary}");
        }
        if self.request.verbose && outcome.passed() {
            after.extend(explain::end_of_stderr(&outcome.stderr));
        }
        let plain_lines = [&before[..], &plain_details, &after].concat();
        let lines = if self.console.has_colour {
            [before, details(self.console), after].concat()
        } else {
            plain_lines.clone()
        };
        Ok(Entry {
            problem: case.problem.clone(),
            name: case.name.clone(),
            command: self.command(solution, case),
            verdict: if is_blessed { Verdict::Accepted } else { outcome.verdict() },
            failed,
            award: outcome.award(),
            usage: outcome.usage,
            limits: outcome.limits,
            input_length: if outcome.passed() { 0 } else { files::length(&case.input) },
            summary,
            lines,
            plain_lines,
            cause: cause(&outcome),
            is_blessed,
            is_cleaned: outcome.cleaned.is_some(),
        })
    }

    /// Gives the solution as it was typed or, for the workspace's, the path of its binary.
    fn command(&self, solution: &Built, case: &Case) -> String {
        let binary = || {
            Some(solution.program()?.instance(case.settings.limits).ok()?.job().command.remove(0))
        };
        let typed = self.request.solution.typed().map(OsString::from);
        typed.or_else(binary).unwrap_or_default().to_string_lossy().into()
    }

    /// Saves what a run printed, and says where that is.
    pub fn save_streams(&self, case: &Case, outcome: &Outcome) -> Vec<String> {
        let mut lines = Vec::new();
        let streams =
            [("output", "stdout", &outcome.output), ("standard error", "stderr", &outcome.stderr)];
        for (name, extension, printed) in streams {
            // A flood would only fill the disk.
            if printed.is_empty() || outcome.verdict() == Verdict::OutputLimit {
                continue;
            }
            let path = files::named(&self.output_folder().join(case.id()), extension);
            lines.push(match files::replace(&path, printed) {
                Ok(()) => format!("full {name}: {}", text::path(&path)),
                Err(error) => text::visible(format!("{error:#}")),
            });
        }
        lines
    }

    /// Saves what a failed run printed, and says where that is and how to run the case again.
    fn pointers(&self, built: &Built, case: &Case, outcome: &Outcome) -> Vec<String> {
        let mut lines = self.save_streams(case, outcome);
        if outcome.verdict() != Verdict::CompileError {
            let Request { selection, solution, overrides, .. } = self.request;
            let (command, data) = (self.home.command, selection.data.as_deref());
            let rerun = Rerun { command, data, solution, overrides };
            let (plain, with_debug) = (rerun.of(&case.filter()), rerun.with_debug(&case.filter()));
            lines.push(format!("rerun: {}", if self.request.debug { &with_debug } else { &plain }));
            if checks_may_help(built, outcome) {
                lines.push(format!("look for the faulty line: {with_debug}"));
            }
        }
        lines
    }

    /// Each solution has a folder for each data folder, so that no run writes over another's.
    fn output_folder(&self) -> PathBuf {
        let (solution, data) = (&self.request.solution, &self.request.selection.data);
        let all = self.home.cache.join("output");
        let name = match solution {
            Solution::Binary if data.is_none() => return all,
            Solution::Binary => "data".into(),
            Solution::Command(_) => "cmd".into(),
            Solution::Source(path) | Solution::Alone(path) => {
                path.file_name().unwrap_or_default().to_string_lossy()
            }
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
        | Reason::ToolFailed(_, ToolFault::DoesNotBuild | ToolFault::CannotStart, _) => Vec::new(),
        _ => explain::short_input(&case.input),
    }
}

/// Names the cause of a failure, so that the report need not show one cause twice.
fn cause(outcome: &Outcome) -> Option<String> {
    // A sanitizer's report has addresses in it, which differ from run to run.
    if outcome.verdict() == Verdict::RuntimeError && outcome.fault.is_some() {
        return Some(explain::summary(outcome));
    }
    let said = match (&outcome.reason, outcome.verdict()) {
        (Reason::DoesNotCompile(message) | Reason::ToolFailed(_, _, message), _) => message,
        (_, Verdict::RuntimeError) if !outcome.stderr.is_empty() => &outcome.stderr,
        _ => return None,
    };
    Some(Hasher::default().add(outcome.verdict().code()).add(said).finish())
}
