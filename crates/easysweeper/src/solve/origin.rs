//! Where a contradiction comes from.

use gridcore::Pos;

use super::clock::Clock;
use super::deduce::{Conflict, Deducer, Stop};
use super::window::Window;
use crate::board::Board;

/// The side of the first window. Most boards fit it whole.
const FIRST_WINDOW: usize = 128;

/// Tiles run on past a contradiction, so the clue that they break may be far from its cause. Going
/// step by step stops nearer. That is slow, so it is done in windows around the `broken` clue.
pub(super) fn trace_back(board: &Board, broken: Pos, clock: &Clock) -> Pos {
    let mut side = FIRST_WINDOW;
    loop {
        let window = Window::around(board, broken, side);
        match Deducer::from_scratch(&window.board).exhaust_in_time(clock) {
            Err(Stop::Conflict(Conflict(near))) => return window.on_whole_board(near),
            Ok(()) if !window.is_whole() && clock.check().is_ok() => side *= 2,
            _ => return broken,
        }
    }
}
