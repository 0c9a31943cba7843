//! A [`Step`] is one deduction: the cells that it settles, and the reason.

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
    /// The least that the shared cells must hold is also the most that they can.
    Pair(Pair),
    Chain(Box<Chain>),
    /// The other value would break one of these clues, however their cells are filled.
    Search(Vec<Pos>),
}

/// Two clues whose blocks overlap.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Pair {
    /// The clue that sets the fewest mines which the shared cells must hold.
    pub needy: Pos,
    /// The clue that sets the most mines which they can hold.
    pub limiting: Pos,
}

/// Suppose a cell had the other value. Then the rules would take these steps, and break a clue.
#[derive(Clone, Debug)]
pub(crate) struct Chain {
    pub supposed: (Pos, Cell),
    pub links: Vec<Step>,
    pub fault: Fault,
}

/// How the known cells break the clues.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Fault {
    TooManyMines(Pos),
    TooLittleRoom(Pos),
    /// The least that the shared cells must hold is more than they can.
    Pair(Pair),
}

/// The clue at this place cannot hold, given the cells that are known.
#[derive(Debug)]
pub(crate) struct Conflict(pub Pos);

impl Step {
    /// The step that makes `pos` a `cell`.
    pub fn of_one_cell(reason: Reason, pos: Pos, cell: Cell) -> Self {
        let (mines, safe) = [pos].into_iter().partition(|_| cell == Cell::Mine);
        Self { reason, mines, safe }
    }

    pub fn settled(&self) -> impl Iterator<Item = (Pos, Cell)> + '_ {
        let mines = self.mines.iter().map(|&pos| (pos, Cell::Mine));
        mines.chain(self.safe.iter().map(|&pos| (pos, Cell::Safe)))
    }

    /// The clues that it rests on, in the order of their use.
    pub fn clues(&self) -> Vec<Pos> {
        match &self.reason {
            Reason::HasAllItsMines(clue) | Reason::NeedsAllItsCells(clue) => vec![*clue],
            Reason::Pair(pair) => vec![pair.needy, pair.limiting],
            Reason::Chain(chain) => {
                chain.links.iter().flat_map(Self::clues).chain(chain.fault.clues()).collect()
            }
            Reason::Search(clues) => clues.clone(),
        }
    }
}

impl Fault {
    pub fn clues(self) -> Vec<Pos> {
        match self {
            Self::TooManyMines(clue) | Self::TooLittleRoom(clue) => vec![clue],
            Self::Pair(pair) => vec![pair.needy, pair.limiting],
        }
    }
}
