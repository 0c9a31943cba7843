//! Lists the ways in which boards may lie on a sheet.
//!
//! An empty row or column may be a margin, or a part of a board that has no clues. Labels settle
//! that: every labelled row and column belongs to the board. Without labels there may be several
//! readings, and the reader's caller chooses one.

use gridcore::{Grid, Pos, Rect, Size};

use crate::board::{Board, NO_CLUE};

/// A board with fewer cells has one solution too often by chance, so it never overrules the plain
/// reading.
const MIN_AREA_TO_OVERRULE: usize = 25;

/// A field with nothing in it. Unlike a field with a `-`, it may lie outside the board.
pub(super) const EMPTY: u8 = b' ';

pub(super) struct Sheet {
    /// Each cell is spelled as in a [`Board`], or is [`EMPTY`].
    pub cells: Grid<u8>,
    /// The rows that have a blank line above them.
    pub breaks: Vec<usize>,
    pub has_row_labels: bool,
    pub has_column_labels: bool,
}

/// One way to read the sheet: the places of its boards.
type Reading = Vec<Rect>;

impl Sheet {
    /// The reading that leaves nothing out, if the sheet has one: the whole sheet as one board where
    /// labels or `rect` say so, and otherwise as squares below each other.
    pub fn plain(&self, rect: bool) -> Option<Reading> {
        let size = self.cells.size();
        if rect || (self.has_row_labels && self.has_column_labels) {
            return Some(vec![self.whole()]);
        }
        let squares = self.squares(size.cols, self.filled_in(0, size.rows)?);
        (squares.len() * size.cols == size.rows && self.fits_labels(&squares)).then_some(squares)
    }

    /// All the readings, with the likeliest first. There is at least one.
    pub fn readings(&self, rect: bool) -> Vec<Reading> {
        let size = self.cells.size();
        let Some(filled) = self.filled_in(0, size.rows) else { return vec![vec![self.whole()]] };

        let mut readings = vec![self.cut_at(&self.breaks)];
        readings.extend(self.with_margins(filled).map(|place| vec![place]));
        let right = filled.corner.col + filled.size.cols;
        readings.extend([right, size.cols].map(|side| self.squares(side, filled)));
        let empty_rows: Vec<_> = (1..size.rows).filter(|&row| self.is_empty(row)).collect();
        readings.push(self.cut_at(&empty_rows));
        readings.retain(|reading| !reading.is_empty() && self.fits_labels(reading));
        // Squares come before rectangles.
        let is_square = |it: &Rect| it.size.rows == it.size.cols;
        let (mut readings, rectangles): (Vec<_>, Vec<_>) =
            readings.into_iter().partition(|reading| reading.iter().all(is_square));
        readings.extend(rectangles);

        if let Some(plain) = self.plain(rect) {
            readings.retain(|reading| {
                *reading != plain && reading.iter().all(|it| it.size.area() >= MIN_AREA_TO_OVERRULE)
            });
            readings.insert(0, plain);
        }
        readings.dedup();
        readings
    }

    /// Whether each board of `reading` has all the labelled rows and all the labelled columns.
    fn fits_labels(&self, reading: &[Rect]) -> bool {
        reading.iter().all(|&place| self.stretched_to_labels(place) == place)
    }

    fn stretched_to_labels(&self, mut place: Rect) -> Rect {
        if self.has_row_labels {
            (place.corner.row, place.size.rows) = (0, self.cells.size().rows);
        }
        if self.has_column_labels {
            (place.corner.col, place.size.cols) = (0, self.cells.size().cols);
        }
        place
    }

    fn whole(&self) -> Rect {
        Rect { corner: Pos::new(0, 0), size: self.cells.size() }
    }

    pub fn has_clues(&self) -> bool {
        self.cells.cells().iter().any(u8::is_ascii_digit)
    }

    pub fn board(&self, Rect { corner, size }: Rect) -> Board {
        let field =
            |Pos { row, col }| self.cells[Pos { row: corner.row + row, col: corner.col + col }];
        let cell = |pos| if field(pos) == EMPTY { NO_CLUE } else { field(pos) };
        Board(Grid::from_fn(size, cell))
    }

    /// The rectangle `filled`, with or without one more row or column on each side, smallest first.
    /// A second empty row is never added, because no clue would see it.
    fn with_margins(&self, filled: Rect) -> impl Iterator<Item = Rect> + '_ {
        let mut places = Vec::new();
        for (top, rows) in widened(filled.corner.row, filled.size.rows, self.cells.size().rows) {
            for (left, cols) in widened(filled.corner.col, filled.size.cols, self.cells.size().cols)
            {
                places
                    .push(Rect { corner: Pos { row: top, col: left }, size: Size { rows, cols } });
            }
        }
        places.sort_by_key(|place| place.size.area());
        places.into_iter()
    }

    /// Squares from the top left corner down past `filled`, or none if the sheet is too short.
    fn squares(&self, side: usize, filled: Rect) -> Reading {
        let count = (filled.corner.row + filled.size.rows).div_ceil(side);
        let square =
            |index| Rect { corner: Pos { row: index * side, col: 0 }, size: Size::square(side) };
        (0..count).filter(|_| count * side <= self.cells.size().rows).map(square).collect()
    }

    /// Cuts the sheet above each of `rows`, and returns the filled rectangle of each part.
    fn cut_at(&self, rows: &[usize]) -> Reading {
        // Labelled rows are one board.
        let rows = if self.has_row_labels { &[] } else { rows };
        let edges = [&[0], rows, &[self.cells.size().rows]].concat();
        edges.windows(2).filter_map(|part| self.filled_in(part[0], part[1])).collect()
    }

    /// The smallest rectangle around the filled fields from row `top` to just above row `end`.
    /// A row or a column with a label counts as filled.
    fn filled_in(&self, top: usize, end: usize) -> Option<Rect> {
        let mut rows = (top..end).filter(|&row| !self.is_empty(row));
        let first_row = rows.next()?;
        let last_row = rows.next_back().unwrap_or(first_row);
        let is_filled = |&col: &usize| (top..end).any(|row| self.is_filled(row, col));
        let mut cols = (0..self.cells.size().cols).filter(is_filled);
        let first_col = cols.next()?;
        let last_col = cols.next_back().unwrap_or(first_col);
        let filled = Rect::between(Pos::new(first_row, first_col), Pos::new(last_row, last_col));
        Some(self.stretched_to_labels(filled))
    }

    fn is_empty(&self, row: usize) -> bool {
        !(0..self.cells.size().cols).any(|col| self.is_filled(row, col))
    }

    fn is_filled(&self, row: usize, col: usize) -> bool {
        self.cells[Pos { row, col }] != EMPTY
    }
}

/// The span with this `start` and `length`, and the same span grown by one at either end or at
/// both. Each is a start and a length, and stays within `0..limit`.
fn widened(start: usize, length: usize, limit: usize) -> impl Iterator<Item = (usize, usize)> {
    let starts = start.saturating_sub(1)..=start;
    let ends = start + length..=limit.min(start + length + 1);
    starts.flat_map(move |start| ends.clone().map(move |end| (start, end - start)))
}
