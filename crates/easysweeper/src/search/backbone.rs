//! Which cells of a region are the same in every solution.
//!
//! Find one solution, then keep asking for another that differs from it in a cell that has never
//! differed. When there is none, those cells are proved.

use std::collections::{BTreeMap, BTreeSet};

use batsat::Lit;
use gridcore::Pos;

use super::formula::{Formula, View};
use super::goal::Goal;
use crate::board::Cell;
use crate::clock::{Clock, TimeUp};

pub(super) enum Outcome {
    /// No solution, which showed near this place.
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
    // Band by band, the solver works on few clauses at a time, and those stay in the cache.
    for band in clues.chunks((clues.len() / 16).max(400)) {
        formula.require(band)?;
        if !formula.sat.solve(&[])? {
            return Ok((Outcome::None(band[band.len() / 2]), Candidates::new()));
        }
    }
    let mut fixed = candidates(formula, |_, mine| Some(formula.sat.value(mine).into()));
    let first = fixed.clone();
    if goal == Goal::Any || !narrow(formula, &mut fixed)? {
        return Ok((Outcome::One, first));
    }
    if goal == Goal::Count {
        return Ok((Outcome::Several, Candidates::new()));
    }
    let known = &|pos| first.get(&pos).map_or_else(|| (view.known)(pos), |entry| entry.0);
    for radius in [2, 8, 16, 32].into_iter().filter(|radius| first.len() > 8 * radius * radius) {
        narrow_locally(View { known, ..view }, radius, &mut fixed, clock)?;
    }
    while narrow(formula, &mut fixed)? {}
    Ok((Outcome::Several, fixed))
}

fn candidates(formula: &Formula, value: impl Fn(Pos, Lit) -> Option<Cell>) -> Candidates {
    let entry = |&(pos, mine): &(Pos, Lit)| {
        let cell = value(pos, mine)?;
        Some((pos, (cell, if cell == Cell::Mine { mine } else { !mine })))
    };
    formula.cells.iter().filter_map(entry).collect()
}

/// Looks for a solution that differs in one of the `fixed` cells, and drops those that differ.
fn narrow(formula: &mut Formula, fixed: &mut Candidates) -> Result<bool, TimeUp> {
    // The demand hangs on an assumption, so that it cannot taint what the solver proves.
    let demand = formula.sat.new_lit();
    formula.sat.add_clause(fixed.values().map(|&(_, same)| !same).chain([!demand]));
    let found = formula.sat.solve(&[demand])?;
    if found {
        fixed.retain(|_, &mut (_, same)| formula.sat.value(same));
    }
    formula.sat.add_clause([!demand]);
    Ok(found)
}

/// Drops the cells that can differ from `solution` by a change within one window. Each whole
/// solution costs as much as the region is large, and a loose region would need thousands.
fn narrow_locally(
    solution: View,
    radius: usize,
    fixed: &mut Candidates,
    clock: &Clock,
) -> Result<(), TimeUp> {
    let on_lattice =
        |pos: &Pos| Pos { row: pos.row / radius * radius, col: pos.col / radius * radius };
    for centre in fixed.keys().map(on_lattice).collect::<BTreeSet<_>>() {
        let known = &|pos| {
            if centre.distance(pos) <= radius {
                Cell::Unknown
            } else {
                (solution.known)(pos)
            }
        };
        let view = View { known, ..solution };
        let mut formula = Formula::new(view, clock);
        formula.require(&view.live_clues(centre, radius + 1))?;
        let tried = candidates(&formula, |pos, _| Some(fixed.get(&pos)?.0));
        let mut left = tried.clone();
        while narrow(&mut formula, &mut left)? {}
        for pos in tried.keys().filter(|pos| !left.contains_key(pos)) {
            fixed.remove(pos);
        }
    }
    Ok(())
}
