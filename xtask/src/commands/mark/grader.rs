//! Runs the custom grader of a legacy Kattis package. The grader reads a line such as `AC 12.5`
//! for each member of a group, and prints one such line for the whole group.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use anyhow::{bail, ensure, Context, Result};

use crate::commands::setup::Setup;
use crate::engine::problem::{Class, Grade, Problem};
use crate::engine::program::{Built, Program};
use crate::engine::run::{End, Limits, Runner};
use crate::present::explain::{denial, end_of_stderr, ending};
use crate::support::scratch::Scratch;
use crate::support::{files, text};

pub struct CustomGrader {
    program: Program,
    runner: Runner,
    cache: PathBuf,
}

impl CustomGrader {
    /// Builds the grader at `path`, which came with `problem`.
    pub fn build(path: &Path, problem: &Problem, setup: &Setup) -> Result<Self> {
        match setup.tool("grader", path, problem)? {
            Built::Ready(program, _) => Ok(Self {
                program: *program,
                runner: Runner::start()?,
                cache: setup.home.cache.clone(),
            }),
            Built::Failed(message) => {
                let message = text::preview(&message).join("\n  ");
                bail!("the grader {} does not build:\n  {message}", text::path(path))
            }
        }
    }

    /// An error is the grader's fault or the machine's, and never the solution's.
    pub fn grade(&mut self, flags: &[String], grades: &[Grade]) -> Result<Grade> {
        let scratch = Scratch::new(&self.cache)?;
        let input = scratch.path().join("grades");
        files::put(&input, grades.iter().map(line).collect::<String>().as_bytes())?;
        let instance = self.program.instance(Limits::TOOL)?;
        let mut job = instance.job();
        job.command.extend(flags.iter().map(OsString::from));
        job.feed(&input);
        let run = self.runner.run(&job)?;

        let mut complaint = vec![ending(&run.end, job.limits)];
        complaint.extend(denial(run.was_denied));
        complaint.extend(end_of_stderr(&instance.without_folder(&run.stderr)));
        ensure!(run.end == End::Exit(0), "{}", complaint.join("\n    "));
        parse(&run.stdout).with_context(|| {
            let printed = text::excerpt(run.stdout.trim_ascii());
            format!("it printed '{printed}'; expected AC, WA, TLE or RTE, and then a score")
        })
    }
}

/// As in problemtools, a solution that ran out of memory is reported as having crashed.
fn line(grade: &Grade) -> String {
    let code = match grade.verdict {
        Class::Crash | Class::OutOfMemory => "RTE",
        verdict => verdict.code(),
    };
    format!("{code} {}\n", grade.score)
}

fn parse(output: &[u8]) -> Option<Grade> {
    let words: Vec<_> = std::str::from_utf8(output).ok()?.split_whitespace().collect();
    let [code, score] = words[..] else { return None };
    let verdict = match code {
        "AC" => Class::Accepted,
        "WA" => Class::Wrong,
        "TLE" => Class::TooSlow,
        "RTE" => Class::Crash,
        "MLE" => Class::OutOfMemory,
        "OLE" => Class::TooMuchOutput,
        _ => return None,
    };
    let score = score.parse().ok().filter(|score: &f64| score.is_finite())?;
    Some(Grade { verdict, score })
}
