//! The small changes to a board that would undo one typo, and the "did you mean" lines that they
//! print as.

use std::fmt;

use gridcore::{Direction, Pos};

use super::clues::{place_in_words, Board, NO_CLUE};

/// A change to a board. It prints as the question to the user.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Edit {
    /// The clue was mistyped.
    Change { at: Pos, typed: u8, meant: u8 },
    /// The clue was typed one cell off.
    Move { clue: u8, from: Pos, to: Pos },
    /// Two neighbours were typed in each other's place. They are in reading order.
    Swap([(Pos, u8); 2]),
}

impl Edit {
    /// Every edit of the clue at `at`. The list is empty if that cell has no clue.
    pub fn all_at(board: &Board, at: Pos) -> Vec<Self> {
        let Some(typed) = board.clue(at) else { return Vec::new() };
        let size = board.size();
        let other_values = (0..=size.block(at).count() as u8).filter(|&meant| meant != typed);
        let mut edits: Vec<_> =
            other_values.map(|meant| Self::Change { at, typed, meant }).collect();
        for direction in Direction::ALL {
            let Some(next) = size.step(at, direction) else { continue };
            match board.clue(next) {
                None => edits.push(Self::Move { clue: typed, from: at, to: next }),
                Some(other) if other == typed => {}
                Some(other) if at < next => edits.push(Self::Swap([(at, typed), (next, other)])),
                Some(other) => edits.push(Self::Swap([(next, other), (at, typed)])),
            }
        }
        edits
    }

    /// How large the change is. Moving or swapping touches two cells, so it counts as much as
    /// changing a clue by two.
    pub fn size(self) -> u8 {
        match self {
            Self::Change { typed, meant, .. } => typed.abs_diff(meant),
            Self::Move { .. } | Self::Swap(_) => 2,
        }
    }

    /// The place of a clue that this edit changes.
    pub fn place(self) -> Pos {
        match self {
            Self::Change { at, .. } | Self::Move { from: at, .. } | Self::Swap([(at, _), _]) => at,
        }
    }

    pub fn apply(self, board: &mut Board) {
        match self {
            Self::Change { at, meant, .. } => board.set_clue(at, meant),
            Self::Move { clue, from, to } => {
                board.0[from] = NO_CLUE;
                board.set_clue(to, clue);
            }
            Self::Swap([(first, first_clue), (second, second_clue)]) => {
                board.set_clue(first, second_clue);
                board.set_clue(second, first_clue);
            }
        }
    }

    /// The edit that takes this one back.
    pub fn reversed(self) -> Self {
        match self {
            Self::Change { at, typed, meant } => Self::Change { at, typed: meant, meant: typed },
            Self::Move { clue, from, to } => Self::Move { clue, from: to, to: from },
            Self::Swap([(first, a), (second, b)]) => Self::Swap([(first, b), (second, a)]),
        }
    }
}

impl fmt::Display for Edit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let name = |(pos, clue)| format!("the {clue} at {}", place_in_words(pos));
        match *self {
            Self::Change { at, typed, meant } => {
                write!(f, "did you mean {meant} for {}?", name((at, typed)))
            }
            Self::Move { clue, from, to } => {
                write!(f, "did you mean {} to be at {}?", name((from, clue)), place_in_words(to))
            }
            Self::Swap([first, second]) => {
                write!(f, "did you mean to swap {} and {}?", name(first), name(second))
            }
        }
    }
}

pub(crate) const MAX_SHOWN: usize = 5;

/// What a hunt for a typo found. It prints as a question a line, such as `did you mean 6 for the 5
/// at row 4, column 7?`. Each of those changes is proved to leave exactly one solution.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Repairs {
    /// The edits that leave exactly one solution, with the smallest first.
    pub(crate) found: Vec<Edit>,
    pub(crate) is_cut_short: bool,
}

impl fmt::Display for Repairs {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut lines: Vec<_> = self.found.iter().take(MAX_SHOWN).map(Edit::to_string).collect();
        match self.found.len() - lines.len() {
            0 => {}
            1 => lines.push("1 more change would also leave one solution".into()),
            more => lines.push(format!("{more} more changes would also leave one solution")),
        }
        if self.is_cut_short {
            lines.push("the hunt for a typo was cut short, and may have missed it".into());
        }
        f.write_str(&lines.join("\n"))
    }
}
