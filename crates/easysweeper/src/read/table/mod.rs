//! Boards as a spreadsheet saves them, with commas, semicolons or tabs between the cells.

mod sheet;
mod trimmed;

use std::rc::Rc;

use gridcore::{Diagnostic, Error, Grid, Line, Size};

use self::sheet::{Sheet, EMPTY};
use super::form::Form;
use super::input::Input;
use super::limits::checked_size;
use super::row::{self, Cells, Spelling};
use super::style::Style;
use super::{labels, rows, size_line, title};
use crate::board::{Board, MAX_SIDE};

/// Reads the table that starts on the next line, which is `first`. Also returns a note if its
/// boards are not simply the whole of it. Empty rows that `follow_board` hold none.
pub(super) fn read(
    input: &mut Input,
    first: &Line,
    follow_board: bool,
    style: Style,
) -> Result<(Vec<Board>, Option<Diagnostic>), Error> {
    let spelling = Spelling::of(first.text(), style);
    let fields = spelling.split(first.text());
    let (width, first_field) = (checked_size(first, 1, fields.len())?.cols, fields[0].into());
    let mut table = Table { spelling, width, first_field, style, rows: Vec::new() };
    let taken = input.look_ahead(|input| table.take_rows(input, first));
    if let Some(board) = taken.is_err().then(|| trimmed::read(input, spelling, style)).flatten() {
        let note = row::size_note(first, board.size());
        return Ok((vec![board], Some(note)));
    }
    let sheet = table.sheet(taken.err())?;
    let Size { rows, cols } = sheet.cells.size();
    input.skip_to(table.rows[rows - 1].end);
    if follow_board && row::is_empty(first) && !sheet.has_clues() {
        return Ok((Vec::new(), None));
    } else if rows == 1 && !style.rect && !row::is_empty(first) {
        return Err(rows::not_square(first, rows, cols));
    }

    let places = sheet.boards(style);
    let mut note = None;
    for place in &places {
        let (lines, size) = (&table.rows[place.corner.row..], place.size);
        checked_size(&lines[MAX_SIDE.min(size.rows - 1)].line, size.rows, size.cols)?;
        let plain = Size { rows: if style.rect { rows } else { cols }, cols };
        if size != plain || places.len() * size.rows != rows {
            note.get_or_insert_with(|| row::size_note(&lines[0].line, size));
        }
    }
    Ok((places.into_iter().map(|place| sheet.board(place)).collect(), note))
}

/// Lines with the same number of fields.
struct Table {
    spelling: Spelling,
    width: usize,
    /// It may be the first of the rows' labels.
    first_field: String,
    style: Style,
    rows: Vec<Row>,
}

struct Row {
    line: Rc<Line>,
    after_blank: bool,
    /// The input's position below it.
    end: usize,
}

impl Table {
    fn fields<'a>(&self, line: &'a Line) -> Vec<&'a str> {
        self.spelling.for_row(line.text(), self.width, self.style).split(line.text())
    }

    /// Takes rows from the `first` on. Fails if the table goes on with one of another width.
    fn take_rows(&mut self, input: &mut Input, first: &Line) -> Result<(), Error> {
        let (style, mut blank_lines) = (self.style, 0);
        while let Some(line) = input.peek().filter(|line| !style.is_fence(line)) {
            let fields = self.fields(&line);
            if line.is_blank() && fields.len() != self.width {
                blank_lines += 1;
                if style.rect || blank_lines > MAX_SIDE {
                    break;
                }
                input.next_line();
                continue;
            }
            if !self.rows.is_empty() && self.ends_above(input, &line, &fields) {
                break;
            }
            input.next_line();
            if fields.len() == self.width {
                let after_blank = std::mem::take(&mut blank_lines) > 0;
                self.rows.push(Row { line: Rc::clone(&line), after_blank, end: input.position() });
            } else if blank_lines > 0 || self.may_end_above(&line) {
                break;
            } else {
                return Err(rows::uneven_error(input, first, self.rows.len(), &line, style));
            }
        }
        Ok(())
    }

    fn fills_squares(&self, side: usize) -> bool {
        !self.style.rect && self.rows.len().checked_rem(side) == Some(0)
    }

    /// Whether `line`, the next one, is no row of this table, whatever its width.
    fn ends_above(&self, input: &mut Input, line: &Line, fields: &[&str]) -> bool {
        let style = self.style;
        // A table too long for one board is a series of squares, and is read in parts.
        let is_enough = self.rows.len() > MAX_SIDE;
        if self.fills_squares(self.width)
            && (is_enough || !matches!(size_line::announced(input, style), Ok(None)))
        {
            return true;
        }
        let is_row = fields.iter().all(|field| style.field(field).is_some())
            || labels::is_in_series(&self.first_field, self.rows.len(), fields[0])
            || labels::side_note(fields, style).is_some();
        if is_row {
            return self.rows.len() > 2 * MAX_SIDE;
        }
        match Form::of(line, style) {
            Form::GameId | Form::List => true,
            // A word among clues is a typo, not a caption.
            Form::Table if fields.iter().any(|field| style.is_clue(field)) => false,
            _ => style.field(fields[0]).is_none() && title::is_title(line, style),
        }
    }

    /// Whether `line`, which has another width, may come after the table instead of breaking it.
    fn may_end_above(&self, line: &Line) -> bool {
        let ends_in_separator = |row: &Row| self.fields(&row.line).last() == Some(&"");
        self.fills_squares(self.width)
            || (self.fills_squares(self.width - 1) && self.rows.iter().all(ends_in_separator))
            || (row::is_empty(line) && self.rows.len() >= self.width)
    }

    fn has_row_labels(&self) -> bool {
        let has_label = |(index, row): (usize, &Row)| {
            labels::is_in_series(&self.first_field, index, self.fields(&row.line)[0])
        };
        self.rows.len() >= labels::MIN_LABELS && self.rows.iter().enumerate().all(has_label)
    }

    /// How many columns stand to the left of the notes. An empty column must set those off.
    fn left_of_notes(&self) -> usize {
        let rows = || self.rows.iter().map(|row| self.fields(&row.line));
        let has_words = |row: &&Row| row.line.text().contains(char::is_alphabetic);
        let note_in = |row: &Row| labels::side_note(&self.fields(&row.line), self.style);
        let note = self.rows.iter().filter(has_words).filter_map(note_in).min();
        // Clues among the notes may be another board, which must not be lost.
        let is_clue = |field: &&str| self.style.is_clue(field);
        let is_aside = |&note: &usize| {
            rows().all(|fields| fields[note - 1].is_empty() && !fields[note..].iter().any(is_clue))
        };
        note.filter(is_aside).unwrap_or(self.width)
    }

    /// The cells. If there is a fault, in them or below them, only the squares above it: those are
    /// still answered, and reading on meets the fault again.
    fn sheet(&self, mut fault: Option<Error>) -> Result<Sheet, Error> {
        let columns = usize::from(self.has_row_labels())..self.left_of_notes();
        let cols = columns.len();
        let mut all = Vec::new();
        // Each square may have its own mark for no clue.
        for square in self.rows.chunks(cols) {
            let mut cells = Cells::new(self.style);
            let push = |row: &Row| {
                let (fields, start) = (&self.fields(&row.line)[columns.clone()], cells.bytes.len());
                cells.push(&row.line, fields)?;
                for (cell, field) in cells.bytes[start..].iter_mut().zip(fields) {
                    if field.is_empty() {
                        *cell = EMPTY;
                    }
                }
                Ok(())
            };
            if let Err(error) = square.iter().try_for_each(push) {
                fault = Some(error);
                break;
            }
            all.extend(cells.bytes);
        }
        if let Some(error) = fault {
            all.truncate(all.len() - all.len() % (cols * cols));
            if all.is_empty() || self.style.rect {
                return Err(error);
            }
        }
        let rows = all.len() / cols;
        let breaks = (1..rows).filter(|&index| self.rows[index].after_blank).collect();
        Ok(Sheet { cells: Grid::from_vec(Size { rows, cols }, all), breaks })
    }
}
