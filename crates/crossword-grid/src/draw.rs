//! The statement's drawing. Squares are two characters wide, or as wide as the highest number.

use std::io::{self, Write};

use gridcore::Grid;

use crate::number::{highest, Square};

pub(crate) fn draw(grid: &Grid<Square>, out: &mut impl Write) -> io::Result<()> {
    let width = highest(grid).to_string().len().max(2);
    let border = format!(" {}", "-".repeat(width)).repeat(grid.size().cols);
    let (black, blank) = ("X".repeat(width), " ".repeat(width));
    writeln!(out, "{border}")?;
    for row in grid.rows() {
        for square in row {
            out.write_all(b"|")?;
            match square {
                Square::Black => out.write_all(black.as_bytes())?,
                Square::Blank => out.write_all(blank.as_bytes())?,
                Square::Numbered(number) => write!(out, "{number:>width$}")?,
            }
        }
        writeln!(out, "|\n{border}")?;
    }
    Ok(())
}
