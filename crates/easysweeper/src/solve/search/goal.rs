//! What the caller wants to know from a search. Asking for less is quicker.

use crate::board::Options;

/// How much a search has to find out.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Goal {
    /// One solution.
    Any,
    /// Whether there is exactly one.
    Count,
    /// Which cells are the same in all of them.
    Cells,
}

impl Goal {
    pub fn asked_by(options: &Options) -> Self {
        if options.any {
            Self::Any
        } else {
            Self::Cells
        }
    }
}
