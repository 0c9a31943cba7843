//! Reads the partly filled grids that `explain --from` takes.

use std::io::Read;

use gridcore::{Error, Grid, Line, Lines, Size};

use crate::board::{Cell, Marks, MAX_SIDE};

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
