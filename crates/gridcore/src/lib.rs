//! 2D grid types, and getting grids in and out of text. Uses std alone and knows no problem.

mod decode;
mod digits;
mod error;
mod geometry;
mod grid;
mod line;
mod lines;
mod random;
mod scanner;
pub mod shell;
mod source;
mod strict;
pub mod svg;

pub use error::{visible, Diagnostic, Error};
pub use geometry::{Direction, Pos, Rect, Size};
pub use grid::Grid;
pub use line::{parse_count, Line};
pub use lines::Lines;
pub use random::Rng;
pub use scanner::Scanner;
pub use source::Source;
pub use strict::strict_lines;
