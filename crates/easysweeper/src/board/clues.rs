//! The [`Board`], which holds a puzzle's clues, and the [`Cell`], which says what is known of a
//! place.

use std::fmt;
use std::ops::RangeInclusive;

use gridcore::{Grid, Pos, Size};

/// The most rows or columns a board may have.
pub(crate) const MAX_SIDE: usize = 4096;
/// The sides that the statement allows.
pub(crate) const CONTEST_SIDES: RangeInclusive<usize> = 5..=20;
pub(crate) const NO_CLUE: u8 = b'-';

/// A puzzle: a rectangle of cells, some of which hold a clue. It prints as in a contest file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Board(
    /// Each cell is an ASCII digit or [`NO_CLUE`]. So a contest file needs no converting, and the
    /// low four bits of a byte are its clue, or 13 if it has none.
    pub(crate) Grid<u8>,
);

impl Board {
    /// How many rows and columns the board has.
    pub fn size(&self) -> Size {
        self.0.size()
    }

    /// The clue at `pos`, from 0 to 9. Panics if `pos` is outside the board.
    pub fn clue(&self, pos: Pos) -> Option<u8> {
        self.0[pos].checked_sub(b'0')
    }

    /// The places of the clues that see the cell at `pos`.
    pub(crate) fn clues_around(&self, pos: Pos) -> impl Iterator<Item = Pos> + '_ {
        self.size().block(pos).filter(|&at| self.clue(at).is_some())
    }

    pub(crate) fn set_clue(&mut self, pos: Pos, clue: u8) {
        self.0[pos] = b'0' + clue;
    }

    /// Whether some clue has too many mines in `cells`, or too little room left for its mines.
    pub(crate) fn is_broken_by(&self, cells: &Grid<Cell>) -> bool {
        self.size().positions().any(|pos| self.is_broken_at(pos, |at| cells[at]))
    }

    /// Whether the clue at `pos` is broken in that way. `cell` tells what is known of each place.
    pub(crate) fn is_broken_at(&self, pos: Pos, cell: impl Fn(Pos) -> Cell) -> bool {
        let Some(clue) = self.clue(pos) else { return false };
        let (mut mines, mut room) = (0, 0);
        for cell in self.size().block(pos).map(cell) {
            mines += u8::from(cell == Cell::Mine);
            room += u8::from(cell != Cell::Safe);
        }
        clue < mines || clue > room
    }
}

/// A place as messages name it, counted from 1.
pub(crate) fn place_in_words(pos: Pos) -> String {
    format!("row {}, column {}", pos.row + 1, pos.col + 1)
}

impl fmt::Display for Board {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.rows().try_for_each(|row| writeln!(f, "{}", String::from_utf8_lossy(row)))
    }
}

/// What is known of a cell. The value is how an answer spells it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u8)]
pub(crate) enum Cell {
    Mine = b'M',
    Safe = b'.',
    Unknown = b'?',
}

impl From<bool> for Cell {
    fn from(is_mine: bool) -> Self {
        if is_mine {
            Self::Mine
        } else {
            Self::Safe
        }
    }
}
