//! Boards as pictures: clues over dark mines, light safe cells and blue-grey unknown ones.

use std::io::{self, BufWriter, Read, Write};

use gridcore::svg::{self, Look, Picture};
use gridcore::{Error, Grid, Pos, Size};

use crate::batch::each_board;
use crate::board::{Board, Cell};
use crate::deduce::Step;
use crate::notice::Notice;
use crate::options::Options;

/// Writes one document with a strip of frames for each board. A document starts with its size, so
/// the frames are kept until the input ends.
pub(crate) fn draw_each(
    input: impl Read,
    output: impl Write,
    options: &Options,
    notify: &dyn Fn(Notice),
    mut draw: impl FnMut(usize, Board) -> io::Result<(Vec<Frame>, Vec<Notice>)>,
) -> Result<bool, Error> {
    let mut strips = Vec::new();
    let result = each_board(input, io::sink(), options, notify, |number, board, _| {
        let (strip, complaints) = draw(number, board)?;
        strips.push(strip);
        Ok(complaints)
    });
    if strips.is_empty() {
        return result;
    }
    let mut output = BufWriter::new(output);
    let written =
        svg::write(&mut output, strips.iter().map(Vec::as_slice)).and_then(|()| output.flush());
    result.and_then(|all_solved| written.map(|()| all_solved).map_err(Error::Write))
}

/// A board at one moment.
pub(crate) struct Frame {
    pub board: Board,
    pub cells: Grid<Cell>,
    /// The step just taken, whose clues are ringed and whose cells are tinted.
    pub step: Option<Step>,
    pub caption: Vec<String>,
}

impl Picture for Frame {
    fn size(&self) -> Size {
        self.board.size()
    }

    fn look(&self, pos: Pos) -> Look {
        let is_new = self.step.iter().flat_map(Step::settled).any(|(at, _)| at == pos);
        let mut look = Look::filled(match (self.cells[pos], is_new) {
            (Cell::Mine, false) => 0x22252B,
            (Cell::Mine, true) => 0x8A3B00,
            (Cell::Safe, false) => 0xFFFFFF,
            (Cell::Safe, true) => 0xFFE9A0,
            (Cell::Unknown, _) => 0xA9BDD6,
        });
        look.ink = if self.cells[pos] == Cell::Mine { 0xFFFFFF } else { 0x000000 };
        look.centre = self.board.clue(pos).map(usize::from);
        look.ring = self.step.as_ref().filter(|step| step.clues().contains(&pos)).map(|_| 0xFF3B30);
        look
    }

    fn caption(&self) -> Vec<String> {
        self.caption.clone()
    }
}
