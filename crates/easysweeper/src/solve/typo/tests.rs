//! The hunt's time limits, on a clock that ticks each time it is read.

use std::time::Instant;

use gridcore::Size;

use super::*;
use crate::solve::levels::solve;
use crate::solve::search::Goal;

/// Zeros, but for a 1 in the last cell.
fn mistyped(side: usize) -> Board {
    let mut board = Board(Grid::filled(Size::square(side), b'0'));
    board.set_clue(Pos { row: side - 1, col: side - 1 }, 1);
    board
}

/// What the hunt says of `answer`, and how long it took.
fn hunt(board: &Board, answer: &Answer, tick: Duration, timeout: Duration) -> (String, Duration) {
    let start = Instant::now();
    let time = std::cell::Cell::new(start);
    let now = || time.replace(time.get() + tick);
    let clock = Clock::reading(&now, timeout, 1, &|_| {});
    match &complaints(1, board, answer, &clock)[..] {
        [Notice::Repairs(_, repairs), Notice::Unsolved(..)] => {
            (repairs.to_string(), time.get() - start)
        }
        other => panic!("{other:?}"),
    }
}

#[test]
fn the_hunt_keeps_to_the_timeout_and_to_two_seconds_and_says_so() {
    let board = mistyped(200);
    let answer = solve(&board, Goal::Cells, &Clock::unlimited());
    let repair = "did you mean 0 for the 1 at row 200, column 200?";
    assert_eq!(hunt(&board, &answer, Duration::ZERO, Duration::MAX).0, repair);

    let tick = Duration::from_millis(100);
    let (said, took) = hunt(&board, &answer, tick, Duration::MAX);
    assert!(said.starts_with(repair) && said.contains("cut short"), "{said}");
    assert!(took <= Duration::from_secs(2), "{took:?}");

    let (said, took) = hunt(&board, &answer, tick, Duration::ZERO);
    assert!(said.starts_with("the hunt for a typo was cut short"), "{said}");
    assert_eq!(took, 3 * tick, "the clock starts, is shortened, and is read once");
}

#[test]
fn with_no_clues_singled_out_the_hunt_starts_at_the_contradiction() {
    let board = mistyped(9);
    let answer = solve(&board, Goal::Count, &Clock::unlimited());
    assert!(matches!(&answer.doubt, Some(Doubt::Unsolvable { clues, .. }) if clues.is_empty()));
    let (said, _) = hunt(&board, &answer, Duration::ZERO, Duration::MAX);
    assert_eq!(said, "did you mean 0 for the 1 at row 9, column 9?");
}
