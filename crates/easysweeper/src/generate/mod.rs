//! Seeded boards: lay mines that the basic rules can find, show every clue, then drop clues in
//! shuffled order for as long as the board keeps its level.
//!
//! Each choice rests on the seed and on facts about the board, never on time or on how the SAT
//! solver goes about its work. So a seed means the same everywhere.

mod layout;
mod thin;

use std::fmt;
use std::str::FromStr;

use gridcore::{Rng, Size};

use crate::board::{Board, Level, CONTEST_SIDES};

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

/// The boards that a seed names, one after another. Each has one solution and is of exactly the
/// level asked for.
#[derive(Clone, Debug)]
pub struct Generator {
    rng: Rng,
    side: Option<Side>,
    level: Level,
}

impl Generator {
    /// With no `side`, each board gets one from 5 to 20.
    pub fn new(seed: u64, side: Option<Side>, level: Level) -> Self {
        Self { rng: Rng::new(seed), side, level }
    }

    /// Makes the next board.
    pub fn next_board(&mut self) -> Result<Board, NoBoardFound> {
        let side = self.side.map_or_else(|| self.rng.range(CONTEST_SIDES), |side| side.0);
        (0..ATTEMPTS)
            .find_map(|_| attempt(Size::square(side), self.level, &mut self.rng))
            .ok_or(NoBoardFound(self.level))
    }
}

/// Thousands of attempts all gave a board that was easier than the level asked for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct NoBoardFound(Level);

impl fmt::Display for NoBoardFound {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "found no {} board; try another seed", self.0)
    }
}

impl std::error::Error for NoBoardFound {}

/// A board of `level`, or `None` if this one turned out easier.
fn attempt(size: Size, level: Level, rng: &mut Rng) -> Option<Board> {
    let (layout, mut board) = layout::easy(size, rng);
    let mut order: Vec<_> = size.positions().collect();
    rng.shuffle(&mut order);
    thin::to_easy(&mut board, &layout, &order);
    // Dropping any further clue would stop the basic rules, so each one that is dropped now makes
    // the board harder.
    let is_reached = match level {
        Level::Easy => true,
        Level::Medium => thin::to_medium(&mut board, &order),
        Level::Hard => thin::to_hard(&mut board, &layout, &order),
    };
    is_reached.then_some(board)
}
