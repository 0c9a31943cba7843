//! The types that hold the problems and cases which were read from a folder, package or archive.

use std::collections::HashMap;
use std::ffi::OsString;
use std::fmt;
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::expectation::Expectations;
use super::scoring::Scoring;
use super::settings::Settings;
use crate::support::text;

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
    pub args: HashMap<PathBuf, Vec<String>>,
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

/// The sub-folder of a problem for cases that go beyond its statement.
pub const EXTRA: &str = "extra";
/// The sub-folder for the cases that `stress` has found.
pub const STRESS: &str = "stress";
/// The sub-folder for solutions.
pub const SUBMISSIONS: &str = "submissions";

/// A case, the same whatever layout or package it came from.
#[derive(Clone)]
pub struct Case {
    pub problem: String,
    /// The path below the problem's folder, without an extension.
    pub name: PathBuf,
    pub input: PathBuf,
    pub answer: Answer,
    /// The text of the `.err` file.
    pub complaints: Option<String>,
    pub args: Vec<OsString>,
    /// A folder whose files the solution finds where it runs.
    pub files: Option<PathBuf>,
    pub settings: Settings,
}

#[derive(Clone)]
pub enum Answer {
    Stored(PathBuf),
    /// The case has no answer. This is the path at which one belongs.
    Missing(PathBuf),
    /// No case of the problem has an answer, since a checker may work them out. This is the path at
    /// which one would belong.
    NoneStored(PathBuf),
    /// The case has no answer, and none may be written, for this reason.
    Withheld(String),
}

impl Case {
    /// A case with no arguments, no files and no expected complaints.
    pub fn plain(
        problem: &str,
        name: PathBuf,
        input: PathBuf,
        answer: Answer,
        settings: Settings,
    ) -> Self {
        let problem = problem.into();
        Self {
            problem,
            name,
            input,
            answer,
            complaints: None,
            args: Vec::new(),
            files: None,
            settings,
        }
    }

    /// The path by which a filter names this case, such as `sum/secret/1`.
    pub fn id(&self) -> PathBuf {
        Path::new(&self.problem).join(&self.name)
    }

    /// The filter that selects only this case. If a folder has the case's name, the filter is the
    /// input's name with its extension.
    pub fn filter(&self) -> PathBuf {
        let mut filter = self.id();
        if self.input.with_extension("").is_dir() {
            filter.set_file_name(self.input.file_name().unwrap_or_default());
        }
        // A case is named with `/` on every system.
        if cfg!(windows) {
            filter = text::slashed(&filter).into();
        }
        filter
    }

    /// The id of this case, as reports show it.
    pub fn label(&self) -> String {
        text::path(&self.id())
    }

    /// Whether it lies in the problem's sub-folder of this name.
    pub fn is_in(&self, folder: &str) -> bool {
        self.name.parent().is_some_and(|parent| parent.starts_with(folder))
    }

    pub fn answer_file(&self) -> Option<&Path> {
        match &self.answer {
            Answer::Stored(path) => Some(path),
            _ => None,
        }
    }

    /// Where an answer may be written, if the case has none.
    pub fn answer_place(&self) -> Option<&Path> {
        match &self.answer {
            Answer::Missing(place) | Answer::NoneStored(place) => Some(place),
            _ => None,
        }
    }

    /// The complaint about a case that has nothing to check an output against.
    pub fn unanswered(&self) -> Option<String> {
        if self.complaints.is_some() || self.settings.interactor.is_some() {
            return None;
        }
        let advice = match &self.answer {
            Answer::Stored(_) => return None,
            Answer::NoneStored(_) if !self.settings.checkers.is_empty() => return None,
            Answer::Missing(path) | Answer::NoneStored(path) => format!("add {}", text::path(path)),
            Answer::Withheld(why) => why.clone(),
        };
        Some(format!("{}: no answer file; {advice}", text::path(&self.input)))
    }
}
