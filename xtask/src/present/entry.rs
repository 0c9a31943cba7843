//! What the reports keep of a judged case. Its output may be huge, and is not kept.

use std::path::PathBuf;

use crate::engine::evaluate::Verdict;
use crate::engine::problem::Award;
use crate::engine::run::{Limits, Usage};
use crate::support::text;

pub struct Entry {
    pub problem: String,
    pub name: PathBuf,
    /// The solution, as the user would name it.
    pub command: String,
    pub verdict: Verdict,
    /// Which program failed, if the case was judged with two.
    pub failed: Option<Failed>,
    pub award: Option<Award>,
    pub usage: Usage,
    pub limits: Limits,
    pub input_length: u64,
    /// Why it failed, in one line.
    pub summary: String,
    /// Why it failed, or what was written, for the terminal.
    pub lines: Vec<String>,
    /// The same with no colour, for files.
    pub plain_lines: Vec<String>,
    /// Equal for failures that have one cause whatever the input, such as a syntax error.
    pub cause: Option<String>,
    pub is_blessed: bool,
    /// Whether the verdict is that of the input's clean form.
    pub is_cleaned: bool,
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
    pub fn in_words(self) -> &'static str {
        match self {
            Self::Binary => "only the binary fails",
            Self::ContestFile => "only contest.rs fails",
            Self::Both => "the binary fails, and so does contest.rs",
        }
    }
}

impl Entry {
    pub fn passed(&self) -> bool {
        self.verdict == Verdict::Accepted
    }

    pub fn label(&self) -> String {
        text::path(&PathBuf::from(&self.problem).join(&self.name))
    }
}
