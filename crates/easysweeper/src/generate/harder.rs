//! Drops clues that pairs or search can do without.
//!
//! A clue can go if the others settle its whole block. Asking only the clues in a window around it
//! keeps a few that could go, but makes the time linear in the area.

use gridcore::{Grid, Pos};

use crate::board::{Board, Cell, NO_CLUE};
use crate::solve::basic::Tiles;
use crate::solve::deduce::Deducer;
use crate::solve::search::forces;
use crate::solve::window::Window;

/// Returns whether any clue was dropped.
pub(super) fn to_medium(board: &mut Board, order: &[Pos]) -> bool {
    drop_spare(board, order, |board, pos| {
        let window = Window::around(board, pos, 22);
        let cells = Deducer::new(&window.board, Tiles::solved(&window.board).cells()).exhaust();
        cells.is_ok_and(|cells| window.block().all(|at| cells[at] != Cell::Unknown))
    })
}

/// Returns whether the board then needs search.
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
