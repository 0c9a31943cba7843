//! Grids for contest problems: read them, move on them, search them and print them.
//!
//! It builds with Rust 1.70, and knows no problem. It needs only std, apart from the default
//! feature `utf16`, with which [`Lines`] reads UTF-16.
//!
//! ```
//! use gridcore::{Pos, Scanner};
//!
//! let mut input = Scanner::new("2 3\nS#.\n...\n".as_bytes());
//! let size = input.size()?;
//! let maze = input.grid(size)?;
//! let distances = maze.distances(maze.find('S'), |&cell| cell != '#');
//! assert_eq!(distances.to(Pos::new(0, 2)), Some(4));
//! # Ok::<(), gridcore::Error>(())
//! ```
//!
//! | To | Use |
//! |---|---|
//! | Run a solution as a program | [`shell::run`] |
//! | Read numbers, words and grids | [`Scanner`] |
//! | Keep, find, turn and print cells | [`Grid`] |
//! | Move from cell to cell | [`Size`], with [`Pos`], [`Direction`] and [`Offset`] |
//! | Find shortest or cheapest paths | [`Grid::distances`], [`Grid::cheapest_paths`] |
//! | Do so where a state is more than a cell | [`breadth_first`], [`cheapest_first`] |
//! | Find connected regions | [`Grid::regions`] |
//! | Add up rectangles | [`Grid::prefix_sums`], with [`Rect`] |
//! | Write a generator or a validator | [`Rng`], [`strict_lines`] |
//! | Read files as people save them | [`Lines`] |
//! | Draw a picture | [`svg`] |
//!
//! Each item states its cost, in which `cells` is the number of cells in the grid, and when it
//! panics. One that names no panic has none, short of running out of memory. Bad input is never a
//! panic, but an [`Error`] with a line and a column.

mod error;
mod geometry;
mod grid;
mod line;
mod lines;
mod random;
mod scanner;
mod search;
pub mod shell;
mod source;
mod strict;
pub mod svg;

pub use error::{visible, Diagnostic, Error};
pub use geometry::{Direction, Offset, Pos, Rect, Size};
pub use grid::Grid;
pub use line::{parse_count, Line};
pub use lines::Lines;
pub use random::Rng;
pub use scanner::Scanner;
pub use search::{breadth_first, cheapest_first, Explored};
pub use search::{CheapestPaths, Distances, PrefixSums, Regions};
pub use source::Source;
pub use strict::strict_lines;
