//! Starts the solution on a case, with copies of the files that it is to see, and checks its end.

use std::fs;
use std::path::Path;

use anyhow::Result;

use super::outcome::{Outcome, Reason};
use crate::engine::problem::Case;
use crate::engine::program::{Instance, Program};
use crate::engine::run::{as_written_on_linux, End, Job, Run, Runner};
use crate::engine::verdict::Verdict;
use crate::support::copies::{copy_visible, PrivateCopy};
use crate::support::files;
use crate::support::scratch::Scratch;

/// A run of the solution that is ready to start. Its files go when this is dropped.
pub struct SolutionRun<'a> {
    pub job: Job,
    program: &'a Program,
    instance: Instance,
    case: &'a Case,
    _input: Option<PrivateCopy>,
    _folder: Option<Scratch>,
}

impl<'a> SolutionRun<'a> {
    pub fn prepare(program: &'a Program, case: &'a Case, cache: &Path) -> Result<Self> {
        let limits = case.settings.limits;
        let named = named_files(case);
        let instance = program.instance(limits)?;
        // A command runs in the user's own folder, unless the case has files for it.
        let needs_folder = !named.is_empty() || case.files.is_some();
        let mut job = instance.job();
        let scratch =
            if job.folder.is_none() && needs_folder { Some(Scratch::new(cache)?) } else { None };
        if let Some(scratch) = &scratch {
            job.folder = Some(scratch.path().into());
            job.command = instance.command_elsewhere(&named);
        }
        if let Some(folder) = &job.folder {
            add_files_of(case, folder)?;
        }
        let reads_stdin = case.settings.input_file.is_none() && case.settings.interactor.is_none();
        let input = if reads_stdin { instance.feed(&mut job, &case.input, cache)? } else { None };
        job.command.extend(case.args.iter().cloned());
        Ok(Self { job, program, instance, case, _input: input, _folder: scratch })
    }

    /// Runs it with no interactor. If it ends well, `check_output` gives the verdict.
    pub fn run_alone(
        self,
        runner: &mut Runner,
        check_output: impl FnOnce(&mut Runner, &[u8]) -> Result<Reason>,
    ) -> Result<Outcome> {
        let mut run = runner.run(&self.job)?;
        self.program.ensure_checks_work(&run.stderr)?;
        let mut failure = self.check_end(&run);
        let is_to_refuse = self.case.complaints.is_some();
        if let (Some(name), Some(folder)) = (&self.case.settings.output_file, &self.job.folder) {
            let path = folder.join(name);
            if files::length(&path) > self.job.limits.output {
                failure = Some(Reason::Ended(End::OutputLimit));
            } else if let Some(written) = files::read_plain(&path) {
                run.stdout = as_written_on_linux(written);
            } else if failure.is_none() && !is_to_refuse {
                failure = Some(Reason::NoOutputFile(name.clone()));
            }
        }
        let reason = match failure {
            Some(reason) => reason,
            // A program that refuses its input has no output to check, unless an answer is stored.
            None if is_to_refuse && self.case.answer_file().is_none() => Reason::Passed(None),
            None => check_output(runner, &run.stdout)?,
        };
        let stray_file = if run.stdout.is_empty() { self.stray_file() } else { None };
        Ok(Outcome { stray_file, ..self.outcome(reason, run) })
    }

    /// Checks all but the output. The run must keep its limits and exit with 0. If the case has a
    /// `.err` file, it must instead exit with 1, and print each line of that on standard error.
    pub fn check_end(&self, run: &Run) -> Option<Reason> {
        let is_interactive = self.case.settings.interactor.is_some();
        let complaints = self.case.complaints.as_deref().filter(|_| !is_interactive);
        match (&run.end, complaints) {
            // A Java program whose worker thread runs out of memory still exits with 0. Node aborts.
            (End::Exit(_) | End::Signal(_), _)
                if self.program.says_it_is_out_of_memory(&run.stderr) =>
            {
                Some(Reason::OutOfMemory)
            }
            // A sanitizer exits with 1, and a panic in another thread may leave the status at 0.
            (End::Exit(_), _) if self.program.has_failed_a_check(&run.stderr) => {
                Some(Reason::Ended(run.end.clone()))
            }
            (End::Exit(0), None) => None,
            (End::Exit(1), Some(complaints)) => check_complaints(&run.stderr, complaints),
            // Rust panics with 101, and from 126 on a shell reports a crash below it.
            (&End::Exit(status @ (0..=100 | 102..=125)), Some(_)) => {
                Some(Reason::DidNotRefuse(status))
            }
            (end, _) => Some(Reason::Ended(end.clone())),
        }
    }

    pub fn outcome(&self, reason: Reason, run: Run) -> Outcome {
        let mut outcome = Outcome {
            usage: run.usage,
            stderr: self.instance.without_folder(&run.stderr),
            was_denied: run.was_denied,
            output: run.stdout,
            ..Outcome::without_run(reason, self.job.limits)
        };
        // Java and Python exit with 0 after an exception in another thread, and that gives WA.
        if matches!(outcome.verdict(), Verdict::RuntimeError | Verdict::WrongAnswer) {
            outcome.diagnosis = self.program.diagnosis(&outcome.stderr);
        }
        outcome
    }

    /// The name of a file in the run's own folder that the judge neither put there nor asked for.
    fn stray_file(&self) -> Option<String> {
        if self.case.files.is_some() {
            return None;
        }
        let known = named_files(self.case);
        for path in files::children(self.job.folder.as_ref()?).ok()? {
            let name = path.file_name()?.to_string_lossy();
            if !known.contains(&name.as_ref()) && !self.instance.came_with(&name) {
                return Some(name.into_owned());
            }
        }
        None
    }
}

/// The files that the solution reads and writes in place of its standard streams.
fn named_files(case: &Case) -> Vec<&str> {
    let settings = &case.settings;
    settings.input_file.iter().chain(&settings.output_file).map(String::as_str).collect()
}

/// Copies the files that the solution is to find for `case` into its working folder.
fn add_files_of(case: &Case, folder: &Path) -> Result<()> {
    if let Some(name) = &case.settings.output_file {
        // One that came with the solution is left from a run by hand, and is no output of this run.
        let _ = fs::remove_file(folder.join(name));
    }
    if let Some(name) = &case.settings.input_file {
        files::put(&folder.join(name), &files::read(&case.input)?)?;
    }
    if let Some(given) = &case.files {
        copy_visible(given, folder)?;
    }
    Ok(())
}

fn check_complaints(stderr: &[u8], complaints: &str) -> Option<Reason> {
    let stderr = String::from_utf8_lossy(stderr);
    let is_lacking = |line: &&str| !line.trim().is_empty() && !stderr.contains(line);
    let lacking: Vec<_> = complaints.lines().filter(is_lacking).map(String::from).collect();
    if lacking.is_empty() {
        return None;
    }
    Some(Reason::LacksComplaints(lacking))
}
