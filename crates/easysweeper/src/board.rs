use gridcore::{Grid, Pos, Size};

/// The most rows or columns a board may have.
pub(crate) const MAX_SIDE: usize = 4096;
pub(crate) const NO_CLUE: u8 = b'-';

/// The clues, spelled as in the contest: an ASCII digit or [`NO_CLUE`]. So clean input needs no
/// converting, and the low four bits of a byte are the clue, or above 9 for none.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Board(pub Grid<u8>);

impl Board {
    pub fn size(&self) -> Size {
        self.0.size()
    }

    pub fn clue(&self, pos: Pos) -> Option<u8> {
        self.0[pos].checked_sub(b'0')
    }

    /// Whether some clue has too many mines in `cells`, or too little room left for its mines.
    pub fn is_broken_by(&self, cells: &Grid<Cell>) -> bool {
        self.size().positions().any(|pos| {
            let count = |kind| self.size().block(pos).filter(|&at| cells[at] == kind).count() as u8;
            self.clue(pos).is_some_and(|clue| {
                let mines = count(Cell::Mine);
                clue < mines || clue > mines + count(Cell::Open)
            })
        })
    }
}

/// What is known of a cell. The value is how an answer spells it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u8)]
pub(crate) enum Cell {
    Mine = b'M',
    Safe = b'.',
    Open = b'?',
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
