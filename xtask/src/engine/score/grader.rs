//! Runs the custom grader of a legacy Kattis package. The grader reads a line such as `AC 12.5`
//! for each member of a group, and prints one such line for the whole group.

use crate::engine::verdict::Verdict;
use std::ffi::OsString;
use std::path::Path;

use anyhow::{ensure, Context, Result};

use crate::engine::doubt::Doubt;
use crate::engine::problem::Grade;
use crate::engine::program::Program;
use crate::engine::run::{End, Limits, Runner};
use crate::support::scratch::Scratch;
use crate::support::{files, text};

pub struct CustomGrader<'a> {
    program: &'a Program,
    runner: Runner,
    cache: &'a Path,
    /// How its last run ended, if that was not with status 0.
    pub failure: Option<Doubt>,
}

impl<'a> CustomGrader<'a> {
    pub fn new(program: &'a Program, cache: &'a Path) -> Result<Self> {
        Ok(Self { program, runner: Runner::start()?, cache, failure: None })
    }

    /// An error is the grader's fault or the machine's, and never the solution's.
    pub fn grade(&mut self, flags: &[String], grades: &[Grade]) -> Result<Grade> {
        let scratch = Scratch::new(self.cache)?;
        let input = scratch.path().join("grades");
        files::put(&input, grades.iter().map(line).collect::<String>().as_bytes())?;
        let instance = self.program.instance(Limits::TOOL)?;
        let mut job = instance.job();
        job.command.extend(flags.iter().map(OsString::from));
        job.feed(&input);
        let run = self.runner.run(&job)?;

        let stderr = instance.without_folder(&run.stderr);
        self.failure = (run.end != End::Exit(0))
            .then(|| Doubt::GraderFailed(run.end, job.limits, run.was_denied, stderr));
        ensure!(self.failure.is_none(), "the grader failed");
        parse(&run.stdout).with_context(|| {
            let printed = text::excerpt(run.stdout.trim_ascii());
            format!("the grader printed '{printed}'; expected AC, WA, TLE or RTE, and then a score")
        })
    }
}

/// As in problemtools, a solution that ran out of memory is reported as having crashed.
fn line(grade: &Grade) -> String {
    let code = match grade.verdict {
        Verdict::RuntimeError | Verdict::MemoryLimit => "RTE",
        verdict => verdict.code(),
    };
    format!("{code} {}\n", grade.score)
}

fn parse(output: &[u8]) -> Option<Grade> {
    let words: Vec<_> = std::str::from_utf8(output).ok()?.split_whitespace().collect();
    let [code, score] = words[..] else { return None };
    let verdict = match code {
        "AC" => Verdict::Accepted,
        "WA" => Verdict::WrongAnswer,
        "TLE" => Verdict::TimeLimit,
        "RTE" => Verdict::RuntimeError,
        "MLE" => Verdict::MemoryLimit,
        "OLE" => Verdict::OutputLimit,
        _ => return None,
    };
    let score = score.parse().ok().filter(|score: &f64| score.is_finite())?;
    Some(Grade { verdict, score })
}
