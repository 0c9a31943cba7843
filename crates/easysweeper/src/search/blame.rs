//! Small sets of clues to blame: for a contradiction, or for the value of a cell.
//!
//! Clues that act together lie close together, so the search is in small windows first.

use batsat::Lit;
use gridcore::{Grid, Pos};

use super::formula::{Formula, View};
use super::sat::Sat;
use crate::answer::MAX_REGION;
use crate::board::{Board, Cell, MAX_SIDE};
use crate::clock::{Clock, TimeUp};
use crate::deduce::{Reason, Step};

/// A longer list of clues would help nobody.
const MAX_CLUES: usize = 2000;

/// A few clues that cannot all hold, of which none can be spared. The board has no solution, and
/// that showed `near` a place. `None` if time or memory ran out, or only a huge set was found.
pub(crate) fn contradiction(board: &Board, near: Pos, clock: &Clock) -> Option<Vec<Pos>> {
    let view = View { board, known: &|_| Cell::Open };
    let blame_window = |centre, radius| {
        let mut formula = Formula::new(view, clock);
        let switches = formula.offer(&view.live_clues(centre, radius))?;
        blamed(&mut formula.sat, &switches, None)
    };
    let radii = (0..=MAX_SIDE.ilog2()).map(|power| 1 << power);
    let radii =
        radii.take_while(|&radius| board.size().around(near, radius).size.area() <= MAX_REGION);
    let first = radii.map(|radius| blame_window(near, radius)).find_map(Result::transpose)?.ok()?;
    let mut best = minimal(view, (first.len() <= MAX_CLUES).then_some(&first)?, clock).ok()?;
    // The faulty clue is one of these, and around it a smaller set may show the fault.
    for radius in [1, 2, 4] {
        for centre in best.clone() {
            if let Ok(Some(clues)) = blame_window(centre, radius) {
                let smaller =
                    minimal(view, &clues, clock).ok().filter(|clues| clues.len() < best.len());
                best = smaller.unwrap_or(best);
            }
        }
    }
    Some(best)
}

/// A step that settles one open cell as in `answer`, by few of the clues within `radius` of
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
    let switches = formula.offer(&view.live_clues(centre, radius))?;
    let Formula { mut sat, cells: mut targets, .. } = formula;
    targets.retain(|&(pos, _)| answer[pos] != Cell::Open);
    let mut forced = Vec::new();
    while let Some((pos, mine)) = targets.pop().filter(|_| forced.len() < CHOICES) {
        let (wrong, guess) =
            if answer[pos] == Cell::Mine { (Cell::Safe, !mine) } else { (Cell::Mine, mine) };
        let known = &|at| if at == pos { wrong } else { cells[at] };
        match blamed(&mut sat, &switches, Some(guess))? {
            Some(clues) => forced.push((minimal(View { board, known }, &clues, clock)?, pos)),
            None => targets.retain(|&(pos, mine)| Cell::from(sat.value(mine)) == answer[pos]),
        }
    }
    Ok(forced.into_iter().min_by_key(|(clues, pos)| (clues.len(), *pos)).map(|(clues, pos)| {
        let (mines, safe) = [pos].into_iter().partition(|&pos| answer[pos] == Cell::Mine);
        Step { reason: Reason::Search(clues), mines, safe }
    }))
}

/// The clues that the solver blames when all of them and `guess` cannot hold. `None` if they can.
fn blamed(
    sat: &mut Sat,
    switches: &[(Pos, Lit)],
    guess: Option<Lit>,
) -> Result<Option<Vec<Pos>>, TimeUp> {
    let assumptions: Vec<_> = switches.iter().map(|&(_, switch)| switch).chain(guess).collect();
    if sat.solve(&assumptions)? {
        return Ok(None);
    }
    Ok(Some(
        switches.iter().filter(|&&(_, switch)| sat.blames(switch)).map(|&(clue, _)| clue).collect(),
    ))
}

/// Of `clues` that cannot all hold, drops each that is not needed for that.
fn minimal(view: View, clues: &[Pos], clock: &Clock) -> Result<Vec<Pos>, TimeUp> {
    let mut formula = Formula::new(view, clock);
    let mut untried = formula.offer(clues)?;
    let mut needed = Vec::new();
    while let Some((clue, switch)) = untried.pop() {
        if let Some(enough) = blamed(&mut formula.sat, &untried, None)? {
            untried.retain(|(clue, _)| enough.binary_search(clue).is_ok());
        } else {
            formula.sat.add_clause([switch]);
            needed.push(clue);
        }
    }
    needed.reverse();
    Ok(needed)
}
