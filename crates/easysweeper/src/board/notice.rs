//! The notes and complaints that the library hands to its caller. Only the binary prints them.

use std::time::Duration;

use gridcore::Diagnostic;

use super::marks::BadMarks;
use super::outcome::Doubt;
use super::repairs::Repairs;

/// Something that the user should hear of, beside the output. Boards count from 1.
#[derive(Debug)]
#[non_exhaustive]
pub enum Notice {
    /// A title line was skipped.
    Title(Diagnostic),
    /// What a hunt for a typo in this board found. [`Unsolved`](Self::Unsolved) follows.
    Repairs(usize, Repairs),
    /// The input left a board's size open, and this says how it was read.
    Size(Diagnostic),
    /// This board was not solved, for this reason.
    Unsolved(usize, Doubt),
    /// This board was not explained, because of its marks.
    BadMarks(usize, BadMarks),
    /// This board has been searched for this long. It comes a few times a second.
    Searching(usize, Duration),
    /// The search that was last reported has stopped.
    SearchStopped,
}
