//! Checkers and interactors: how they are called, and what their answers mean.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::fs;
use std::path::{self, PathBuf};

use anyhow::Result;

use super::outcome::{Reason, Role, ToolFault};
use crate::problem::settings::{Convention, Settings, Tool};
use crate::problem::{Award, Case};
use crate::program::{Built, Program};
use crate::run::{CannotStart, End, Job, Run, Runner};
use crate::scratch::Scratch;
use crate::{compare, files, text};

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
    /// The failure of a tool that `settings` name and that did not build.
    pub fn first_broken(&self, settings: &Settings) -> Option<Reason> {
        let roles = [(Role::Interactor, &settings.interactor), (Role::Checker, &settings.checker)];
        roles.into_iter().find_map(|(role, tool)| match self.built.get(&tool.as_ref()?.path)? {
            Built::Failed(message) => {
                Some(Reason::ToolFailed(role, ToolFault::DoesNotBuild, message.clone()))
            }
            Built::Ready(..) => None,
        })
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
        let program = tools.built.get(&tool.path).and_then(Built::program);
        let program =
            program.ok_or_else(|| anyhow::anyhow!("{} was not built", text::path(&tool.path)))?;
        let scratch = Scratch::new(&tools.cache)?;
        let (input, output) = (path::absolute(&case.input)?, scratch.path().join(OUTPUT));
        let answer = match case.answer_file() {
            Some(answer) => path::absolute(answer)?,
            None => files::put(&scratch.path().join(NO_ANSWER), b"")
                .map(|()| scratch.path().join(NO_ANSWER))?,
        };
        // A tool that cannot read these would blame the solution.
        [&input, &answer].into_iter().try_for_each(|path| files::check_readable(path))?;
        let convention = tool.convention.unwrap_or(case.settings.convention);
        let (paths, stdin) = match convention {
            Convention::Testlib => ([input, output, answer], None),
            Convention::Kattis => ([input, answer, scratch.path().join("")], Some(output)),
        };
        let limits = case.settings.tool_limits();
        let args = paths.into_iter().map(OsString::from).chain(tool.args.iter().map(Into::into));
        let command = program.command(limits).into_iter().chain(args).collect();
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
            End::Exit(status) if status == self.accepts() => {
                self.award().map_or_else(failed, Reason::Passed)
            }
            End::Exit(1) if threw(&run.stderr) => failed(ToolFault::Threw),
            End::Exit(status) if rejects.contains(&status) => {
                Reason::Rejected(self.role, self.message(&run, false))
            }
            _ => failed(ToolFault::Ended(run.end.clone(), self.job.limits)),
        }
    }

    /// Its feedback files or, if there are none or it has `failed`, what it printed.
    fn message(&self, run: &Run, failed: bool) -> Vec<u8> {
        let mut parts = ["judgemessage.txt", "teammessage.txt"]
            .map(|name| self.feedback(name).unwrap_or_default())
            .to_vec();
        parts.dedup();
        if failed || parts.iter().all(Vec::is_empty) {
            parts.extend([run.stdout.clone(), self.program.without_build_folder(&run.stderr)]);
        }
        let parts: Vec<_> = parts
            .iter()
            .map(|part| part.trim_ascii_end())
            .filter(|part| !part.is_empty())
            .collect();
        parts.join(&b'\n')
    }

    fn feedback(&self, name: &str) -> Option<Vec<u8>> {
        fs::read(self.scratch.path().join(name))
            .ok()
            .filter(|_| self.convention == Convention::Kattis)
    }

    fn award(&self) -> Result<Option<Award>, ToolFault> {
        let number = |name: &'static str, is_legal: fn(&f64) -> bool| {
            let parse = |text: Vec<u8>| {
                compare::number(text.trim_ascii()).filter(is_legal).ok_or(ToolFault::BadScore(name))
            };
            self.feedback(name).map(parse).transpose()
        };
        let points = number("score.txt", |_| true)?.map(Award::Points);
        let share =
            number("score_multiplier.txt", |share| (0.0..=1.0).contains(share))?.map(Award::Share);
        Ok(points.or(share))
    }
}

fn threw(stderr: &[u8]) -> bool {
    text::lines(stderr)
        .any(|line| EXCEPTIONS.iter().any(|start| line.starts_with(start.as_bytes())))
}
