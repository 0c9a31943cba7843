//! The reasons for which a hand-in gets no mark.
//!
//! A mark below full is firm only if nothing that was left untried could raise it. Each part of the
//! engine says here what it had to leave untried. Files go by the names that reports show.

use std::path::PathBuf;

use crate::engine::run::{End, Limits};

#[derive(Clone, Debug)]
pub enum Doubt {
    /// The hand-in holds no source file at all.
    NoSource,
    /// This source file is in a language that is not in the table.
    UnknownLanguage(PathBuf),
    /// The language is in the table, but this machine cannot run it. Holds the reason.
    NoCompiler(String),
    /// Cargo stopped before it came to the code, most often for lack of a crate. Holds its message.
    CargoRefused(String),
    /// This archive or folder cannot be opened, for this reason.
    Unopened(PathBuf, String),
    /// This file or folder is or holds a source, and its name starts with a dot.
    Hidden(PathBuf),
    /// This file is a link to something outside the hand-in.
    LeadsOutside(PathBuf),
    /// The folder holds more than a program can be given.
    TooLarge,
    /// The `file` at this path needs these `neighbours`, which may be somebody else's.
    NeedsNeighbours { file: PathBuf, neighbours: Vec<PathBuf> },
    /// A file that passes no case is needed by this neighbour, and so may be only a helper.
    NeededBy(PathBuf),
    /// A file does not link alone, and has too many neighbours to try. Holds the linker's message.
    Unlinked(Vec<u8>),
    /// These sources define the same thing, so that only one of them can be part of the program.
    Clash(Vec<PathBuf>),
    /// Each of these programs passes a case, and would get the score beside it.
    SeveralPrograms(Vec<(PathBuf, Option<f64>)>),
    /// In a contest, this file is not named after the problem, and yet it does better on it. Also
    /// holds the score that it would get.
    Misnamed(PathBuf, Option<f64>),
    /// The output on this case differs only in white space, and nobody said whether that counts.
    Spacing(PathBuf),
    /// One of the problem's cases cannot be judged, so no hand-in has met them all.
    MissingCases,
    /// The case with this index has the verdict JE, and its result says why.
    Unjudged(usize),
    /// A checker or an interactor failed on this other program, which may thus be the solution.
    ToolFailedOn(PathBuf),
    /// The package's grader ended in this way under these limits. Also holds whether it
    /// was denied an access, and its standard error.
    GraderFailed(End, Limits, bool, Vec<u8>),
    /// The machine or one of the problem's tools failed. Holds the reason.
    Trouble(String),
}

impl Doubt {
    pub fn trouble(error: &anyhow::Error) -> Self {
        Self::Trouble(format!("{error:#}"))
    }
}
