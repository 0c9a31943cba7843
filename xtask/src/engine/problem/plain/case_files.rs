//! The files that make up one case.

use std::path::PathBuf;

/// The paths are relative to the problem's folder.
#[derive(Default)]
pub struct CaseFiles {
    pub name: PathBuf,
    /// A sound case has one input, and at most one of each other kind.
    pub inputs: Vec<PathBuf>,
    pub answers: Vec<PathBuf>,
    pub errors: Vec<PathBuf>,
    pub args: Vec<PathBuf>,
    /// Where its layout would have the answer.
    pub answer_place: Option<PathBuf>,
    /// A file that would be the answer if our own layout did not name another.
    pub rival: Option<PathBuf>,
}

impl CaseFiles {
    pub fn all(&self) -> impl Iterator<Item = &PathBuf> {
        self.inputs.iter().chain(&self.answers).chain(&self.errors).chain(&self.args)
    }

    pub fn answers_without_input(&self) -> &[PathBuf] {
        if self.inputs.is_empty() {
            &self.answers
        } else {
            &[]
        }
    }

    pub fn expects_something(&self) -> bool {
        !self.answers.is_empty() || !self.errors.is_empty()
    }
}
