//! Calling the library from tests.

use std::cell::RefCell;

use easysweeper::{Doubt, Generator, Level, Notice, Options};
use gridcore::Rng;

use crate::plain::{self, Text};

/// The board under a size line.
pub fn input(board: &Text) -> String {
    format!("{} {}\n{}", board.len(), board[0].len(), plain::show(board))
}

/// Runs a verb of the library on good input. Returns its output, and the last doubt.
pub fn capture(
    verb: impl FnOnce(&mut Vec<u8>, &dyn Fn(Notice)) -> Result<bool, gridcore::Error>,
) -> (String, Option<Doubt>) {
    let (mut output, doubt) = (Vec::new(), RefCell::new(None));
    let succeeded = verb(&mut output, &|notice| {
        if let Notice::Unsolved(_, why) = notice {
            doubt.replace(Some(why));
        }
    });
    assert_eq!(succeeded.unwrap(), doubt.borrow().is_none());
    (String::from_utf8(output).unwrap(), doubt.into_inner())
}

pub fn solve(board: &Text, options: &Options) -> (String, Option<Doubt>) {
    capture(|out, notify| easysweeper::run(input(board).as_bytes(), out, options, notify))
}

pub fn generate(seed: u64, side: usize, count: usize, level: Level) -> String {
    let mut generator = Generator::new(seed, Some(side.to_string().parse().unwrap()), level);
    (0..count).map(|_| generator.next_board().unwrap().to_string()).collect()
}

/// Small boards of every kind: a third have a mistyped clue.
pub fn small_boards(seed: u64, count: usize) -> impl Iterator<Item = Text> {
    let mut rng = Rng::new(seed);
    (0..count).map(move |_| {
        let size = (rng.range(1..=5), rng.range(1..=6));
        let (density, shown) = (rng.range(20..=80), rng.range(40..=100));
        let mut board = plain::random_board(&mut rng, size, density, shown);
        let (r, c) = (rng.range(0..=size.0 - 1), rng.range(0..=size.1 - 1));
        if rng.percent(33) && board[r][c] != b'-' {
            board[r][c] ^= 1;
        }
        board
    })
}
