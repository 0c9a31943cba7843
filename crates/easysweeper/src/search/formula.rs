//! Clues as clauses.
//!
//! A clue is the sum of three strips of three cells, and each strip has one counter, which all the
//! clues that see it share. Two clues side by side share two strips, so their third strips differ
//! by what the clues differ by. That follows from the rest, but the solver is slow to see it.

use std::collections::HashMap;

use batsat::Lit;
use gridcore::{Direction, Pos};

use super::sat::{Sat, Unary};
use crate::board::{Board, Cell};
use crate::clock::{Clock, TimeUp};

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

/// Three cells of a block: its first, second or third row, or column if `upright`.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Strip {
    /// The first cell, plus 1 on both axes, since it may lie just outside the board.
    start: Pos,
    upright: bool,
}

impl Strip {
    fn of(Pos { row, col }: Pos, upright: bool, index: usize) -> Self {
        let start =
            if upright { Pos { row, col: col + index } } else { Pos { row: row + index, col } };
        Self { start, upright }
    }

    fn cells(self) -> impl Iterator<Item = Pos> {
        (0..3).filter_map(move |along| {
            let Pos { row, col } = Self::of(self.start, !self.upright, along).start;
            Some(Pos { row: row.checked_sub(1)?, col: col.checked_sub(1)? })
        })
    }
}

pub(super) struct Formula<'a> {
    pub sat: Sat<'a>,
    /// Each unknown cell of the clues, and the literal that is true where it is a mine.
    pub cells: Vec<(Pos, Lit)>,
    view: View<'a>,
    lits: HashMap<Pos, Lit>,
    /// For each strip, the mines among its unknown cells, and its known mines.
    counters: HashMap<Strip, (Unary, i32)>,
    /// For each clue so far, its value and the literal that is true where it is left out.
    clues: HashMap<Pos, (i32, Option<Lit>)>,
}

impl<'a> Formula<'a> {
    pub fn new(view: View<'a>, clock: &'a Clock) -> Self {
        let (cells, lits, counters, clues) = Default::default();
        Self { sat: Sat::new(clock), cells, view, lits, counters, clues }
    }

    /// Adds `clues`, which come in reading order.
    pub fn require(&mut self, clues: &[Pos]) -> Result<(), TimeUp> {
        clues.iter().try_for_each(|&pos| self.add(pos, None))
    }

    /// The same, but each clue holds only where a literal of its own is true, so that a solution
    /// can be asked for with any of them. Returns each clue with that literal.
    pub fn add_optional(&mut self, clues: &[Pos]) -> Result<Vec<(Pos, Lit)>, TimeUp> {
        let mut optional = Vec::new();
        for &pos in clues {
            let holds = self.sat.new_lit();
            self.add(pos, Some(!holds))?;
            optional.push((pos, holds));
        }
        Ok(optional)
    }

    fn add(&mut self, pos: Pos, left_out: Option<Lit>) -> Result<(), TimeUp> {
        let Some(clue) = self.view.board.clue(pos).map(i32::from) else { return Ok(()) };
        let rows = [0, 1, 2].map(|index| self.counter(Strip::of(pos, false, index)));
        let known: i32 = rows.iter().map(|row| row.1).sum();
        self.sat.require_sum(&rows.map(|row| row.0), clue - known, left_out.as_slice());
        self.clues.insert(pos, (clue, left_out));

        for (direction, upright) in [(Direction::Up, false), (Direction::Left, true)] {
            let Some(other) = self.view.board.size().step(pos, direction) else { continue };
            let Some(&(other_clue, other_left_out)) = self.clues.get(&other) else { continue };
            let (ours, our_mines) = self.counter(Strip::of(pos, upright, 2));
            let (theirs, their_mines) = self.counter(Strip::of(other, upright, 0));
            let difference = (clue - our_mines) - (other_clue - their_mines);
            let unless: Vec<_> = left_out.into_iter().chain(other_left_out).collect();
            let total = difference + theirs.max as i32;
            self.sat.require_sum(&[ours, theirs.complement()], total, &unless);
        }
        self.sat.check_clock()
    }

    fn counter(&mut self, strip: Strip) -> (Unary, i32) {
        *self.counters.entry(strip).or_insert_with(|| {
            let (mut unknown, mut mines) = (Vec::new(), 0);
            for pos in strip.cells().filter(|&pos| self.view.board.size().contains(pos)) {
                match (self.view.known)(pos) {
                    Cell::Mine => mines += 1,
                    Cell::Safe => {}
                    Cell::Unknown => unknown.push(*self.lits.entry(pos).or_insert_with(|| {
                        let lit = self.sat.new_lit();
                        self.cells.push((pos, lit));
                        lit
                    })),
                }
            }
            (self.sat.count(&unknown), mines)
        })
    }
}
