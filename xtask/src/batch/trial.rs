//! Judges one case of a batch, and does what follows: bless it, or keep its output.

use std::path::{self, Path, PathBuf};

use anyhow::Result;

use super::request::{Bless, Request};
use crate::console::Console;
use crate::evaluate::{evaluate, Outcome, Reason, ToolFault, Tools, Verdict};
use crate::flags::{Rerun, Solution};
use crate::hash::Hasher;
use crate::home::Home;
use crate::present::{explain, Entry};
use crate::problem::{Answer, Case};
use crate::program::Built;
use crate::run::Runner;
use crate::scratch::Scratch;
use crate::{files, text};

pub struct Trial<'a> {
    pub request: &'a Request<'a>,
    pub tools: &'a Tools,
    pub home: &'a Home,
    pub console: &'a Console,
}

impl Trial<'_> {
    pub fn run(&self, runner: &mut Runner, solution: &Built, case: &Case) -> Result<Entry> {
        let outcome = match self.place_to_bless(case) {
            Some(_) => self.run_for_answer(runner, solution, case)?,
            None => evaluate(runner, solution, case, self.tools)?,
        };
        let written = self.bless(case, &outcome)?;
        let verdict = if written.is_some() { Verdict::Accepted } else { outcome.verdict() };
        let is_blessed = written.is_some();
        let (before, after) = match written {
            None if !outcome.passed() => {
                (input_that_matters(case, &outcome), self.pointers(case, &outcome))
            }
            written => (Vec::new(), written.unwrap_or_default()),
        };
        let lines = |console: &Console| {
            [&before[..], &explain::details(&outcome, solution.program(), console), &after].concat()
        };
        let plain_lines = lines(&Console::plain());
        let command = match (self.request.solution.typed(), solution.program()) {
            (None, Some(binary)) => text::path(Path::new(&binary.command(outcome.limits)[0])),
            (typed, _) => typed.unwrap_or_default().to_string_lossy().into(),
        };
        Ok(Entry {
            problem: case.problem.clone(),
            name: case.name.clone(),
            command,
            verdict,
            usage: outcome.usage,
            limits: outcome.limits,
            input_length: if outcome.passed() { 0 } else { files::length(&case.input) },
            summary: explain::summary(&outcome),
            lines: if self.console.has_colour { lines(self.console) } else { plain_lines.clone() },
            plain_lines,
            cause: cause(&outcome),
            is_blessed,
            is_cleaned: outcome.cleaned.is_some(),
        })
    }

    fn place_to_bless<'a>(&self, case: &'a Case) -> Option<&'a Path> {
        let has_output = case.complaints.is_none() && case.settings.interactor.is_none();
        case.answer_place().filter(|_| self.request.bless.is_some() && has_output)
    }

    /// Runs a case that has no answer yet. Any checker must accept the output as its own answer.
    fn run_for_answer(
        &self,
        runner: &mut Runner,
        solution: &Built,
        case: &Case,
    ) -> Result<Outcome> {
        let mut case = case.clone();
        let checker = case.settings.checker.take();
        let mut outcome = evaluate(runner, solution, &case, self.tools)?;
        if let Some(checker) = checker.filter(|_| outcome.passed()) {
            let scratch = Scratch::new(&self.home.cache)?;
            let answer = scratch.path().join("answer");
            files::put(&answer, &outcome.output)?;
            (case.answer, case.settings.checker) = (Answer::Stored(answer), Some(checker.clone()));
            outcome.reason = self.tools.check(runner, &checker, &case, &outcome.output)?;
        }
        Ok(outcome)
    }

    /// Writes the answer if that was asked for, and then returns lines that say so.
    fn bless(&self, case: &Case, outcome: &Outcome) -> Result<Option<Vec<String>>> {
        if let Some(place) = self.place_to_bless(case).filter(|_| outcome.passed()) {
            files::create(place, &outcome.output)?;
            return Ok(Some(
                [vec![format!("wrote {}:", text::path(place))], text::preview(&outcome.output)]
                    .concat(),
            ));
        }
        match (&outcome.reason, case.answer_file()) {
            (Reason::Differs { .. }, Some(answer)) if self.request.bless == Some(Bless::All) => {
                files::replace(answer, &outcome.output)?;
                Ok(Some(vec![format!("rewrote {}", text::path(answer))]))
            }
            _ => Ok(None),
        }
    }

    /// Saves a failed run's output, and says where that is and how to run the case again.
    fn pointers(&self, case: &Case, outcome: &Outcome) -> Vec<String> {
        let mut lines = Vec::new();
        if !outcome.output.is_empty() && outcome.verdict() != Verdict::OutputLimit {
            let path = files::named(&self.output_folder().join(case.id()), "stdout");
            lines.push(match files::replace(&path, &outcome.output) {
                Ok(()) => format!("full output: {}", text::path(&path)),
                Err(error) => text::visible(format!("{error:#}")),
            });
        }
        let Request { selection, solution, overrides, .. } = self.request;
        let rerun = Rerun {
            command: self.home.command,
            data: selection.data.as_deref(),
            solution,
            overrides,
        };
        if outcome.verdict() != Verdict::CompileError {
            lines.push(format!("rerun: {}", rerun.of(&case.filter())));
        }
        lines
    }

    /// Each solution has a folder for each data folder, so that no run writes over another's.
    fn output_folder(&self) -> PathBuf {
        let Request { selection, solution, .. } = self.request;
        let all = self.home.cache.join("output");
        let mut hasher = Hasher::default();
        match (solution.typed(), &selection.data) {
            (None, None) => return all,
            (None, _) => {}
            (Some(typed), _) => drop(
                hasher
                    .add(typed.as_encoded_bytes())
                    .add_path(&path::absolute(".").unwrap_or_default()),
            ),
        }
        hasher.add_path(
            &selection.data.as_ref().and_then(|data| path::absolute(data).ok()).unwrap_or_default(),
        );
        let name = match solution {
            Solution::Source(path) => path.file_name().unwrap_or_default().to_string_lossy(),
            Solution::Command(_) => "cmd".into(),
            Solution::Binary => "data".into(),
        };
        all.join(format!("{name}-{}", &hasher.finish()[..8]))
    }
}

fn input_that_matters(case: &Case, outcome: &Outcome) -> Vec<String> {
    match outcome.reason {
        Reason::DoesNotCompile(_)
        | Reason::ToolFailed(_, ToolFault::DoesNotBuild | ToolFault::CannotStart, _) => Vec::new(),
        _ => explain::short_input(&case.input),
    }
}

/// What a failure has in common with those that would only repeat it.
fn cause(outcome: &Outcome) -> Option<String> {
    let said = match (&outcome.reason, outcome.verdict()) {
        (Reason::DoesNotCompile(message) | Reason::ToolFailed(_, _, message), _) => message,
        (_, Verdict::RuntimeError) if !outcome.stderr.is_empty() => &outcome.stderr,
        _ => return None,
    };
    Some(Hasher::default().add(outcome.verdict().code()).add(said).finish())
}
