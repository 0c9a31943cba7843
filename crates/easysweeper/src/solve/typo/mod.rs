//! "Did you mean": the small changes to a board that leave it exactly one solution.
//!
//! Each change is made, and the board is solved again. So a suggestion is proved as any answer is.
//! This file picks the clues that are worth changing.

mod hunt;
#[cfg(test)]
mod tests;

use std::time::Duration;

use gridcore::{Grid, Pos};

use self::hunt::Hunt;
use crate::board::{Board, Cell, Doubt, Notice, Repairs};
use crate::solve::answer::{Answer, Cells};
use crate::solve::clock::Clock;
use crate::solve::window::in_reading_order;

/// The manual promises that the hunt takes at most 2 s. This is less, because on the largest boards
/// a good deal of work is done between two checks of the clock.
const TIME_TO_HUNT: Duration = Duration::from_millis(1500);
/// The distances from a contradiction within which clues are tried, one after the other.
const FROM_CONTRADICTION: [usize; 3] = [4, 16, 64];
/// The distances from the cells that differ between solutions. The typo is nearly always within 3.
const FROM_DIFFERENCES: [usize; 2] = [3, 6];

/// What to tell the user about board `number`: any repairs, and then why it was not solved.
pub(crate) fn complaints(
    number: usize,
    board: &Board,
    answer: &Answer,
    clock: &Clock,
) -> Vec<Notice> {
    let Some(doubt) = answer.doubt.clone() else { return Vec::new() };
    let repairs = clock.for_at_most(TIME_TO_HUNT, || match (&doubt, &answer.cells) {
        (Doubt::Unsolvable { clues, .. }, _) if !clues.is_empty() => {
            Some(of_clash(board, clues, clock))
        }
        (Doubt::Unsolvable { near: Some(near), .. }, _) => {
            Some(of_contradiction(board, *near, clock))
        }
        (Doubt::Ambiguous, Cells::Plain(cells)) => of_several_solutions(board, cells, clock),
        _ => None,
    });
    let repairs = repairs.filter(|repairs| !repairs.found.is_empty() || repairs.is_cut_short);
    let repairs = repairs.map(|repairs| Notice::Repairs(number, repairs));
    repairs.into_iter().chain([Notice::Unsolved(number, doubt)]).collect()
}

/// Any repair must change one of the clues that `clash`, so this finds them all.
fn of_clash(board: &Board, clash: &[(Pos, u8)], clock: &Clock) -> Repairs {
    let mut hunt = Hunt::new(board, clock);
    hunt.try_clues(clash.iter().map(|&(pos, _)| pos));
    hunt.finish()
}

/// Tries the clues around `near`. This is for when no small set of clashing clues was found.
fn of_contradiction(board: &Board, near: Pos, clock: &Clock) -> Repairs {
    let mut hunt = Hunt::new(board, clock);
    let mut is_whole = false;
    for radius in FROM_CONTRADICTION {
        let window = board.size().around(near, radius);
        hunt.try_clues(window.positions());
        is_whole = window.size == board.size();
    }
    let mut repairs = hunt.finish();
    repairs.is_cut_short |= !is_whole;
    repairs
}

/// Tries the clues near the unknown `cells`, in which the board's solutions differ. Returns `None`
/// if many repairs are equally good.
fn of_several_solutions(board: &Board, cells: &Grid<Cell>, clock: &Clock) -> Option<Repairs> {
    // A typo leaves few cells in doubt. A board with more of them simply has too few clues.
    let most = (board.size().area() / 4).clamp(30, 200);
    let differing = board.size().positions().filter(|&pos| cells[pos] == Cell::Unknown);
    let differing: Vec<_> = differing.take(most + 1).collect();
    if differing.len() > most {
        return None;
    }
    let mut hunt = Hunt::new(board, clock);
    for radius in FROM_DIFFERENCES {
        let near = differing.iter().flat_map(|&pos| board.size().around(pos, radius).positions());
        hunt.try_clues(in_reading_order(near));
    }
    hunt.do_a_few_stand_out().then(|| hunt.finish())
}
