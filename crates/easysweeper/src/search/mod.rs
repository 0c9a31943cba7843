//! The hard level: a SAT solver finishes what the rules left open, one region at a time.

mod backbone;
mod blame;
mod formula;
mod region;
mod sat;

use gridcore::{Grid, Pos};

use self::backbone::Outcome;
pub(crate) use self::blame::{contradiction, forced_cell};
use self::formula::{Formula, View};
use self::region::{Regions, TooLarge};
use crate::answer::Doubt;
use crate::board::{Board, Cell};
use crate::clock::Clock;
use crate::deduce::Conflict;

/// How much a search has to find out.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Goal {
    /// One solution.
    Any,
    /// Whether there is exactly one.
    Count,
    /// Which cells are the same in all of them.
    Cells,
}

/// Settles the open `cells` that are proved or, for [`Goal::Any`], all of them.
pub(crate) fn search(
    board: &Board,
    cells: &mut Grid<Cell>,
    mut goal: Goal,
    clock: &Clock,
) -> Result<Option<Doubt>, Conflict> {
    let mut regions = Regions::new(board, cells);
    let (mut ambiguous, mut too_large) = (false, false);
    for start in board.size().positions() {
        match regions.at(start) {
            None => {}
            Some(Err(TooLarge)) => too_large = true,
            Some(Ok(clues)) if clues.is_empty() && goal == Goal::Any => cells[start] = Cell::Safe,
            Some(Ok(clues)) if clues.is_empty() => ambiguous = true,
            Some(Ok(clues)) => {
                let view = View { board, known: &|pos| cells[pos] };
                let (outcome, settled) = backbone::search(view, &clues, goal, clock);
                settled.into_iter().for_each(|(pos, cell)| cells[pos] = cell);
                match outcome {
                    Outcome::None(near) => return Err(Conflict(near)),
                    Outcome::One => {}
                    Outcome::Several => ambiguous = true,
                    Outcome::OutOfTime => return Ok(Some(Doubt::GaveUp)),
                }
            }
        }
        if ambiguous && goal == Goal::Count {
            // All that remains to learn is whether the other regions have a solution at all.
            goal = Goal::Any;
        }
    }
    Ok(too_large.then_some(Doubt::TooLarge).or(ambiguous.then_some(Doubt::Ambiguous)))
}

/// Whether the clues within `radius` of `centre` leave its block no way but that of `layout`.
pub(crate) fn forces(board: &Board, layout: &Grid<Cell>, centre: Pos, radius: usize) -> bool {
    let (view, clock) = (View { board, known: &|_| Cell::Open }, Clock::unlimited());
    let mut formula = Formula::new(view, &clock);
    let required = formula.require(&view.live_clues(centre, radius));
    let block = formula.cells.iter().filter(|(pos, _)| pos.distance(centre) <= 1);
    let differs: Vec<_> = block.map(|&(pos, mine)| mine ^ (layout[pos] == Cell::Mine)).collect();
    let all_are_seen = differs.len() == board.size().block(centre).count();
    formula.sat.add_clause(differs);
    all_are_seen && matches!(required.and_then(|()| formula.sat.solve(&[])), Ok(false))
}
