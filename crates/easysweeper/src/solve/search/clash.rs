//! Finds a few clues that contradict each other, or that rule out one value for a cell.
//!
//! Clues that act together lie close together, so small windows are searched first.

use batsat::Lit;
use gridcore::{Grid, Pos};

use super::formula::{Formula, View};
use super::sat::Sat;
use crate::board::{Board, Cell, MAX_REGION, MAX_SIDE};
use crate::solve::clock::{Clock, TimeUp};
use crate::solve::deduce::{Reason, Step};

/// A longer list of clues would help nobody.
const MAX_CLUES: usize = 2000;

/// A few clues that cannot all hold, though they could if any one were left out. The board must
/// have no solution, and `near` is where that showed. Returns `None` if time or memory ran out, or
/// if only a huge set was found.
pub(crate) fn clash(board: &Board, near: Pos, clock: &Clock) -> Option<Vec<Pos>> {
    let view = View { board, known: &|_| Cell::Unknown };
    let clash_in_window = |centre, radius| {
        let mut formula = Formula::new(view, clock);
        let optional = formula.add_optional(&view.live_clues(centre, radius))?;
        clashing(&mut formula.sat, &optional, None)
    };
    let radii = (0..=MAX_SIDE.ilog2()).map(|power| 1 << power);
    let radii =
        radii.take_while(|&radius| board.size().around(near, radius).size.area() <= MAX_REGION);
    let first =
        radii.map(|radius| clash_in_window(near, radius)).find_map(Result::transpose)?.ok()?;
    let mut best = minimal(view, (first.len() <= MAX_CLUES).then_some(&first)?, clock).ok()?;
    // The faulty clue is one of these, and around it a smaller set may show the fault.
    for radius in [1, 2, 4] {
        for centre in best.clone() {
            if let Ok(Some(clues)) = clash_in_window(centre, radius) {
                let smaller =
                    minimal(view, &clues, clock).ok().filter(|clues| clues.len() < best.len());
                best = smaller.unwrap_or(best);
            }
        }
    }
    Some(best)
}

/// A step that settles one unknown cell as in `answer`, by few of the clues within `radius` of
/// `centre`. `None` if those force no cell.
pub(crate) fn forced_cell(
    board: &Board,
    cells: &Grid<Cell>,
    answer: &Grid<Cell>,
    (radius, centre): (usize, Pos),
    clock: &Clock,
) -> Result<Option<Step>, TimeUp> {
    /// How many forced cells are compared, to find the one with the fewest clues.
    const CHOICES: usize = 4;
    let view = View { board, known: &|pos| cells[pos] };
    let mut formula = Formula::new(view, clock);
    let optional = formula.add_optional(&view.live_clues(centre, radius))?;
    let Formula { mut sat, cells: mut targets, .. } = formula;
    targets.retain(|&(pos, _)| answer[pos] != Cell::Unknown);
    let mut forced = Vec::new();
    while let Some((pos, mine)) = targets.pop().filter(|_| forced.len() < CHOICES) {
        let (wrong, guess) =
            if answer[pos] == Cell::Mine { (Cell::Safe, !mine) } else { (Cell::Mine, mine) };
        let known = &|at| if at == pos { wrong } else { cells[at] };
        match clashing(&mut sat, &optional, Some(guess))? {
            Some(clues) => forced.push((minimal(View { board, known }, &clues, clock)?, pos)),
            None => targets.retain(|&(pos, mine)| Cell::from(sat.value(mine)) == answer[pos]),
        }
    }
    let simplest = forced.into_iter().min_by_key(|(clues, pos)| (clues.len(), *pos));
    Ok(simplest.map(|(clues, pos)| Step::of_one_cell(Reason::Search(clues), pos, answer[pos])))
}

/// Asks whether all the `optional` clues and the `guess` can hold together. Returns `None` if they
/// can, and otherwise the clues that the solver blames.
fn clashing(
    sat: &mut Sat,
    optional: &[(Pos, Lit)],
    guess: Option<Lit>,
) -> Result<Option<Vec<Pos>>, TimeUp> {
    let assumptions: Vec<_> = optional.iter().map(|&(_, holds)| holds).chain(guess).collect();
    if sat.solve(&assumptions)? {
        return Ok(None);
    }
    Ok(Some(
        optional
            .iter()
            .filter(|&&(_, holds)| sat.failure_rests_on(holds))
            .map(|&(clue, _)| clue)
            .collect(),
    ))
}

/// Takes `clues` that cannot all hold, and drops each one that the contradiction does not need.
fn minimal(view: View, clues: &[Pos], clock: &Clock) -> Result<Vec<Pos>, TimeUp> {
    let mut formula = Formula::new(view, clock);
    let mut untried = formula.add_optional(clues)?;
    let mut needed = Vec::new();
    while let Some((clue, holds)) = untried.pop() {
        if let Some(enough) = clashing(&mut formula.sat, &untried, None)? {
            untried.retain(|(clue, _)| enough.binary_search(clue).is_ok());
        } else {
            formula.sat.add_clause([holds]);
            needed.push(clue);
        }
    }
    needed.reverse();
    Ok(needed)
}
