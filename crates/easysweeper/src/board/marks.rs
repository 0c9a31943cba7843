//! A person's partly filled grids, and what can be wrong with them.

use std::fmt;

use gridcore::{Grid, Pos, Size};

use super::clues::{place_in_words, Cell};

/// Partly filled grids, for the first boards of an input in turn.
#[derive(Clone, Debug, Default)]
pub struct Marks(pub(crate) Vec<Grid<Cell>>);

/// Why a board cannot be explained from its marks. It prints as the rest of "board 1 ...".
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct BadMarks(pub(crate) Mistake);

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Mistake {
    /// No solution has any of these marks.
    Wrong(Vec<(Pos, Cell)>),
    /// Each of these marks fits some solution, but none fits them all.
    Clashing(Vec<(Pos, Cell)>),
    Misfit {
        board: Size,
        grid: Size,
    },
    NoBoard,
}

impl Mistake {
    /// The marks to blame.
    pub fn marks(&self) -> &[(Pos, Cell)] {
        match self {
            Self::Wrong(marks) | Self::Clashing(marks) => marks,
            Self::Misfit { .. } | Self::NoBoard => &[],
        }
    }
}

impl fmt::Display for BadMarks {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.0 {
            Mistake::Wrong(marks) if marks.len() == 1 => f.write_str("has a wrong mark")?,
            Mistake::Wrong(marks) => write!(f, "has {} wrong marks", marks.len())?,
            Mistake::Clashing(_) => {
                f.write_str("has several solutions, but none with all of these marks")?
            }
            Mistake::Misfit { board, grid } => write!(
                f,
                "is {}x{}, but its grid of marks is {}x{}",
                board.rows, board.cols, grid.rows, grid.cols
            )?,
            Mistake::NoBoard => f.write_str("has a grid of marks, but is not in the input")?,
        }
        self.0.marks().iter().try_for_each(|&(pos, cell)| {
            write!(f, "\n  the '{}' at {}", char::from(cell as u8), place_in_words(pos))
        })
    }
}
