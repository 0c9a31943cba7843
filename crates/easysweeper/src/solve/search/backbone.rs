//! Finds the cells of a region that are the same in every solution, which is called its backbone.
//!
//! Find one solution. Then keep asking for another that differs from it in a cell that has never
//! differed so far. When there is none, the cells that never differed are proved.

use std::collections::BTreeMap;

use batsat::Lit;
use gridcore::Pos;

use super::formula::{Formula, View};
use crate::board::{Cell, Options};
use crate::solve::clock::{Clock, TimeUp};
use crate::solve::window::in_reading_order;

/// How much a search has to find out. Asking for less is quicker.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Goal {
    /// One solution.
    Any,
    /// Whether there is exactly one.
    Count,
    /// Which cells are the same in all of them.
    Cells,
}

impl Goal {
    pub fn asked_by(options: &Options) -> Self {
        if options.any {
            Self::Any
        } else {
            Self::Cells
        }
    }
}

pub(super) enum Outcome {
    /// There is no solution. The contradiction showed near this place.
    None(Pos),
    /// One solution, or the first of them if that was the goal.
    One,
    Several,
    OutOfTime,
}

/// Cells with their values in the first solution, and the literals that say so.
type Candidates = BTreeMap<Pos, (Cell, Lit)>;

/// Searches the region of `clues`. Also returns the cells that are settled.
pub(super) fn search(
    view: View,
    clues: &[Pos],
    goal: Goal,
    clock: &Clock,
) -> (Outcome, Vec<(Pos, Cell)>) {
    let mut formula = Formula::new(view, clock);
    match explore(&mut formula, view, clues, goal, clock) {
        Ok((outcome, fixed)) => {
            (outcome, fixed.into_iter().map(|(pos, (cell, _))| (pos, cell)).collect())
        }
        Err(TimeUp) => {
            let proved = |&(pos, mine): &(Pos, Lit)| Some((pos, formula.sat.proved(mine)?.into()));
            (Outcome::OutOfTime, formula.cells.iter().filter_map(proved).collect())
        }
    }
}

fn explore(
    formula: &mut Formula,
    view: View,
    clues: &[Pos],
    goal: Goal,
    clock: &Clock,
) -> Result<(Outcome, Candidates), TimeUp> {
    // Add the clues a band of rows at a time. The solver then works on few of them at once, and
    // those stay in the processor's cache.
    for band in clues.chunks((clues.len() / 16).max(400)) {
        formula.require(band)?;
        if !formula.sat.solve(&[])? {
            return Ok((Outcome::None(band[band.len() / 2]), Candidates::new()));
        }
    }
    let mut fixed = candidates(formula, &|_, mine| Some(formula.sat.value(mine).into()));
    let first = fixed.clone();
    if goal == Goal::Any || !find_second(formula, &mut fixed)? {
        return Ok((Outcome::One, first));
    }
    if goal == Goal::Count {
        return Ok((Outcome::Several, Candidates::new()));
    }
    for radius in [2, 8, 16, 32].into_iter().filter(|radius| first.len() > 8 * radius * radius) {
        narrow_locally(view, &first, radius, &mut fixed, clock)?;
    }
    while narrow(formula, &mut fixed)? {}
    Ok((Outcome::Several, fixed))
}

fn candidates(formula: &Formula, value: &dyn Fn(Pos, Lit) -> Option<Cell>) -> Candidates {
    let entry = |&(pos, mine): &(Pos, Lit)| {
        let cell = value(pos, mine)?;
        Some((pos, (cell, if cell == Cell::Mine { mine } else { !mine })))
    };
    formula.cells.iter().filter_map(entry).collect()
}

/// As [`narrow`], but asks about a few cells at a time, which keeps the solver's work in one place.
fn find_second(formula: &mut Formula, fixed: &mut Candidates) -> Result<bool, TimeUp> {
    const CELLS_AT_ONCE: usize = 100;
    let all: Vec<_> = fixed.values().map(|&(_, same)| same).collect();
    for part in all.chunks(CELLS_AT_ONCE) {
        if can_differ(formula, part.iter().copied())? {
            fixed.retain(|_, &mut (_, same)| formula.sat.value(same));
            return Ok(true);
        }
        part.iter().for_each(|&same| formula.sat.add_clause([same]));
    }
    Ok(false)
}

/// Looks for a solution that differs in one of the `fixed` cells, and drops those that differ.
fn narrow(formula: &mut Formula, fixed: &mut Candidates) -> Result<bool, TimeUp> {
    let found = can_differ(formula, fixed.values().map(|&(_, same)| same))?;
    if found {
        fixed.retain(|_, &mut (_, same)| formula.sat.value(same));
    }
    Ok(found)
}

/// Whether there is a solution in which one of `lits` is false.
fn can_differ(formula: &mut Formula, lits: impl Iterator<Item = Lit>) -> Result<bool, TimeUp> {
    // The clause holds only while `demand` is assumed. So nothing that the solver learns for good
    // can depend on it.
    let demand = formula.sat.new_lit();
    formula.sat.add_clause(lits.map(|lit| !lit).chain([!demand]));
    let found = formula.sat.solve(&[demand])?;
    formula.sat.add_clause([!demand]);
    Ok(found)
}

/// Drops from `fixed` the cells that can differ from `solution` by a change within one small
/// window. This is a shortcut: a region with many solutions would otherwise have to be solved whole
/// thousands of times.
fn narrow_locally(
    view: View,
    solution: &Candidates,
    radius: usize,
    fixed: &mut Candidates,
    clock: &Clock,
) -> Result<(), TimeUp> {
    let on_lattice =
        |pos: &Pos| Pos { row: pos.row / radius * radius, col: pos.col / radius * radius };
    for centre in in_reading_order(fixed.keys().map(on_lattice)) {
        // Only the region's own cells may change. Freeing a settled one would let in the open
        // cells of other regions, without all of their clues.
        let known = &|pos| match solution.get(&pos) {
            Some(_) if centre.distance(pos) <= radius => Cell::Unknown,
            Some(&(cell, _)) => cell,
            None => (view.known)(pos),
        };
        let view = View { known, ..view };
        let mut formula = Formula::new(view, clock);
        formula.require(&view.live_clues(centre, radius + 1))?;
        let tried = candidates(&formula, &|pos, _| Some(fixed.get(&pos)?.0));
        let mut left = tried.clone();
        while narrow(&mut formula, &mut left)? {}
        for pos in tried.keys().filter(|pos| !left.contains_key(pos)) {
            fixed.remove(pos);
        }
    }
    Ok(())
}
