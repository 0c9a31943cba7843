//! Seeded boards: lay mines that the basic rules can find, show every clue, then drop clues in
//! shuffled order for as long as the board keeps its level.
//!
//! Each choice rests on the seed and on facts about the board, never on time or on how the SAT
//! solver goes about its work. So a seed means the same everywhere.

mod harder;
mod layout;
mod minimal;
mod window;

use std::io::{self, BufWriter, Write};
use std::str::FromStr;

use gridcore::{Rng, Size};

use crate::board::Board;
use crate::grade::Level;
use crate::validate::CONTEST_SIDES;

const MAX_SIDE: usize = 500;
/// Far more than even a hard 5x5 board takes, which is the rarest kind.
const ATTEMPTS: usize = 10_000;

/// A side that a generated board can have, from 5 to 500. It is made by parsing.
#[derive(Clone, Copy, Debug)]
pub struct Side(usize);

impl FromStr for Side {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        match text.parse() {
            Ok(side @ 5..=MAX_SIDE) => Ok(Self(side)),
            _ => Err(format!("expected a number from 5 to {MAX_SIDE}")),
        }
    }
}

/// Writes the `count` boards that `seed` names. Each has one solution and is of exactly `level`.
/// With no `side`, each gets one from 5 to 20.
pub fn generate(
    seed: u64,
    side: Option<Side>,
    count: usize,
    level: Level,
    output: impl Write,
) -> io::Result<()> {
    let rng = &mut Rng::new(seed);
    let mut output = BufWriter::new(output);
    for _ in 0..count {
        let size = Size::square(side.map_or_else(|| rng.range(CONTEST_SIDES), |side| side.0));
        let board = (0..ATTEMPTS).find_map(|_| attempt(size, level, rng));
        let board = board
            .ok_or_else(|| io::Error::other(format!("found no {level} board; try another seed")))?;
        for row in board.0.rows() {
            output.write_all(row)?;
            output.write_all(b"\n")?;
        }
    }
    output.flush()
}

/// A board of `level`, or `None` if this one turned out easier.
fn attempt(size: Size, level: Level, rng: &mut Rng) -> Option<Board> {
    let (layout, mut board) = layout::easy(size, rng);
    let mut order: Vec<_> = size.positions().collect();
    rng.shuffle(&mut order);
    minimal::drop_spare_clues(&mut board, &layout, &order);
    // No clue can now go with the board staying easy, so any that does makes it harder.
    let is_reached = match level {
        Level::Easy => true,
        Level::Medium => harder::to_medium(&mut board, &order),
        Level::Hard => harder::to_hard(&mut board, &layout, &order),
    };
    is_reached.then_some(board)
}
