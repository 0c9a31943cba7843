//! Tries edits on a board, and keeps those that leave exactly one solution.

use std::collections::BTreeSet;

use gridcore::Pos;

use crate::board::{Board, Doubt, Edit, Level, Repairs, MAX_SHOWN};
use crate::solve::basic::Tiles;
use crate::solve::clock::Clock;
use crate::solve::deduce::Deducer;
use crate::solve::levels::solve;
use crate::solve::search::Goal;
use crate::solve::window::Window;

/// The side of the window in which an edit is tried first. It fits one tile.
const WINDOW: usize = 22;

/// The smallest edits come first, and among those, the ones that make an easier board. A setter
/// makes sure that a puzzle can be reasoned out, which a board that is unique by accident often
/// cannot.
type Rank = (u8, Level);

pub(super) struct Hunt<'a> {
    /// The board as it was typed, except while an edit is being tried.
    board: Board,
    clock: &'a Clock<'a>,
    tried: BTreeSet<Edit>,
    found: BTreeSet<(Rank, Edit)>,
    is_cut_short: bool,
}

impl<'a> Hunt<'a> {
    pub fn new(board: &Board, clock: &'a Clock) -> Self {
        let (tried, found) = Default::default();
        Self { board: board.clone(), clock, tried, found, is_cut_short: false }
    }

    /// Tries every edit of the clues at `places`. The small ones go first, in case time runs out.
    pub fn try_clues(&mut self, places: impl IntoIterator<Item = Pos>) {
        let edits = places.into_iter().flat_map(|at| Edit::all_at(&self.board, at));
        let mut edits: Vec<_> = edits.collect();
        edits.sort_by_key(|edit| edit.size());
        for edit in edits {
            if self.tried.insert(edit) {
                if self.clock.check().is_err() {
                    self.is_cut_short = true;
                    return;
                }
                edit.apply(&mut self.board);
                self.judge(edit);
                edit.reversed().apply(&mut self.board);
            }
        }
    }

    /// Whether all the repairs that are as good as the best can be shown.
    pub fn do_a_few_stand_out(&self) -> bool {
        let best = self.found.first().map(|&(rank, _)| rank);
        self.found.iter().filter(|&&(rank, _)| Some(rank) == best).count() <= MAX_SHOWN
    }

    pub fn finish(self) -> Repairs {
        let found = self.found.into_iter().map(|(_, edit)| edit).collect();
        Repairs { found, is_cut_short: self.is_cut_short }
    }

    /// Keeps `edit`, which has been made, if the board now has exactly one solution.
    fn judge(&mut self, edit: Edit) {
        // Most edits break the clues around them, which shows without solving the whole board.
        let window = Window::around(&self.board, edit.place(), WINDOW);
        if !window.is_whole() && do_rules_refute(&window.board) {
            return;
        }
        let answer = solve(&self.board, Goal::Count, self.clock);
        match answer.doubt {
            None => {
                self.found.insert(((edit.size(), answer.level), edit));
            }
            Some(Doubt::GaveUp | Doubt::TooLarge) => self.is_cut_short = true,
            Some(_) => {}
        }
    }
}

fn do_rules_refute(board: &Board) -> bool {
    let tiles = Tiles::solved(board);
    tiles.broken_clue(board).is_some() || Deducer::new(board, tiles.cells()).exhaust().is_err()
}
