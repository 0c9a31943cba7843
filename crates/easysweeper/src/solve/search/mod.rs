//! The hard level: a SAT solver finishes what the rules left unknown, one region at a time.

mod backbone;
mod clash;
mod formula;
mod region;
mod sat;
mod sums;

use gridcore::{Grid, Pos};

pub(crate) use self::backbone::Goal;
use self::backbone::Outcome;
pub(crate) use self::clash::{clash, forced_cell};
use self::formula::{Formula, View};
use self::region::{Regions, Skipped, CELLS_BETWEEN_CHECKS};
use crate::board::{Board, Cell, Doubt};
use crate::solve::clock::Clock;
use crate::solve::deduce::Conflict;

/// Settles the unknown `cells` that are proved. For [`Goal::Any`] it fills in all of them, unless
/// there is a doubt.
pub(crate) fn search(
    board: &Board,
    cells: &mut Grid<Cell>,
    mut goal: Goal,
    clock: &Clock,
) -> Result<Option<Doubt>, Conflict> {
    let mut regions = Regions::new(board, cells);
    let (mut ambiguous, mut too_large) = (false, false);
    // A solution that is one of several proves nothing. So it is kept apart from `cells` until
    // every region has one.
    let mut chosen = (goal == Goal::Any).then(|| cells.clone());
    for (start, count) in board.size().positions().zip(1..) {
        if count % CELLS_BETWEEN_CHECKS == 0 && clock.check().is_err() {
            return Ok(Some(Doubt::GaveUp));
        }
        match regions.at(start, clock) {
            None => {}
            Some(Err(Skipped::TooLarge)) => too_large = true,
            Some(Err(Skipped::TimeUp)) => return Ok(Some(Doubt::GaveUp)),
            Some(Ok(clues)) if clues.is_empty() => match &mut chosen {
                Some(chosen) => chosen[start] = Cell::Safe,
                None => ambiguous = true,
            },
            Some(Ok(clues)) => {
                let view = View { board, known: &|pos| cells[pos] };
                let (outcome, settled) = backbone::search(view, &clues, goal, clock);
                let target = match (&outcome, &mut chosen) {
                    (Outcome::One, Some(chosen)) => chosen,
                    _ => &mut *cells,
                };
                for (pos, cell) in settled {
                    target[pos] = cell;
                }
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
    if too_large {
        return Ok(Some(Doubt::TooLarge));
    }
    if let Some(chosen) = chosen {
        *cells = chosen;
    }
    Ok(ambiguous.then_some(Doubt::Ambiguous))
}

/// Whether the clues within `radius` of `centre` force its whole block to be as in `layout`.
pub(crate) fn forces(board: &Board, layout: &Grid<Cell>, centre: Pos, radius: usize) -> bool {
    let (view, clock) = (View { board, known: &|_| Cell::Unknown }, Clock::unlimited());
    let mut formula = Formula::new(view, &clock);
    let required = formula.require(&view.live_clues(centre, radius));
    let block = formula.cells.iter().filter(|(pos, _)| pos.distance(centre) <= 1);
    let differs: Vec<_> = block.map(|&(pos, mine)| mine ^ (layout[pos] == Cell::Mine)).collect();
    let all_are_seen = differs.len() == board.size().block(centre).count();
    formula.sat.add_clause(differs);
    all_are_seen && matches!(required.and_then(|()| formula.sat.solve(&[])), Ok(false))
}
