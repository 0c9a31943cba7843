//! One program with one set of files, and how it did.

use crate::engine::verdict::Verdict;
use std::path::{Path, PathBuf};

use crate::engine::batch::{CaseResult, Request};
use crate::engine::hand_ins::HandIn;
use crate::engine::program::{Built, Source};

#[derive(Clone)]
pub struct Attempt {
    /// What reports call the program, such as `ada.zip/sum.py`.
    pub name: PathBuf,
    pub source: Source,
    pub built: Built,
    /// There is one for each case, once it has run.
    pub results: Vec<CaseResult>,
}

impl Attempt {
    pub(super) fn new(name: PathBuf, source: Source, built: Built) -> Self {
        Self { name, source, built, results: Vec::new() }
    }

    pub(super) fn request<'a>(&'a self, hand_in: &'a HandIn) -> Request<'a> {
        Request { source: Some(&self.source), rules: &hand_in.rules, ..Request::new(&self.built) }
    }

    pub fn passes_all(&self) -> bool {
        self.results.iter().all(CaseResult::passed)
    }

    pub fn passes_a_case(&self) -> bool {
        self.results.iter().any(|result| result.share() > 0.0)
    }

    pub(super) fn prints(&self) -> bool {
        self.results.iter().any(|result| !result.is_silent)
    }

    /// Whether `file` is known to be a part of it, or is among the data files that it was given.
    pub fn uses(&self, file: &Path) -> bool {
        self.source.parts().into_iter().chain(&self.source.data).any(|own| own == file)
    }

    /// What makes one attempt better than another: first the cases that it passes, and then those on
    /// which it gets as far as a wrong answer. A crash may only mean that a file is missing.
    pub(super) fn merit(&self) -> (f64, usize) {
        let has_crashed = |result: &&CaseResult| {
            matches!(
                result.verdict,
                Verdict::RuntimeError | Verdict::CompileError | Verdict::JudgeError
            )
        };
        let crashes = self.results.iter().filter(has_crashed).count();
        (self.results.iter().map(CaseResult::share).sum(), self.results.len() - crashes)
    }
}
