//! What comes of a solution on a case: a verdict, and its reason as a value.

use crate::engine::problem::rules::Rules;
use crate::engine::problem::Award;
use crate::engine::run::{End, Exchange, Limits, Usage};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Verdict {
    Accepted,
    WrongAnswer,
    TimeLimit,
    MemoryLimit,
    OutputLimit,
    RuntimeError,
    CompileError,
    /// The problem's own tools failed, which says nothing of the solution.
    JudgeError,
}

impl Verdict {
    pub const ALL: [Self; 8] = [
        Self::Accepted,
        Self::WrongAnswer,
        Self::TimeLimit,
        Self::MemoryLimit,
        Self::OutputLimit,
        Self::RuntimeError,
        Self::CompileError,
        Self::JudgeError,
    ];

    pub fn code(self) -> &'static str {
        self.names().0
    }

    pub fn in_words(self) -> &'static str {
        self.names().1
    }

    fn names(self) -> (&'static str, &'static str) {
        match self {
            Self::Accepted => ("AC", "accepted"),
            Self::WrongAnswer => ("WA", "wrong answer"),
            Self::TimeLimit => ("TLE", "time limit exceeded"),
            Self::MemoryLimit => ("MLE", "memory limit exceeded"),
            Self::OutputLimit => ("OLE", "output limit exceeded"),
            Self::RuntimeError => ("RE", "run-time error"),
            Self::CompileError => ("CE", "compile error"),
            Self::JudgeError => ("JE", "judge error"),
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Checker,
    Interactor,
}

impl Role {
    pub fn name(self) -> &'static str {
        match self {
            Self::Checker => "checker",
            Self::Interactor => "interactor",
        }
    }
}

pub enum Reason {
    /// With what a checker gave for it.
    Passed(Option<Award>),
    /// The output is not the `answer`. They part ways `at` these offsets, once prepared by `rules`.
    Differs { answer: Vec<u8>, rules: Rules, at: [usize; 2] },
    /// It was to write a file of this name.
    NoOutputFile(String),
    /// With the tool's message.
    Rejected(Role, Vec<u8>),
    /// It was to exit with 1, and gave this status.
    DidNotRefuse(i32),
    /// These lines of the `.err` file are not on standard error.
    LacksComplaints(Vec<String>),
    /// It died, and said that it lacked memory.
    OutOfMemory,
    /// It passed a limit, or crashed.
    Ended(End),
    /// With the compiler's message.
    DoesNotCompile(Vec<u8>),
    /// With what the tool or its compiler said.
    ToolFailed(Role, ToolFault, Vec<u8>),
}

pub enum ToolFault {
    DoesNotBuild,
    CannotStart,
    /// With the limits that it had.
    Ended(End, Limits),
    /// It died of an exception, whose exit status would read as a verdict.
    Threw,
    /// It wrote this file, and no score is in it.
    BadScore(&'static str),
}

/// How an input differs from what a contest would give.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Untidy {
    pub has_byte_order_mark: bool,
    pub has_crlf: bool,
    pub lacks_final_newline: bool,
}

pub struct Outcome {
    pub reason: Reason,
    pub usage: Usage,
    /// Those that the solution ran under.
    pub limits: Limits,
    /// Its standard output, or the file that it was to write.
    pub output: Vec<u8>,
    pub stderr: Vec<u8>,
    /// A file that it wrote unasked, where it printed nothing.
    pub stray_file: Option<String>,
    /// Of an interactive problem.
    pub exchange: Option<Exchange>,
    /// Set if it failed on the input as stored, and this is its run on the clean form.
    pub cleaned: Option<Untidy>,
}

impl Outcome {
    /// For a solution that never ran.
    pub fn without_run(reason: Reason, limits: Limits) -> Self {
        Self {
            reason,
            usage: Usage::default(),
            limits,
            output: Vec::new(),
            stderr: Vec::new(),
            stray_file: None,
            exchange: None,
            cleaned: None,
        }
    }

    pub fn verdict(&self) -> Verdict {
        match &self.reason {
            Reason::Passed(_) => Verdict::Accepted,
            Reason::Differs { .. }
            | Reason::NoOutputFile(_)
            | Reason::Rejected(..)
            | Reason::DidNotRefuse(_)
            | Reason::LacksComplaints(_) => Verdict::WrongAnswer,
            Reason::Ended(End::TimeLimit | End::WallGuard) => Verdict::TimeLimit,
            Reason::Ended(End::MemoryLimit) | Reason::OutOfMemory => Verdict::MemoryLimit,
            Reason::Ended(End::OutputLimit) => Verdict::OutputLimit,
            Reason::Ended(End::Exit(_) | End::Signal(_)) => Verdict::RuntimeError,
            Reason::DoesNotCompile(_) => Verdict::CompileError,
            Reason::ToolFailed(..) => Verdict::JudgeError,
        }
    }

    pub fn passed(&self) -> bool {
        self.verdict() == Verdict::Accepted
    }
}
