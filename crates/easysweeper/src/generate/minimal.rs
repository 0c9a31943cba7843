//! Drops every clue that the basic rules can do without.
//!
//! A clue is spare if the others settle its whole block. Solving the whole board for each would
//! take quadratic time, so the question is put to a window around it. That decides most clues one
//! way or the other, and the rest wait for a round with larger windows.

use gridcore::{Grid, Pos};

use crate::board::{Board, Cell, NO_CLUE};
use crate::solve::basic::Tiles;
use crate::solve::window::Window;

/// Tries to drop each clue of `board`, in the given `order`. `layout` is the solution.
pub(super) fn drop_spare_clues(board: &mut Board, layout: &Grid<Cell>, order: &[Pos]) {
    let mut undecided = order.to_vec();
    // The first windows are one tile each.
    let mut side = 22;
    while !undecided.is_empty() {
        undecided.retain(|&pos| {
            let clue = std::mem::replace(&mut board.0[pos], NO_CLUE);
            let window = Window::around(board, pos, side);
            let alone = Tiles::solved(&window.board);
            if window.block().all(|at| alone.cell(at) != Cell::Unknown) {
                return false;
            }
            board.0[pos] = clue;
            // If the rules get stuck even with all around the window given, the clue is needed.
            !window.is_whole() && Tiles::solved_from(&window.board, window.rim(layout)).is_answer()
        });
        side *= 2;
    }
}
