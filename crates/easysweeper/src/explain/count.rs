//! Counts the mines and cells that an explanation quotes in its sentences.

use gridcore::Pos;

use crate::board::{Board, Cell};
use crate::solve::deduce::{Fault, Pair};

/// A board, and what is known or supposed of its cells.
#[derive(Clone, Copy)]
pub(super) struct Count<'a> {
    pub board: &'a Board,
    pub cell: &'a dyn Fn(Pos) -> Cell,
}

impl Count<'_> {
    pub fn value(self, clue: Pos) -> usize {
        self.board.clue(clue).map_or(0, usize::from)
    }

    /// The cells of `kind` in the block of `clue`.
    pub fn cells(self, clue: Pos, kind: Cell) -> Vec<Pos> {
        self.board.size().block(clue).filter(|&pos| (self.cell)(pos) == kind).collect()
    }

    pub fn mines(self, clue: Pos) -> usize {
        self.cells(clue, Cell::Mine).len()
    }

    /// The most mines that the block of `clue` could come to hold.
    pub fn room(self, clue: Pos) -> usize {
        self.mines(clue) + self.cells(clue, Cell::Unknown).len()
    }

    /// The cells of `kind` that `clue` sees and `other` does not.
    pub fn apart(self, clue: Pos, other: Pos, kind: Cell) -> usize {
        self.cells(clue, kind).iter().filter(|pos| pos.distance(other) > 1).count()
    }

    /// The unknown cells that both clues see.
    pub fn shared(self, pair: Pair) -> Vec<Pos> {
        let mut cells = self.cells(pair.needy, Cell::Unknown);
        cells.retain(|pos| pos.distance(pair.limiting) <= 1);
        cells
    }

    /// The fewest mines that the needy clue must have where the two blocks overlap.
    pub fn at_least(self, Pair { needy, limiting }: Pair) -> usize {
        let apart = |kind| self.apart(needy, limiting, kind);
        self.value(needy).saturating_sub(apart(Cell::Mine) + apart(Cell::Unknown))
    }

    /// The most that the limiting clue allows there.
    pub fn at_most(self, Pair { needy, limiting }: Pair) -> usize {
        self.value(limiting).saturating_sub(self.apart(limiting, needy, Cell::Mine))
    }

    /// Why `clue` cannot hold, alone or with one other clue.
    pub fn fault(self, clue: Pos) -> Option<Fault> {
        if self.mines(clue) > self.value(clue) {
            return Some(Fault::TooManyMines(clue));
        } else if self.room(clue) < self.value(clue) {
            return Some(Fault::TooLittleRoom(clue));
        }
        let near = self.board.size().around(clue, 2).positions();
        near.filter(|&other| other != clue && self.board.clue(other).is_some())
            .flat_map(|other| [(clue, other), (other, clue)])
            .map(|(needy, limiting)| Pair { needy, limiting })
            .find(|&pair| self.at_least(pair) > self.at_most(pair))
            .map(Fault::Pair)
    }
}
