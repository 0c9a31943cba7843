//! "Crossword Puzzle Grid", problem B of the 1994 ACM Pacific Region contest.
//!
//! The input gives the upper half of a symmetric grid as runs of blank and black squares. The
//! output is the whole grid, numbered. The way from one to the other is read, number, draw.
//!
//! ```
//! let mut drawing = Vec::new();
//! crossword_grid::run("3\nx1\nb3\n".as_bytes(), &mut drawing, |_note| {})?;
//! assert!(drawing.starts_with(b" -- -- --\n|XX| 1| 2|\n"));
//! # Ok::<(), gridcore::Error>(())
//! ```

#[allow(dead_code)] // Its `main` and its reader serve the bundle.
mod contest;
#[cfg(feature = "full")]
mod generate;
#[cfg(feature = "full")]
mod picture;
mod read;
#[cfg(feature = "full")]
mod validate;

use std::io::{BufWriter, Read, Write};

use gridcore::{Diagnostic, Error};

#[cfg(feature = "full")]
pub use {
    generate::{generate, Side},
    picture::run_svg,
    validate::validate,
};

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
        contest::draw(&contest::number(&pattern), &mut output)
    });
    result.and(output.flush().map_err(Error::Write))
}
