//! "EasySweeper", problem 3 of ECOO 2014 round 2, also published as Fill-a-Pix and Mosaic.
//!
//! Each clue counts the mines in the 3x3 block around it. Solving has three levels, each working
//! on what the one before left open: the two basic rules, pairs of clues, and search. Contest
//! boards need only the first, and that is all a build without the `full` feature has.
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
mod board;
#[cfg(feature = "full")]
mod clock;
#[cfg(feature = "full")]
mod deduce;
#[cfg(feature = "full")]
mod explain;
#[cfg(feature = "full")]
mod generate;
#[cfg(feature = "full")]
mod grade;
#[cfg(feature = "full")]
mod picture;
mod read;
mod run;
#[cfg(feature = "full")]
mod search;
#[cfg(feature = "full")]
mod solve;
#[cfg(feature = "full")]
mod validate;

pub use answer::Doubt;
pub use run::{run, Notice, Options};
#[cfg(feature = "full")]
pub use {
    explain::{explain, explain_svg},
    generate::{generate, Side},
    grade::{grade, Level},
    picture::run_svg,
    validate::validate,
};
