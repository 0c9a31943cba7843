//! "EasySweeper", problem 3 of ECOO 2014 round 2, also published as Fill-a-Pix and Mosaic.
//!
//! Each clue counts the mines in the 3x3 block around it. Solving has three levels, each working
//! on what the one before left unknown: the two basic rules, pairs of clues, and search. Contest
//! boards need only the first.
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
mod explain;
mod generate;
mod grade;
mod level;
mod notice;
mod options;
mod picture;
#[cfg(test)]
#[path = "../tests/plain/mod.rs"]
mod plain;
mod read;
mod run;
mod search;
mod solve;
mod validate;

pub use board::Board;
pub use doubt::Doubt;
pub use explain::{explain, explain_svg};
pub use generate::{generate, Generator, NoBoardFound, Side};
pub use grade::grade;
pub use level::Level;
pub use notice::Notice;
pub use options::Options;
pub use run::{run, run_svg};
pub use validate::validate;
