//! Printable grids: black squares, and small numbers in the corners of the others.

use std::io::{BufWriter, Read, Write};

use gridcore::svg::{self, Look, Picture};
use gridcore::{Diagnostic, Error, Grid, Pos, Size};

use crate::contest::{number, Square};
use crate::read;

/// As [`run`](crate::run), but writes one SVG document with all the grids, one below the other.
pub fn run_svg(
    input: impl Read,
    output: impl Write,
    note: impl FnMut(Diagnostic),
) -> Result<(), Error> {
    let mut puzzles = Vec::new();
    let result = read::each_grid(input, note, |pattern| {
        puzzles.push(Puzzle(number(&pattern)));
        Ok(())
    });
    if puzzles.is_empty() {
        return result;
    }
    let mut output = BufWriter::new(output);
    let written = svg::write(&mut output, puzzles.chunks(1)).and_then(|()| output.flush());
    result.and(written.map_err(Error::Write))
}

struct Puzzle(Grid<Square>);

impl Picture for Puzzle {
    fn size(&self) -> Size {
        self.0.size()
    }

    fn look(&self, pos: Pos) -> Look {
        let mut look = Look::filled(if self.0[pos] == Square::Black { 0x000000 } else { 0xFFFFFF });
        if let Square::Numbered(number) = self.0[pos] {
            look.corner = Some(number as usize);
        }
        look
    }
}
