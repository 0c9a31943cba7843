//! One case in the report of `judge`.

use std::path::PathBuf;

use crate::engine::batch::CaseResult;
use crate::engine::problem::Case;
use crate::support::{files, text};

pub struct Entry {
    pub problem: String,
    pub name: PathBuf,
    /// The solution, as the user would name it.
    pub command: String,
    pub result: CaseResult,
    /// Which program failed, if the case was judged with two.
    pub failed: Option<Failed>,
    pub input_length: u64,
    pub is_blessed: bool,
}

/// Which of a crate's two programs failed a case.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Failed {
    Binary,
    ContestFile,
    /// The report then shows the binary's run.
    Both,
}

impl Failed {
    fn in_words(self) -> &'static str {
        match self {
            Self::Binary => "only the binary fails",
            Self::ContestFile => "only contest.rs fails",
            Self::Both => "the binary fails, and so does contest.rs",
        }
    }
}

impl Entry {
    pub fn new(
        case: &Case,
        command: String,
        mut result: CaseResult,
        failed: Option<Failed>,
        is_blessed: bool,
    ) -> Self {
        if let Some(who) = failed.map(Failed::in_words) {
            let account = &mut result.account;
            account.summary = format!("{who}: {}", account.summary);
            for lines in account.painted.iter_mut().chain([&mut account.details]) {
                lines.insert(0, who.into());
            }
        }
        let input_length = if result.passed() { 0 } else { files::length(&case.input) };
        let (problem, name) = (case.problem.clone(), case.name.clone());
        Self { problem, name, command, result, failed, input_length, is_blessed }
    }

    pub fn passed(&self) -> bool {
        self.result.passed()
    }

    pub fn label(&self) -> String {
        text::path(&PathBuf::from(&self.problem).join(&self.name))
    }
}
