//! A deduction as a value, which carries its evidence.

use gridcore::Pos;

use crate::board::Cell;

/// Some unknown cells, and why they are what they are.
#[derive(Clone, Debug)]
pub(crate) struct Step {
    pub reason: Reason,
    pub mines: Vec<Pos>,
    pub safe: Vec<Pos>,
}

#[derive(Clone, Debug)]
pub(crate) enum Reason {
    HasAllItsMines(Pos),
    NeedsAllItsCells(Pos),
    Pair(Overlap),
    /// The other value would break one of these clues, however their cells are filled.
    Search(Vec<Pos>),
}

impl Step {
    pub fn settled(&self) -> impl Iterator<Item = (Pos, Cell)> + '_ {
        let mines = self.mines.iter().map(|&pos| (pos, Cell::Mine));
        mines.chain(self.safe.iter().map(|&pos| (pos, Cell::Safe)))
    }

    pub fn clues(&self) -> &[Pos] {
        match &self.reason {
            Reason::HasAllItsMines(clue) | Reason::NeedsAllItsCells(clue) => {
                std::slice::from_ref(clue)
            }
            Reason::Pair(overlap) => &overlap.clues,
            Reason::Search(clues) => clues,
        }
    }
}

/// The clue at this place cannot hold, given the cells that are known.
#[derive(Debug)]
pub(crate) struct Conflict(pub Pos);

/// The evidence for a step on a pair.
#[derive(Clone, Debug)]
pub(crate) struct Overlap {
    pub clues: [Pos; 2],
    /// The mines that each clue lacks.
    pub needs: [i8; 2],
    /// The unknown cells of each clue that the other does not see.
    pub apart: [i8; 2],
    /// The unknown cells that both see.
    pub shared: i8,
    /// The mines that those hold. A pair settles something only where this is exact.
    pub mines: i8,
}
