//! Checkers and interactors: how they are called, and what their answers mean.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::fs;
use std::ops::RangeInclusive;
use std::path::{self, Path, PathBuf};

use anyhow::{bail, Result};

use super::outcome::{Reason, Role, ToolFault};
use crate::engine::evaluate::compare;
use crate::engine::problem::settings::{Convention, Settings, Tool};
use crate::engine::problem::{Award, Case};
use crate::engine::program::{Built, Program};
use crate::engine::run::{CannotStart, End, Job, Run, Runner};
use crate::support::scratch::Scratch;
use crate::support::{files, text};

/// Python, Java and Node die of an exception with status 1, which to testlib is a wrong answer.
const EXCEPTIONS: [&str; 3] =
    ["Traceback (most recent call last)", "Exception in thread ", "Node.js v"];

/// Files in a tool's folder.
const OUTPUT: &str = "output";
const NO_ANSWER: &str = "no-answer";

/// The built tools of the cases that are to be judged.
pub struct Tools {
    /// By the path that the settings give.
    pub built: BTreeMap<PathBuf, Built>,
    /// Where scratch folders are made.
    pub cache: PathBuf,
}

impl Tools {
    /// With none built yet.
    pub fn new(cache: &Path) -> Self {
        Self { built: BTreeMap::new(), cache: cache.into() }
    }

    /// The failure of a tool that `settings` name and that did not build.
    pub fn first_broken(&self, settings: &Settings) -> Option<Reason> {
        let roles = [(Role::Interactor, &settings.interactor), (Role::Checker, &settings.checker)];
        for (role, tool) in roles {
            let Some(tool) = tool else { continue };
            if let Some(Built::Failed(message)) = self.built.get(&tool.path) {
                return Some(Reason::ToolFailed(role, ToolFault::DoesNotBuild, message.clone()));
            }
        }
        None
    }

    /// Has the case's `checker` look at `output`.
    pub fn check(
        &self,
        runner: &mut Runner,
        checker: &Tool,
        case: &Case,
        output: &[u8],
    ) -> Result<Reason> {
        if let Some(reason) = self.first_broken(&case.settings) {
            return Ok(reason);
        }
        let call = Call::new(self, Role::Checker, checker, case)?;
        files::put(&call.output_file(), output)?;
        match runner.run(&call.job) {
            Ok(run) => Ok(call.verdict(run)),
            Err(error) => Ok(cannot_start(Role::Checker, error.downcast()?)),
        }
    }
}

pub(super) fn cannot_start(role: Role, error: CannotStart) -> Reason {
    Reason::ToolFailed(role, ToolFault::CannotStart, error.why.into())
}

/// One run of a tool, in a folder of its own.
pub(super) struct Call<'a> {
    pub job: Job,
    role: Role,
    pub convention: Convention,
    program: &'a Program,
    scratch: Scratch,
}

impl<'a> Call<'a> {
    pub fn new(tools: &'a Tools, role: Role, tool: &Tool, case: &Case) -> Result<Self> {
        let Some(Built::Ready(program, _)) = tools.built.get(&tool.path) else {
            bail!("{} was not built", text::path(&tool.path));
        };
        let scratch = Scratch::new(&tools.cache)?;
        let input = path::absolute(&case.input)?;
        let output = scratch.path().join(OUTPUT);
        let answer = answer_or_empty_file(case, &scratch)?;
        // A tool that cannot read these would blame the solution.
        files::check_readable(&input)?;
        files::check_readable(&answer)?;

        let convention = case.settings.convention_of(tool);
        // Joining nothing gives the final slash that Kattis's tools count on.
        let feedback_folder = scratch.path().join("");
        let (paths, stdin) = match convention {
            Convention::Testlib => ([input, output, answer], None),
            Convention::Kattis => ([input, answer, feedback_folder], Some(output)),
        };
        let limits = case.settings.tool_limits();
        let mut command = program.command(limits);
        command.extend(paths.map(OsString::from));
        command.extend(tool.args.iter().map(OsString::from));
        let job = Job {
            command,
            input: stdin,
            folder: Some(scratch.path().into()),
            limits: program.limits(limits),
        };
        Ok(Self { job, role, convention, program, scratch })
    }

    /// What a checker reads, and what a testlib interactor writes for one.
    pub fn output_file(&self) -> PathBuf {
        self.scratch.path().join(OUTPUT)
    }

    /// The exit status by which it accepts.
    pub fn accepts(&self) -> i32 {
        match self.convention {
            Convention::Testlib => 0,
            Convention::Kattis => 42,
        }
    }

    pub fn verdict(&self, run: Run) -> Reason {
        let rejects: &[i32] = match self.convention {
            Convention::Testlib => &[1, 2],
            Convention::Kattis => &[43],
        };
        let failed = |fault| Reason::ToolFailed(self.role, fault, self.message(&run, true));
        match run.end {
            End::Exit(status) if status == self.accepts() => match self.award() {
                Ok(award) => Reason::Passed(award),
                Err(fault) => failed(fault),
            },
            End::Exit(1) if threw(&run.stderr) => failed(ToolFault::Threw),
            End::Exit(status) if rejects.contains(&status) => {
                Reason::Rejected(self.role, self.message(&run, false))
            }
            _ => failed(ToolFault::Ended(run.end.clone(), self.job.limits)),
        }
    }

    /// Its feedback files or, if there are none or it has `failed`, what it printed.
    fn message(&self, run: &Run, failed: bool) -> Vec<u8> {
        let mut parts = vec![
            self.feedback("judgemessage.txt").unwrap_or_default(),
            self.feedback("teammessage.txt").unwrap_or_default(),
        ];
        parts.dedup();
        if failed || parts.iter().all(Vec::is_empty) {
            parts.push(run.stdout.clone());
            parts.push(self.program.without_build_folder(&run.stderr));
        }
        let mut trimmed: Vec<_> = parts.iter().map(|part| part.trim_ascii_end()).collect();
        trimmed.retain(|part| !part.is_empty());
        trimmed.join(&b'\n')
    }

    /// A file that it wrote for the judge.
    fn feedback(&self, name: &str) -> Option<Vec<u8>> {
        match self.convention {
            Convention::Testlib => None,
            Convention::Kattis => fs::read(self.scratch.path().join(name)).ok(),
        }
    }

    fn award(&self) -> Result<Option<Award>, ToolFault> {
        let points = self.number_in("score.txt", f64::MIN..=f64::MAX)?;
        let share = self.number_in("score_multiplier.txt", 0.0..=1.0)?;
        Ok(points.map(Award::Points).or(share.map(Award::Share)))
    }

    /// The number in a feedback file. `None` if there is no such file.
    fn number_in(
        &self,
        name: &'static str,
        legal: RangeInclusive<f64>,
    ) -> Result<Option<f64>, ToolFault> {
        let Some(text) = self.feedback(name) else { return Ok(None) };
        match compare::number(text.trim_ascii()) {
            Some(number) if legal.contains(&number) => Ok(Some(number)),
            _ => Err(ToolFault::BadScore(name)),
        }
    }
}

/// A tool is always given an answer file, even for a case that has none.
fn answer_or_empty_file(case: &Case, scratch: &Scratch) -> Result<PathBuf> {
    if let Some(answer) = case.answer_file() {
        return Ok(path::absolute(answer)?);
    }
    let empty = scratch.path().join(NO_ANSWER);
    files::put(&empty, b"")?;
    Ok(empty)
}

fn threw(stderr: &[u8]) -> bool {
    text::lines(stderr)
        .any(|line| EXCEPTIONS.iter().any(|start| line.starts_with(start.as_bytes())))
}
