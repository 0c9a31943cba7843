//! 2D grid types, and getting grids in and out of text. Uses std alone and knows no problem.

mod decode;
mod error;
mod geometry;
mod grid;
mod line;
mod lines;
#[cfg(feature = "tools")]
mod random;
mod source;
#[cfg(feature = "tools")]
mod strict;
#[cfg(feature = "tools")]
pub mod svg;

pub use error::{visible, Diagnostic, Error};
pub use geometry::{Direction, Pos, Rect, Size};
pub use grid::Grid;
pub use line::{parse_count, Line};
pub use lines::Lines;
#[cfg(feature = "tools")]
pub use random::Rng;
pub use source::Source;
#[cfg(feature = "tools")]
pub use strict::strict_lines;
