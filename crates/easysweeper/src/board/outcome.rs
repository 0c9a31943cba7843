//! What solving says about a board: how hard it is, or why it has no proved, single solution.

use std::fmt;

use gridcore::Pos;

use super::clues::place_in_words;

/// The reasoning that a board with one solution needs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Level {
    /// The two basic rules finish it.
    Easy,
    /// It also needs pairs of clues.
    Medium,
    /// It needs search.
    Hard,
}

impl fmt::Display for Level {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Easy => "easy",
            Self::Medium => "medium",
            Self::Hard => "hard",
        })
    }
}

/// Why a board has no proved, single solution. It prints as the rest of "board 1 ...".
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Doubt {
    /// The clues cannot all hold.
    #[non_exhaustive]
    Unsolvable {
        /// The places and values of a few clues that contradict each other. The list is empty if no
        /// small set was found.
        clues: Vec<(Pos, u8)>,
        /// Where the contradiction showed.
        near: Option<Pos>,
    },
    /// There are several solutions.
    Ambiguous,
    /// The search ran out of time.
    GaveUp,
    /// The search would need too much memory.
    TooLarge,
}

/// The most unknown cells that are searched together. That keeps the memory below 1 GiB.
pub(crate) const MAX_REGION: usize = 250_000;

impl fmt::Display for Doubt {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Unsolvable { clues, near } => {
                f.write_str("has no solution")?;
                match (clues.len(), near) {
                    (0, None) => {}
                    (0, Some(pos)) => write!(
                        f,
                        ": the clues contradict each other near {}",
                        place_in_words(*pos)
                    )?,
                    (1, _) => f.write_str(": this clue cannot hold")?,
                    (count, _) => write!(f, ": these {count} clues cannot all hold")?,
                }
                clues.iter().try_for_each(|(pos, clue)| {
                    write!(f, "\n  the {clue} at {}", place_in_words(*pos))
                })
            }
            Self::Ambiguous => {
                f.write_str("has several solutions; '?' marks the cells that differ")
            }
            Self::GaveUp => f.write_str("ran out of time, so the search gave up (see --timeout)"),
            Self::TooLarge => write!(
                f,
                "is too large to search: the limit is {MAX_REGION} connected open cells (1 GiB)"
            ),
        }
    }
}
