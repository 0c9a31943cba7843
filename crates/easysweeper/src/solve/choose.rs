//! Picks among the ways to read a spreadsheet, by solving the boards of each.
//!
//! An empty row at the edge of a sheet may be a margin, or a row of the board that has no clues.
//! The file does not say which, but the clues do: a board that is cut in the wrong place no longer
//! has exactly one solution.

use super::clock::Clock;
use super::levels::Solving;
use super::search::Goal;
use crate::board::{Board, Doubt};

/// The work that all the readings of one sheet may take together, in the steps of
/// [`Clock::count_steps`]. It is a count and not a time, so that a file is read in the same way on
/// every machine, and with any `--timeout`.
const BUDGET: usize = 500_000;

/// Each of `readings` is a list of boards. Returns the index of the first whose boards each have
/// one solution. Failing that, it is the first that was not ruled out, or else 0.
pub(crate) fn best_reading(readings: &mut dyn Iterator<Item = Vec<Board>>) -> usize {
    best_within(BUDGET, readings)
}

fn best_within(budget: usize, readings: impl Iterator<Item = Vec<Board>>) -> usize {
    let clock = Clock::with_budget(budget);
    let mut first_undecided = None;
    for (index, boards) in readings.enumerate() {
        match boards.iter().find_map(|board| doubt(board, &clock)) {
            None => return index,
            Some(Doubt::GaveUp | Doubt::TooLarge) => {
                first_undecided.get_or_insert(index);
            }
            Some(_) => {}
        }
    }
    first_undecided.unwrap_or(0)
}

/// Why `board` is not proved to have exactly one solution, or `None` if it is proved.
fn doubt(board: &Board, clock: &Clock) -> Option<Doubt> {
    // The basic rules are so quick that they run even when the budget is spent.
    let solving = Solving::start(board);
    if solving.finished().is_some() {
        return None;
    } else if clock.check().is_err() {
        return Some(Doubt::GaveUp);
    }
    let doubt = solving.finish(Goal::Count, clock).doubt;
    clock.count_steps(board.size().area());
    doubt
}

#[cfg(test)]
mod tests {
    use gridcore::{Grid, Size};

    use super::*;

    #[test]
    fn a_spent_budget_leaves_only_the_basic_rules_to_choose() {
        let board = |cells: &str| vec![Board(Grid::from_vec(Size::square(5), cells.into()))];
        let loose = board(&"-".repeat(25));
        let hard = board("---3--8-----75--76--4--5-");
        let easy = board(&"0".repeat(25));
        assert_eq!(best_within(BUDGET, [loose.clone(), hard.clone()].into_iter()), 1);
        assert_eq!(best_within(0, [loose.clone(), hard.clone()].into_iter()), 0);
        assert_eq!(best_within(0, [loose, hard, easy].into_iter()), 2);
    }
}
