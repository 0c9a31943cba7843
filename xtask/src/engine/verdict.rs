//! The verdicts that a case can get.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Verdict {
    Accepted,
    /// The case did not pass, but it earns a share of its points.
    PartlyRight,
    WrongAnswer,
    TimeLimit,
    MemoryLimit,
    OutputLimit,
    RuntimeError,
    CompileError,
    /// The problem's own tools failed, which says nothing of the solution.
    JudgeError,
    /// The case was left out, as it could not change the solution's verdict or score.
    NotRun,
}

impl Verdict {
    pub fn code(self) -> &'static str {
        self.names().0
    }

    pub fn in_words(self) -> &'static str {
        self.names().1
    }

    /// Whether a run with checks may find the cause. Endless recursion is one cause of MLE.
    pub fn may_have_a_faulty_line(self) -> bool {
        use Verdict::{MemoryLimit, PartlyRight, RuntimeError, WrongAnswer};
        matches!(self, WrongAnswer | PartlyRight | RuntimeError | MemoryLimit)
    }

    /// Whether a package's rule that lists `verdicts` covers this one. Kattis's rules have no word
    /// for MLE or OLE. Its judge reports MLE as a crash, and judges differ on OLE, so that counts as
    /// either.
    pub fn is_among(self, verdicts: &[Self]) -> bool {
        let also: &[Self] = match self {
            Self::MemoryLimit => &[Self::RuntimeError],
            Self::OutputLimit => &[Self::RuntimeError, Self::WrongAnswer],
            _ => &[],
        };
        verdicts.iter().any(|verdict| *verdict == self || also.contains(verdict))
    }

    /// The verdict as a package speaks of it. No package format has a word for PA.
    pub fn for_packages(self) -> Self {
        if self == Self::PartlyRight {
            Self::WrongAnswer
        } else {
            self
        }
    }

    fn names(self) -> (&'static str, &'static str) {
        match self {
            Self::Accepted => ("AC", "accepted"),
            Self::PartlyRight => ("PA", "partly right"),
            Self::WrongAnswer => ("WA", "wrong answer"),
            Self::TimeLimit => ("TLE", "time limit exceeded"),
            Self::MemoryLimit => ("MLE", "memory limit exceeded"),
            Self::OutputLimit => ("OLE", "output limit exceeded"),
            Self::RuntimeError => ("RE", "run-time error"),
            Self::CompileError => ("CE", "compile error"),
            Self::JudgeError => ("JE", "judge error"),
            Self::NotRun => ("NR", "not run"),
        }
    }
}
