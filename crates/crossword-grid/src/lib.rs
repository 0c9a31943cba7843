//! "Crossword Puzzle Grid", problem B of the 1994 ACM Pacific Region contest.
//!
//! The input gives the upper half of a symmetric grid as runs of blank and black squares. The
//! output is the whole grid, numbered. The solution is in `src/contest.rs`. The rest of the crate
//! adds a forgiving reader, pictures, a generator and a validator.
//!
//! [`parse`], [`number`] and [`draw`] are the three steps:
//!
//! ```
//! use crossword_grid::Square;
//! use gridcore::Pos;
//!
//! let patterns = crossword_grid::parse("3\nx1\nb3\n".as_bytes())?;
//! let grid = crossword_grid::number(&patterns[0]);
//! assert_eq!(grid[Pos::new(0, 0)], Square::Black);
//! assert_eq!(grid.find(Square::Numbered(4)), Some(Pos::new(2, 0)));
//!
//! let mut drawing = Vec::new();
//! crossword_grid::draw(&grid, &mut drawing)?;
//! assert!(drawing.starts_with(b" -- -- --\n|XX| 1| 2|\n"));
//! # Ok::<(), gridcore::Error>(())
//! ```
//!
//! [`run`] does all three, from a reader to a writer, one grid at a time:
//!
//! ```
//! let mut drawing = Vec::new();
//! crossword_grid::run("3\nx1\nb3\n".as_bytes(), &mut drawing, |_note| {})?;
//! assert!(drawing.starts_with(b" -- -- --\n|XX| 1| 2|\n"));
//! # Ok::<(), gridcore::Error>(())
//! ```

#[allow(dead_code)] // Its `main` and its reader serve the bundle.
mod contest;
mod generate;
mod picture;
mod read;
mod validate;

use std::io::{BufWriter, Read, Write};

use gridcore::{Diagnostic, Error, Grid};

pub use contest::{draw, number, Square};
pub use generate::{generate, Side};
pub use picture::run_svg;
pub use validate::validate;

/// Reads the pattern of each grid of `input`, in which `true` is a black square.
///
/// It takes every form that [`run`] does, and skips a title without a note. There is at least one
/// pattern: an input with none is an [`Error::Input`].
pub fn parse(input: impl Read) -> Result<Vec<Grid<bool>>, Error> {
    let mut patterns = Vec::new();
    let keep = |pattern| {
        patterns.push(pattern);
        Ok(())
    };
    read::each_grid(input, |_title| {}, keep)?;
    Ok(patterns)
}

/// Draws each grid of `input` as text, with a blank line between two. `note` hears of a skipped
/// title. On an error, the grids before it have been written.
pub fn run(
    input: impl Read,
    output: impl Write,
    note: impl FnMut(Diagnostic),
) -> Result<(), Error> {
    let mut output = BufWriter::new(output);
    let mut gap: &[u8] = b"";
    let result = read::each_grid(input, note, |pattern| {
        output.write_all(std::mem::replace(&mut gap, b"\n"))?;
        draw(&number(&pattern), &mut output)
    });
    result.and(output.flush().map_err(Error::Write))
}
