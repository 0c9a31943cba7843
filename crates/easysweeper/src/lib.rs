//! "EasySweeper", problem 3 of ECOO 2014 round 2, also published as Fill-a-Pix and Mosaic.
//!
//! Each clue counts the mines in the 3x3 block around it. Solving has three levels, each working
//! on what the one before left unknown: the two basic rules, pairs of clues, and search. Contest
//! boards need only the first, whose plain form is in `src/contest.rs`.
//!
//! [`parse`] and [`solve()`] give values:
//!
//! ```
//! use easysweeper::{Level, Options};
//! use gridcore::Pos;
//!
//! let options = Options::default();
//! let boards = easysweeper::parse("4--\n-4-\n---\n".as_bytes(), &options)?;
//! let solution = easysweeper::solve(&boards[0], &options);
//! assert_eq!((solution.doubt(), solution.level()), (None, Some(Level::Easy)));
//! assert_eq!(solution.is_mine(Pos { row: 0, col: 1 }), Some(true));
//! assert_eq!(solution.to_string(), "MM.\nMM.\n...\n");
//! # Ok::<(), gridcore::Error>(())
//! ```
//!
//! [`run()`] and the other verbs go from a reader to a writer, one board at a time:
//!
//! ```
//! use easysweeper::Options;
//!
//! let mut answer = Vec::new();
//! let board = "4--\n-4-\n---\n";
//! let solved = easysweeper::run(board.as_bytes(), &mut answer, &Options::default(), |_| {})?;
//! assert!(solved);
//! assert_eq!(answer, b"MM.\nMM.\n...\n");
//! # Ok::<(), gridcore::Error>(())
//! ```

mod answer;
mod basic;
mod batch;
mod board;
mod clock;
#[allow(dead_code)] // A program of its own, from which the bundle is made.
mod contest;
mod deduce;
mod doubt;
mod edit;
mod explain;
mod generate;
mod grade;
mod level;
mod marks;
mod notice;
mod options;
mod picture;
#[cfg(test)]
#[path = "../tests/plain/mod.rs"]
mod plain;
mod read;
mod repairs;
mod run;
mod search;
mod solution;
mod solve;
mod typo;
mod validate;
mod window;

pub use board::Board;
pub use doubt::Doubt;
pub use explain::{explain, explain_svg};
pub use generate::{generate, Generator, NoBoardFound, Side};
pub use grade::grade;
pub use level::Level;
pub use marks::{BadMarks, Marks};
pub use notice::Notice;
pub use options::Options;
pub use picture::puzzles_svg;
pub use repairs::Repairs;
pub use run::{run, run_svg};
pub use solution::{parse, solve, Solution};
pub use validate::validate;
