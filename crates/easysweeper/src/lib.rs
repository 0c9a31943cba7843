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

// The layers, from the bottom up: `board`; `read`, `solve` and `draw`; `explain` and `generate`;
// `commands`. Each imports only from those below it, which `tests/it/layers.rs` checks.
mod board;
mod commands;
#[cfg(test)]
#[allow(dead_code)] // This is a program of its own, which a test compares with the solver.
mod contest;
mod draw;
mod explain;
mod generate;
#[cfg(test)]
#[path = "../tests/it/plain.rs"]
mod plain;
mod read;
mod solve;

pub use board::{BadMarks, Board, Doubt, Level, Marks, Notice, Options, Repairs};
pub use commands::{explain, explain_svg, grade, parse, run, run_svg, solve, validate, Solution};
pub use draw::puzzles_svg;
pub use generate::{Generator, NoBoardFound, Side};
