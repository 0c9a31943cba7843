//! A person's partly filled grids, and what can be wrong with them.

use std::fmt;
use std::io::Read;

use gridcore::{Error, Grid, Line, Lines, Pos, Size};

use crate::board::{place_in_words, Cell, MAX_SIDE};

/// Partly filled grids, for the first boards of an input in turn.
#[derive(Clone, Debug, Default)]
pub struct Marks(pub(crate) Vec<Grid<Cell>>);

impl Marks {
    /// Reads grids as answers are written: rows of `M` for a mine, `.` for safe and `?` for not yet
    /// known, with a blank line between two grids. Spaces and the case of `M` do not matter.
    pub fn read(input: impl Read) -> Result<Self, Error> {
        let mut lines = Lines::new(input, "a grid is at most 4096 cells a side")?;
        let mut grids = Vec::new();
        while let Some(line) = lines.next_line()? {
            if !line.is_blank() {
                grids.push(read_grid(&line, &mut lines)?);
            }
        }
        if grids.is_empty() {
            return Err(lines.empty_error("a grid of 'M', '.' and '?'"));
        }
        Ok(Self(grids))
    }
}

fn read_grid(first: &Line, lines: &mut Lines) -> Result<Grid<Cell>, Error> {
    let mut cells = read_row(first)?;
    let mut size = Size { rows: 1, cols: cells.len() };
    while let Some(line) = lines.next_line()?.filter(|line| !line.is_blank()) {
        let row = read_row(&line)?;
        if row.len() != size.cols {
            let (found, cols) = (row.len(), size.cols);
            let message = format!("this row's length is {found}; expected {cols}, as in the first");
            return Err(line.whole_error(message));
        } else if size.rows.max(size.cols) > MAX_SIDE {
            return Err(line.whole_error("the grid is larger than any board"));
        }
        cells.extend(row);
        size.rows += 1;
    }
    Ok(Grid::from_vec(size, cells))
}

fn read_row(line: &Line) -> Result<Vec<Cell>, Error> {
    let marks = line.text().char_indices().filter(|(_, c)| !c.is_whitespace());
    let cell = |(at, c): (usize, char)| match c {
        'M' | 'm' => Ok(Cell::Mine),
        '.' => Ok(Cell::Safe),
        '?' => Ok(Cell::Unknown),
        _ => {
            let expected = "'M' for a mine, '.' for safe or '?' for not yet known";
            Err(line.error(&line.text()[at..], format!("found '{c}'; expected {expected}")))
        }
    };
    marks.map(cell).collect()
}

/// Why a board cannot be explained from its marks. It prints as the rest of "board 1 ...".
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct BadMarks(pub(crate) Mistake);

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Mistake {
    /// No solution has any of these marks.
    Wrong(Vec<(Pos, Cell)>),
    /// Each of these marks fits some solution, but none fits them all.
    Clashing(Vec<(Pos, Cell)>),
    Misfit {
        board: Size,
        grid: Size,
    },
    NoBoard,
}

impl Mistake {
    /// The marks to blame.
    pub fn marks(&self) -> &[(Pos, Cell)] {
        match self {
            Self::Wrong(marks) | Self::Clashing(marks) => marks,
            Self::Misfit { .. } | Self::NoBoard => &[],
        }
    }
}

impl fmt::Display for BadMarks {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.0 {
            Mistake::Wrong(marks) if marks.len() == 1 => f.write_str("has a wrong mark")?,
            Mistake::Wrong(marks) => write!(f, "has {} wrong marks", marks.len())?,
            Mistake::Clashing(_) => {
                f.write_str("has several solutions, but none with all of these marks")?
            }
            Mistake::Misfit { board, grid } => write!(
                f,
                "is {}x{}, but its grid of marks is {}x{}",
                board.rows, board.cols, grid.rows, grid.cols
            )?,
            Mistake::NoBoard => f.write_str("has a grid of marks, but is not in the input")?,
        }
        self.0.marks().iter().try_for_each(|&(pos, cell)| {
            write!(f, "\n  the '{}' at {}", char::from(cell as u8), place_in_words(pos))
        })
    }
}
