//! The result of solving one board.

use std::io::{self, Write};

use gridcore::Grid;

use super::basic::Tiles;
use crate::board::{Cell, Doubt, Level};

/// A board's cells, as far as they are proved. A cell can be unknown only if `doubt` says why.
pub(crate) struct Answer {
    pub cells: Cells,
    /// The highest level that had to run.
    pub level: Level,
    pub doubt: Option<Doubt>,
}

impl Answer {
    pub fn is_unsolvable(&self) -> bool {
        matches!(self.doubt, Some(Doubt::Unsolvable { .. }))
    }
}

pub(crate) enum Cells {
    /// The basic rules settled every cell. The cells stay as bits, because unpacking them would
    /// take longer than solving did.
    Packed(Tiles),
    Plain(Grid<Cell>),
}

impl Cells {
    pub fn into_grid(self) -> Grid<Cell> {
        match self {
            Self::Packed(tiles) => tiles.cells(),
            Self::Plain(cells) => cells,
        }
    }

    /// The cells as a grid. They are unpacked on the first call, and then stay so.
    pub fn unpacked(&mut self) -> &Grid<Cell> {
        match self {
            Self::Plain(cells) => cells,
            Self::Packed(tiles) => {
                *self = Self::Plain(tiles.cells());
                self.unpacked()
            }
        }
    }

    pub fn write(&self, out: &mut impl Write) -> io::Result<()> {
        match self {
            Self::Packed(tiles) => tiles.write(out),
            Self::Plain(cells) => write_cells(cells, out),
        }
    }
}

pub(crate) fn write_cells(cells: &Grid<Cell>, out: &mut impl Write) -> io::Result<()> {
    for row in cells.rows() {
        let text: Vec<u8> = row.iter().map(|&cell| cell as u8).chain(*b"\n").collect();
        out.write_all(&text)?;
    }
    Ok(())
}
