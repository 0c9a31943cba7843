//! Traces a contradiction on a large board back to a place near its cause.

use gridcore::Pos;

use super::clock::Clock;
use super::deduce::{Conflict, Deducer, Stop};
use super::window::Window;
use crate::board::Board;

/// The side of the first window. Most boards fit it whole.
const FIRST_WINDOW: usize = 128;

/// The basic rules work on whole tiles and go on past a contradiction, so the clue that they break
/// may be far from the typo. Going one step at a time stops nearer to it. That is slow, so it is
/// done in a window around the `broken` clue, which doubles until it shows the contradiction.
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
