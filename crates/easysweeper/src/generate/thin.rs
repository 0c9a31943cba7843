//! Drops the clues that a board of some level can do without.
//!
//! A clue is spare if the others settle its whole block. Solving the whole board for each clue would
//! take quadratic time, so the question is put to a window around it.

use gridcore::{Grid, Pos};

use crate::board::{Board, Cell, NO_CLUE};
use crate::solve::basic::Tiles;
use crate::solve::deduce::Deducer;
use crate::solve::search::forces;
use crate::solve::window::Window;

/// Drops every clue that the basic rules can do without, in the given `order`. `layout` is the
/// solution. A window decides most clues, and the rest wait for a round with larger windows.
pub(super) fn to_easy(board: &mut Board, layout: &Grid<Cell>, order: &[Pos]) {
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

/// Drops clues that pairs can do without, and returns whether there were any. Its windows never
/// grow, so it keeps a few clues that could go, but its time is linear in the area.
pub(super) fn to_medium(board: &mut Board, order: &[Pos]) -> bool {
    drop_spare(board, order, |board, pos| {
        let window = Window::around(board, pos, 22);
        let cells = Deducer::new(&window.board, Tiles::solved(&window.board).cells()).exhaust();
        cells.is_ok_and(|cells| window.block().all(|at| cells[at] != Cell::Unknown))
    })
}

/// Does the same for search, and returns whether the board then needs search.
pub(super) fn to_hard(board: &mut Board, layout: &Grid<Cell>, order: &[Pos]) -> bool {
    drop_spare(board, order, |board, pos| forces(board, layout, pos, 5));
    to_medium(board, order);
    Deducer::from_scratch(board).exhaust().is_ok_and(|cells| cells.cells().contains(&Cell::Unknown))
}

/// Takes away each clue in turn, and puts it back unless it `is_spare`. Returns whether any was.
fn drop_spare(board: &mut Board, order: &[Pos], is_spare: impl Fn(&Board, Pos) -> bool) -> bool {
    let mut dropped = false;
    for &pos in order {
        let clue = std::mem::replace(&mut board.0[pos], NO_CLUE);
        if clue != NO_CLUE && is_spare(board, pos) {
            dropped = true;
        } else {
            board.0[pos] = clue;
        }
    }
    dropped
}
