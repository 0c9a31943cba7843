//! A grid from text, and as text.

use std::fmt;

use super::cells::Grid;
use crate::{Diagnostic, Error, Size};

impl Grid<char> {
    /// A grid with one row for each line of `text`. O(text).
    ///
    /// Every character is a cell, even a space. Lines end in LF or CRLF, and empty ones before and
    /// after the grid are skipped. A row of another length than the first is a located error.
    ///
    /// ```
    /// # use gridcore::{Grid, Size};
    /// assert_eq!(Grid::from_text("# #\n###\n")?.size(), Size::new(2, 3));
    /// let error = Grid::from_text("###\n##\n").unwrap_err();
    /// assert_eq!(error.to_string(), "2:3: expected a row of 3 cells; found 2");
    /// # Ok::<(), gridcore::Error>(())
    /// ```
    pub fn from_text(text: &str) -> Result<Self, Error> {
        let lines = text.trim_end_matches(['\r', '\n']).lines().zip(1..);
        let (mut size, mut cells) = (Size::new(0, 0), Vec::new());
        for (line, number) in lines.skip_while(|(line, _)| line.is_empty()) {
            cells.extend(line.chars());
            let found = cells.len() - size.area();
            if size.rows > 0 && found != size.cols {
                let message = format!("expected a row of {} cells; found {found}", size.cols);
                let column = found.min(size.cols) + 1;
                return Err(Error::Input(Diagnostic::at(number, column, &message)));
            }
            size = Size::new(size.rows + 1, found);
        }
        Ok(Self::from_vec(size, cells))
    }
}

/// Prints each row as a line, with nothing between its cells. A width, as in `{grid:3}`, applies to
/// each cell. O(cells).
impl<T: fmt::Display> fmt::Display for Grid<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for row in self.rows() {
            row.iter().try_for_each(|cell| cell.fmt(f))?;
            writeln!(f)?;
        }
        Ok(())
    }
}

impl<T: fmt::Display> Grid<T> {
    /// Prints as the grid does, but with `separator` between the cells of a row. O(cells).
    ///
    /// ```
    /// # use gridcore::{Grid, Size};
    /// let grid = Grid::from_vec(Size::square(2), vec![1, 20, 300, 4]);
    /// assert_eq!(format!("{}", grid.separated_by(" ")), "1 20\n300 4\n");
    /// assert_eq!(format!("{:3}", grid.separated_by("|")), "  1| 20\n300|  4\n");
    /// ```
    pub fn separated_by<'a>(&'a self, separator: &'a str) -> impl fmt::Display + 'a {
        Separated { grid: self, separator }
    }
}

struct Separated<'a, T> {
    grid: &'a Grid<T>,
    separator: &'a str,
}

impl<T: fmt::Display> fmt::Display for Separated<'_, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (pos, cell) in self.grid.enumerate() {
            cell.fmt(f)?;
            let is_last = pos.col + 1 == self.grid.size().cols;
            f.write_str(if is_last { "\n" } else { self.separator })?;
        }
        Ok(())
    }
}
