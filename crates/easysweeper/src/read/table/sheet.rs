//! Where the boards lie on a sheet.
//!
//! An empty row or column may be a margin, or a part of the board that has no clues, and the file
//! does not say which. The clues do: a board cut in the wrong place no longer works out.

use std::time::Duration;

use gridcore::{Grid, Pos, Rect, Size};

use crate::board::{Board, NO_CLUE};
use crate::clock::Clock;
use crate::doubt::Doubt;
use crate::read::style::Style;
use crate::search::Goal;
use crate::solve::Solving;

/// For all the readings of one sheet together.
const TIME_TO_CHOOSE: Duration = Duration::from_secs(1);
/// A board smaller than this works out too easily by chance to overrule the plain reading.
const MIN_TELLING_AREA: usize = 25;

/// A field with nothing in it. Unlike one with a `-`, it may lie outside the board.
pub(super) const EMPTY: u8 = b' ';

pub(super) struct Sheet {
    /// As in a board, or [`EMPTY`].
    pub cells: Grid<u8>,
    /// The rows that have a blank line above them.
    pub breaks: Vec<usize>,
}

/// One way to read the sheet: the places of its boards.
type Reading = Vec<Rect>;

impl Sheet {
    /// The likeliest reading whose boards all work out, or else the likeliest.
    pub fn boards(&self, Style { rect, timeout, .. }: Style) -> Reading {
        let size = self.cells.size();
        let whole = Rect { corner: Pos { row: 0, col: 0 }, size };
        let Some(filled) = self.filled_in(0, size.rows) else { return vec![whole] };

        let mut readings = vec![self.cut_at(&self.breaks)];
        readings.extend(self.with_margins(filled).map(|place| vec![place]));
        let right = filled.corner.col + filled.size.cols;
        readings.extend([right, size.cols].map(|side| self.squares(side, filled)));
        readings
            .push(self.cut_at(&Vec::from_iter((1..size.rows).filter(|&row| self.is_empty(row)))));
        readings.retain(|reading| !reading.is_empty());
        readings.sort_by_key(|reading| reading.iter().any(|it| it.size.rows != it.size.cols));

        let plain = if rect { vec![whole] } else { self.squares(size.cols, filled) };
        if plain.iter().map(|place| place.size.area()).sum::<usize>() == size.area() {
            readings.retain(|reading| {
                *reading != plain && reading.iter().all(|it| it.size.area() >= MIN_TELLING_AREA)
            });
            readings.insert(0, plain);
        }
        readings.dedup();
        let chosen = if readings.len() > 1 { self.choose(&readings, timeout) } else { None };
        readings.swap_remove(chosen.unwrap_or(0))
    }

    /// The first reading whose boards each have one solution, or else the first that may.
    fn choose(&self, readings: &[Reading], timeout: Duration) -> Option<usize> {
        let clock = Clock::start(timeout.min(TIME_TO_CHOOSE), 0, &|_| {});
        let mut undecided = None;
        for (index, reading) in readings.iter().enumerate() {
            match reading.iter().find_map(|&place| doubt(&self.board(place), &clock)) {
                None => return Some(index),
                Some(Doubt::GaveUp | Doubt::TooLarge) => undecided = undecided.or(Some(index)),
                Some(_) => {}
            }
        }
        undecided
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

    /// `filled` with no empty line or one on each side, smallest first. No clue would see a second.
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

    /// What is filled in each part, when the sheet is cut above each of `rows`.
    fn cut_at(&self, rows: &[usize]) -> Reading {
        let edges = [&[0], rows, &[self.cells.size().rows]].concat();
        edges.windows(2).filter_map(|part| self.filled_in(part[0], part[1])).collect()
    }

    /// The smallest rectangle around the filled fields from row `top` to just above row `end`.
    fn filled_in(&self, top: usize, end: usize) -> Option<Rect> {
        let mut rows = (top..end).filter(|&row| !self.is_empty(row));
        let first_row = rows.next()?;
        let last_row = rows.next_back().unwrap_or(first_row);
        let is_filled = |&col: &usize| (top..end).any(|row| self.is_filled(row, col));
        let mut cols = (0..self.cells.size().cols).filter(is_filled);
        let first_col = cols.next()?;
        let last_col = cols.next_back().unwrap_or(first_col);
        Some(Rect::between(Pos::new(first_row, first_col), Pos::new(last_row, last_col)))
    }

    fn is_empty(&self, row: usize) -> bool {
        !(0..self.cells.size().cols).any(|col| self.is_filled(row, col))
    }

    fn is_filled(&self, row: usize, col: usize) -> bool {
        self.cells[Pos { row, col }] != EMPTY
    }
}

/// A start and a length, and the same grown by one at either end or both, within `0..limit`.
fn widened(start: usize, length: usize, limit: usize) -> impl Iterator<Item = (usize, usize)> {
    let starts = start.saturating_sub(1)..=start;
    let ends = start + length..=limit.min(start + length + 1);
    starts.flat_map(move |start| ends.clone().map(move |end| (start, end - start)))
}

/// What speaks against `board` having exactly one solution. The basic rules need no time.
fn doubt(board: &Board, clock: &Clock) -> Option<Doubt> {
    let solving = Solving::start(board);
    if solving.finished().is_none() && clock.check().is_err() {
        return Some(Doubt::GaveUp);
    }
    solving.finish(Goal::Count, clock).doubt
}
