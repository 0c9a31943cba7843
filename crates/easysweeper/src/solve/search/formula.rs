//! Turns clues into sums for the SAT solver.
//!
//! Each clue says how many of its unknown cells are mines. Two clues that overlap say one thing
//! more: if a 5 overlaps a 3, the 5's own cells hold two more mines than the 3's own cells. That
//! follows from the two sums, but a solver that is told so meets only a twentieth of the conflicts.

use std::collections::HashMap;

use batsat::Lit;
use gridcore::Pos;

use super::sat::Sat;
use crate::board::{Board, Cell};
use crate::solve::clock::{Clock, TimeUp};

/// A board, and what is taken as known of its cells.
#[derive(Clone, Copy)]
pub(super) struct View<'a> {
    pub board: &'a Board,
    pub known: &'a dyn Fn(Pos) -> Cell,
}

impl View<'_> {
    /// The clues within `radius` of `centre` that see an unknown cell, in reading order.
    pub fn live_clues(self, centre: Pos, radius: usize) -> Vec<Pos> {
        let size = self.board.size();
        let sees_unknown = |pos| size.block(pos).any(|at| (self.known)(at) == Cell::Unknown);
        let window = size.around(centre, radius).positions();
        window.filter(|&pos| self.board.clue(pos).is_some() && sees_unknown(pos)).collect()
    }
}

/// Clues whose blocks share fewer cells than this tell too little about each other.
const MIN_OVERLAP: usize = 4;

/// A clue's unknown cells, and how many mines they must hold.
struct Clue {
    cells: Vec<Lit>,
    mines: i32,
    /// For an optional clue, the literal that is true where it holds.
    holds: Option<Lit>,
}

pub(super) struct Formula<'a> {
    pub sat: Sat<'a>,
    /// Each unknown cell of the clues, and the literal that is true where it is a mine.
    pub cells: Vec<(Pos, Lit)>,
    view: View<'a>,
    lits: HashMap<Pos, Lit>,
    clues: HashMap<Pos, Clue>,
}

impl<'a> Formula<'a> {
    pub fn new(view: View<'a>, clock: &'a Clock) -> Self {
        let (cells, lits, clues) = Default::default();
        Self { sat: Sat::new(clock), cells, view, lits, clues }
    }

    /// Adds `clues`, which come in reading order.
    pub fn require(&mut self, clues: &[Pos]) -> Result<(), TimeUp> {
        clues.iter().try_for_each(|&pos| self.add(pos, None))
    }

    /// As [`require`](Self::require), but each clue gets a literal that switches it on. So the
    /// solver can be asked about any subset of the clues. Returns each clue with its literal.
    pub fn add_optional(&mut self, clues: &[Pos]) -> Result<Vec<(Pos, Lit)>, TimeUp> {
        let mut optional = Vec::new();
        for &pos in clues {
            let holds = self.sat.new_lit();
            self.add(pos, Some(holds))?;
            optional.push((pos, holds));
        }
        Ok(optional)
    }

    fn add(&mut self, pos: Pos, holds: Option<Lit>) -> Result<(), TimeUp> {
        let Some(value) = self.view.board.clue(pos) else { return Ok(()) };
        let size = self.view.board.size();
        let mut clue = Clue { cells: Vec::new(), mines: value.into(), holds };
        for at in size.block(pos) {
            match (self.view.known)(at) {
                Cell::Mine => clue.mines -= 1,
                Cell::Safe => {}
                Cell::Unknown => clue.cells.push(self.lit(at)),
            }
        }
        self.sat.require_sum(clue.cells.clone(), clue.mines, Vec::from_iter(holds));

        let overlap = |at: Pos| (3 - at.row.abs_diff(pos.row)) * (3 - at.col.abs_diff(pos.col));
        for at in
            size.around(pos, 2).positions().filter(|&at| at < pos && overlap(at) >= MIN_OVERLAP)
        {
            if let Some(other) = self.clues.get(&at) {
                require_difference(&mut self.sat, &clue, other);
            }
        }
        self.clues.insert(pos, clue);
        self.sat.check_clock()
    }

    fn lit(&mut self, pos: Pos) -> Lit {
        *self.lits.entry(pos).or_insert_with(|| {
            let lit = self.sat.new_lit();
            self.cells.push((pos, lit));
            lit
        })
    }
}

/// The mines that only `ours` sees and the safe cells that only `theirs` sees have a known sum.
fn require_difference(sat: &mut Sat, ours: &Clue, theirs: &Clue) {
    let mut terms: Vec<_> =
        ours.cells.iter().copied().filter(|it| !theirs.cells.contains(it)).collect();
    let only_ours = terms.len();
    if only_ours < ours.cells.len() {
        terms.extend(theirs.cells.iter().filter(|it| !ours.cells.contains(it)).map(|&mine| !mine));
        let total = ours.mines - theirs.mines + (terms.len() - only_ours) as i32;
        sat.require_sum(terms, total, ours.holds.into_iter().chain(theirs.holds).collect());
    }
}
