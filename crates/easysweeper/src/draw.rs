//! Boards as pictures: clues over dark mines, light safe cells and blue-grey unknown ones.

use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, BufWriter, Write};

use gridcore::svg::{self, Look, Picture};
use gridcore::{Grid, Pos, Size};

use crate::board::{Board, Cell};

/// Draws `boards` as blank puzzles, black on white, in one SVG document of about a page's shape.
pub fn puzzles_svg(boards: &[Board], mut output: impl Write) -> io::Result<()> {
    let blank = |(board, number): (&Board, usize)| {
        let white = Grid::filled(board.size(), Cell::Safe);
        Frame::new(board.clone(), white, &[format!("puzzle {number}")])
    };
    let frames: Vec<_> = boards.iter().zip(1..).map(blank).collect();
    let columns = (frames.len() as f64 / std::f64::consts::SQRT_2).sqrt().round().max(1.0);
    write(&mut output, frames.chunks(columns as usize).collect())
}

/// Writes one SVG document, in which each of `strips` is a row of frames. It is not generic, so
/// that the drawing code is compiled only once.
pub(crate) fn write(output: &mut dyn Write, strips: Vec<&[Frame]>) -> io::Result<()> {
    let mut output = BufWriter::new(output);
    svg::write(&mut output, strips).and_then(|()| output.flush())
}

/// One picture: a board, what is known of it at one moment, and a caption.
pub(crate) struct Frame {
    board: Board,
    pub cells: Grid<Cell>,
    pub ringed: BTreeSet<Pos>,
    pub tints: BTreeMap<Pos, Tint>,
    pub caption: Vec<String>,
    pub has_coordinates: bool,
}

/// A colour that shows which part a cell plays in a step.
#[derive(Clone, Copy)]
pub(crate) enum Tint {
    /// The step settled it.
    New,
    /// Both clues of a pair see it.
    Shared,
    /// The cell would have this value if the chain's supposition held. The number says which link
    /// of the chain shows that.
    Supposed(Cell, usize),
}

impl Frame {
    /// Each of `sentences` starts a line of the caption.
    pub fn new(board: Board, cells: Grid<Cell>, sentences: &[String]) -> Self {
        const CHARACTERS_PER_CELL: usize = 4;
        // A long caption may be wider than a small board, or it would be a column of single words.
        let narrowest = if sentences.len() > 1 { 48 } else { 24 };
        let width = (CHARACTERS_PER_CELL * board.size().cols).max(narrowest);
        let caption = sentences.iter().flat_map(|sentence| wrapped(sentence, width)).collect();
        let (ringed, tints) = Default::default();
        Self { board, cells, ringed, tints, caption, has_coordinates: false }
    }
}

fn wrapped(sentence: &str, width: usize) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for word in sentence.split(' ') {
        match lines.last_mut() {
            Some(line) if line.len() + word.len() < width => *line += &format!(" {word}"),
            Some(_) => lines.push(format!("  {word}")),
            None => lines.push(word.into()),
        }
    }
    lines
}

impl Picture for Frame {
    fn size(&self) -> Size {
        self.board.size()
    }

    fn look(&self, pos: Pos) -> Look {
        const BLACK: u32 = 0x000000;
        const WHITE: u32 = 0xFFFFFF;
        const RED: u32 = 0xFF3B30;
        let tint = self.tints.get(&pos).copied();
        let (fill, ink) = match (self.cells[pos], tint) {
            (_, Some(Tint::Shared)) => (0x9ED9A6, BLACK),
            (_, Some(Tint::Supposed(Cell::Mine, _))) => (0x6A3FA0, WHITE),
            (_, Some(Tint::Supposed(..))) => (0xEBD9FF, BLACK),
            (Cell::Mine, Some(Tint::New)) => (0x8A3B00, WHITE),
            (Cell::Safe, Some(Tint::New)) => (0xFFE9A0, BLACK),
            (Cell::Mine, None) => (0x22252B, WHITE),
            (Cell::Safe, None) => (WHITE, BLACK),
            (Cell::Unknown, _) => (0xA9BDD6, BLACK),
        };
        let mut look = Look::filled(fill);
        look.ink = ink;
        look.centre = self.board.clue(pos).map(usize::from);
        look.ring = self.ringed.contains(&pos).then_some(RED);
        if let Some(Tint::Supposed(_, link)) = tint {
            look.corner = Some(link);
        }
        look
    }

    fn caption(&self) -> Vec<String> {
        self.caption.clone()
    }

    fn has_coordinates(&self) -> bool {
        self.has_coordinates
    }
}
