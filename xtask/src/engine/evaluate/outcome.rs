//! What comes of a solution on a case: a verdict, and its reason as a value.

use crate::engine::problem::settings::Rules;
use crate::engine::problem::Award;
use crate::engine::program::Diagnosis;
use crate::engine::run::{End, Exchange, Limits, Usage};
use crate::engine::verdict::Verdict;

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

/// Why a solution got its verdict on a case.
pub enum Reason {
    /// The case passed. Holds the score, if a checker gave one.
    Passed(Option<Award>),
    /// The output is not the `answer`. Once `rules` have prepared both, they first differ at the
    /// offsets `at`.
    Differs { answer: Vec<u8>, rules: Rules, at: [usize; 2] },
    /// The solution was to write a file of this name, and did not.
    NoOutputFile(String),
    /// A checker or an interactor found the solution wrong. Holds the tool's message.
    Rejected(Role, Vec<u8>),
    /// A checker or an interactor gave this share of the case, below 1. Holds its message too.
    PartlyRight(Role, f64, Vec<u8>),
    /// The solution was to refuse its input with status 1, and exited with this status.
    DidNotRefuse(i32),
    /// These lines of the `.err` file are not on standard error.
    LacksComplaints(Vec<String>),
    /// The solution said on standard error that its heap was full.
    OutOfMemory,
    /// The solution passed a limit, or crashed.
    Ended(End),
    /// The solution does not compile. Holds the compiler's message.
    DoesNotCompile(Vec<u8>),
    /// A checker or an interactor failed. Holds what the tool or its compiler said.
    ToolFailed(Role, ToolFailure, Vec<u8>),
}

/// How a checker or an interactor failed.
pub enum ToolFailure {
    DoesNotBuild,
    CannotStart,
    /// It crashed, passed one of these limits, or exited with a status that means nothing.
    Ended(End, Limits),
    /// It threw an exception, after which its exit status would read as a verdict.
    Threw,
    /// It wrote the file of this name, and no score is in it.
    BadScore(&'static str),
    /// It gave partial points that cannot be counted. Holds the reason, such as "gave 5 points".
    BadPoints(String),
    /// It asked for another pass after this many, which is the most that the problem allows.
    TooManyPasses(u32),
    /// It rejected the solution, and yet asked for another pass.
    RejectedAndWentOn,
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
    /// The limits that the solution ran under.
    pub limits: Limits,
    /// The solution's standard output, or the file that it was to write.
    pub output: Vec<u8>,
    pub stderr: Vec<u8>,
    /// Whether the solution was confined, and said that the system refused it something.
    pub was_denied: bool,
    /// What went wrong and at which line of the source, if standard error tells that.
    pub diagnosis: Option<Diagnosis>,
    /// The name of a file that the solution wrote unasked, if it printed nothing.
    pub stray_file: Option<String>,
    /// In an interactive problem, the end of what the two programs said to each other.
    pub exchange: Option<Exchange>,
    /// In a multi-pass problem, the pass that gave the verdict. The first is 1.
    pub pass: Option<u32>,
    /// This is set if the solution failed on the input as stored, and this outcome is that of its
    /// run on the clean form.
    pub cleaned: Option<Untidy>,
    /// The share that the output earns although the run failed. Only DMOJ's `linecount` gives one.
    pub salvaged: Option<f64>,
}

impl Outcome {
    /// The outcome of a solution that never ran.
    pub fn without_run(reason: Reason, limits: Limits) -> Self {
        Self {
            reason,
            usage: Usage::default(),
            limits,
            output: Vec::new(),
            stderr: Vec::new(),
            was_denied: false,
            diagnosis: None,
            stray_file: None,
            exchange: None,
            pass: None,
            cleaned: None,
            salvaged: None,
        }
    }

    pub fn verdict(&self) -> Verdict {
        match &self.reason {
            Reason::Passed(_) => Verdict::Accepted,
            Reason::PartlyRight(..) => Verdict::PartlyRight,
            Reason::Differs { .. }
            | Reason::NoOutputFile(_)
            | Reason::Rejected(..)
            | Reason::DidNotRefuse(_)
            | Reason::LacksComplaints(_) => Verdict::WrongAnswer,
            Reason::Ended(End::TimeLimit | End::WallGuard) => Verdict::TimeLimit,
            Reason::Ended(End::MemoryLimit) | Reason::OutOfMemory => Verdict::MemoryLimit,
            Reason::Ended(End::OutputLimit) => Verdict::OutputLimit,
            Reason::Ended(End::Exit(_) | End::Signal(_) | End::ProcessLimit) => {
                Verdict::RuntimeError
            }
            Reason::DoesNotCompile(_) => Verdict::CompileError,
            Reason::ToolFailed(..) => Verdict::JudgeError,
        }
    }

    /// What the case earns, where that is neither all of its points nor nothing.
    pub fn award(&self) -> Option<Award> {
        match self.reason {
            Reason::Passed(award) => award,
            Reason::PartlyRight(_, share, _) => Some(Award::Partial(share)),
            _ => self.salvaged.map(Award::Partial),
        }
    }

    pub fn passed(&self) -> bool {
        self.verdict() == Verdict::Accepted
    }
}
