//! The types that hold the problems and cases which were read from a folder, package or archive.

use std::collections::BTreeMap;
use std::fmt;
use std::path::PathBuf;
use std::time::Duration;

use super::case::Case;
use super::expectation::Expectations;
use super::scoring::Scoring;
use super::settings::Settings;

#[derive(Default)]
pub struct Data {
    pub problems: Vec<Problem>,
    /// The cases are in natural order, unless their package's format has an order of its own.
    pub cases: Vec<Case>,
    /// What keeps selected files from being judged.
    pub faults: Vec<DataFault>,
    /// What the user should know, though it stops nothing.
    pub notes: Vec<String>,
    /// Selected files that are no part of a case.
    pub others: Vec<PathBuf>,
    /// Whether any input has an answer beside it, even if they make no sound case.
    pub(super) has_pairs: bool,
}

impl Data {
    /// The names of the problems that have cases, in order.
    pub fn names(&self) -> Vec<&str> {
        let of_each = self.cases.chunk_by(|a, b| a.problem == b.problem);
        of_each.map(|cases| cases[0].problem.as_str()).collect()
    }

    pub fn problem(&self, name: &str) -> Option<&Problem> {
        self.problems.iter().find(|problem| problem.name == name)
    }

    /// Whether some case of `problem` cannot be judged. A fault that belongs to no problem in
    /// particular, such as a stray input, counts where there is only one problem.
    pub fn has_fault_in(&self, problem: &Problem) -> bool {
        self.faults.iter().any(|fault| match &fault.problem {
            Some(name) => *name == problem.name,
            None => self.problems.len() == 1,
        })
    }
}

/// Something that keeps selected files from being judged.
#[derive(Clone)]
pub struct DataFault {
    /// The name of the problem that it belongs to, or `None` if it belongs to none in particular.
    problem: Option<String>,
    message: String,
}

impl DataFault {
    pub fn in_problem(name: &str, message: String) -> Self {
        Self { problem: Some(name.into()), message }
    }

    pub fn outside_problems(message: String) -> Self {
        Self { problem: None, message }
    }
}

impl fmt::Display for DataFault {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.message)
    }
}

pub struct Problem {
    pub name: String,
    pub folder: PathBuf,
    /// The settings that a new case of this problem would get.
    pub settings: Settings,
    pub scoring: Scoring,
    pub expectations: Expectations,
    pub package: Option<Package>,
}

impl Problem {
    pub fn timing(&self) -> Timing {
        self.package.as_ref().map(|package| package.timing).unwrap_or_default()
    }
}

/// The facts that a package states, and that a plain folder of cases cannot.
#[derive(Default)]
pub struct Package {
    /// Text that is replaced in the package's own sources.
    pub constants: Vec<(String, String)>,
    pub validators: Vec<Validator>,
    /// The package's solutions, if it lists them and has no `submissions/` folder.
    pub solutions: Option<Vec<PathBuf>>,
    /// The languages that solutions may be in, by Kattis's codes. If it is empty, all are allowed.
    pub languages: Vec<String>,
    /// Whether Python solutions run with PyPy, where that is installed.
    pub prefers_pypy: bool,
    pub stated: Vec<StatedProgram>,
    /// Kattis's `include/`, whose files are added to each solution.
    pub include: Option<PathBuf>,
    pub timing: Timing,
    /// The folders with which the package tests its own validators. We do not run those tests.
    pub unchecked: Vec<String>,
}

impl Package {
    /// The time that a package's checker or interactor gets, unless the package states another.
    pub const TOOL_TIME: Duration = Duration::from_secs(60);
}

/// What a package says of one of its programs, where the file's name would otherwise decide.
pub struct StatedProgram {
    /// The program's file or folder.
    pub path: PathBuf,
    /// The language as the package spells it, such as `python3` or `cpp.g++17`.
    pub language: Option<String>,
    pub entrypoint: Option<String>,
}

/// A program that reads an input, and says whether it is legal.
pub struct Validator {
    pub path: PathBuf,
    /// The exit status for a legal input.
    pub accepts: i32,
    /// The validator's arguments for each case, by the name of the case.
    pub args: BTreeMap<PathBuf, Vec<String>>,
}

/// How a time limit follows from the times of the solutions.
#[derive(Clone, Copy)]
pub struct Timing {
    /// The limit is at least this many times the slowest accepted run.
    pub above_accepted: f64,
    /// A too-slow solution should take this many times the limit.
    pub below_too_slow: f64,
    /// The limit is a multiple of these seconds.
    pub resolution: f64,
}

impl Default for Timing {
    fn default() -> Self {
        Self { above_accepted: 2.0, below_too_slow: 1.5, resolution: 1.0 }
    }
}

impl Timing {
    pub fn limit_for(self, slowest_accepted: Duration) -> Duration {
        let steps = (slowest_accepted.as_secs_f64() * self.above_accepted / self.resolution).ceil();
        Duration::from_secs_f64(steps.max(1.0) * self.resolution)
    }
}
