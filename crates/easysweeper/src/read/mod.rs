//! Finds where each board starts and ends: square, under a `ROWS COLS` line, up to a blank line,
//! or on one line as a Mosaic game ID.

mod clean;
mod header;
mod mosaic;
mod row;

use std::io::Read;

use gridcore::{Diagnostic, Error, Grid, Line, Lines, Size};

use self::row::Spelling;
use crate::board::{Board, MAX_SIDE};

const LIMITS: &str = "a board is at most 4096 cells a side";

pub(crate) struct Boards<'a> {
    lines: Lines<'a>,
    rect: bool,
    /// Whether the last board had a size line.
    was_sized: bool,
}

impl<'a> Boards<'a> {
    /// Starts reading, past a title if there is one. An input with no data is an error.
    pub fn new(
        input: impl Read + 'a,
        rect: bool,
        note: impl FnMut(Diagnostic),
    ) -> Result<Self, Error> {
        let mut boards = Self { lines: Lines::new(input, LIMITS)?, rect, was_sized: false };
        boards.lines.allow_longer(mosaic::longest);
        match boards.first_line(None)?.0 {
            Some(first) if mosaic::is_id(&first) => boards.lines.unread(first),
            Some(first) => boards
                .lines
                .skip_if_title(first, |c| row::is_cell(c) || c == '"')
                .into_iter()
                .for_each(note),
            None => {}
        }
        match boards.first_line(None)?.0 {
            Some(first) => boards.lines.unread(first),
            None => return Err(boards.lines.empty_error("a board of clues 0-9 and '-'")),
        }
        Ok(boards)
    }

    pub fn may_wait(&self) -> bool {
        self.lines.may_wait()
    }

    pub fn next_board(&mut self) -> Result<Option<Board>, Error> {
        if !self.rect {
            if let Some(board) = self.lines.take_raw(clean::square)? {
                return Ok(Some(board));
            }
        }
        let (Some(line), after_blank) = self.first_line(None)? else { return Ok(None) };
        let follows_sized = std::mem::take(&mut self.was_sized) && !after_blank;
        if mosaic::is_id(&line) {
            return mosaic::parse(&line).map(Some);
        }
        let Some(size) = self.header(&line)? else {
            if self.rect && follows_sized {
                return Err(
                    line.whole_error("more rows than the size line says; expected a blank line")
                );
            }
            return self.rows(&line, None).map(Some);
        };
        self.was_sized = true;
        let board = self.first_line(Some(size))?.0.map(|first| self.rows(&first, Some(size)));
        match board.transpose()? {
            Some(board) if board.size() == size => Ok(Some(board)),
            short => Err(line.whole_error(format!(
                "too few rows: this line announces {}, but the input ends after {}",
                size.rows,
                short.map_or(0, |board| board.size().rows)
            ))),
        }
    }

    /// The line that starts a board, and whether blank ones came before it.
    ///
    /// A line of tabs alone is blank, unless it tops a tab-separated board as a row without clues.
    fn first_line(&mut self, size: Option<Size>) -> Result<(Option<Line>, bool), Error> {
        let (mut tabbed, mut width) = (Vec::new(), None);
        let mut blanks = 0;
        loop {
            match self.lines.next_line()? {
                Some(line) if line.is_blank() => {
                    blanks += 1;
                    if row::tab_width(&line) != width || tabbed.len() == MAX_SIDE {
                        tabbed.clear();
                    }
                    width = row::tab_width(&line);
                    tabbed.extend(width.map(|_| line));
                    if size
                        .is_some_and(|size| width == Some(size.cols) && tabbed.len() == size.rows)
                    {
                        break;
                    }
                }
                Some(line) if width.is_some() && row::tab_width(&line) == width => {
                    self.lines.unread(line);
                    break;
                }
                other => return Ok((other, blanks > 0)),
            }
        }
        let after_blank = blanks > tabbed.len();
        tabbed.into_iter().rev().for_each(|line| self.lines.unread(line));
        Ok((self.lines.next_line()?, after_blank))
    }

    /// Reads a board from its `first` row on. With a `size`, it may come back short of rows.
    fn rows(&mut self, first: &Line, size: Option<Size>) -> Result<Board, Error> {
        let spelling = Spelling::of(first);
        let mut cells = row::cells(first, spelling)?;
        let cols = size.map_or(cells.len(), |size| size.cols);
        let origin =
            if size.is_some() { "as the size line says" } else { "as in the board's first row" };
        row::check_width(first, cells.len(), cols, origin)?;
        checked_size(first, 1, cols)?;
        let wanted = size.map(|size| size.rows).or((!self.rect).then_some(cols));
        let tabbed = row::tab_width(first);
        let mut rows = 1;
        while Some(rows) != wanted {
            let Some(line) = self.lines.next_line()? else { break };
            if !line.is_blank() || (tabbed.is_some() && row::tab_width(&line) == tabbed) {
                let own = Spelling::of(&line);
                if own != spelling && header::two_numbers(&line).is_some() {
                    let message = "this looks like a size line; expected a row of the board above";
                    return Err(line.whole_error(message));
                }
                // Where the tabs line up, a cell that is too long is the fault.
                let lines_up = tabbed == Some(line.text().split('\t').count());
                let row = row::cells(&line, if lines_up { spelling } else { own })?;
                row::check_width(&line, row.len(), cols, origin)?;
                cells.extend(row);
                rows = checked_size(&line, rows + 1, cols)?.rows;
            } else if wanted.is_none() {
                break;
            }
        }
        if size.is_none() && !self.rect && rows < cols {
            return Err(first.whole_error(format!(
                "too few rows: the board that starts here has {rows}; expected {cols}, since \
                 boards are square. For a rectangle, put a 'ROWS COLS' line above it or pass --rect"
            )));
        }
        Ok(Board(Grid::from_vec(Size { rows, cols }, cells)))
    }
}

fn checked_size(line: &Line, rows: usize, cols: usize) -> Result<Size, Error> {
    if rows.max(cols) > MAX_SIDE {
        Err(line.whole_error(format!("the board is too large; {LIMITS}")))
    } else if rows.min(cols) == 0 {
        Err(line.whole_error("the board has no cells; expected at least 1 row and 1 column"))
    } else {
        Ok(Size { rows, cols })
    }
}
