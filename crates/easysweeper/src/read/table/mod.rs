//! Reads boards as a spreadsheet saves them, with commas, semicolons or tabs between the cells.

mod sheet;
mod trimmed;

use std::ops::Range;
use std::rc::Rc;

use gridcore::{Error, Grid, Line, Rect, Size};

use self::sheet::{Sheet, EMPTY};
use super::form::Form;
use super::found::Found;
use super::input::Input;
use super::limits::checked_size;
use super::row::{self, Cells, Spelling};
use super::style::Style;
use super::{labels, rows, size_line, title};
use crate::board::{Board, MAX_SIDE};

/// Picks one of the ways to read a sheet, and returns its index. Each way is a list of boards, and
/// the likeliest comes first. Choosing well takes a solver, so the reader leaves it to its caller.
pub(crate) type Choose = fn(&mut dyn Iterator<Item = Vec<Board>>) -> usize;

/// Reads the table that starts on the next line, which is `first`. The `title` above it may label
/// its columns. If the table `follows_board` and has only empty rows, it is no board.
pub(super) fn read(
    input: &mut Input,
    first: &Line,
    title: Option<&Line>,
    follows_board: bool,
    style: Style,
    choose: Choose,
) -> Result<Found, Error> {
    let spelling = Spelling::of(first.text(), style);
    let fields = spelling.split(first.text());
    let (width, first_field) = (checked_size(first, 1, fields.len())?.cols, fields[0].into());
    let mut table =
        Table { spelling, width, first_field, style, rows: Vec::new(), labelled_rows: 0 };
    let uneven_row = input.look_ahead(|input| table.take_rows(input, first)).err();
    if uneven_row.is_some() {
        if let Some(board) = trimmed::read(input, spelling, style) {
            return Ok(Found::one(board, Some(first)));
        }
    }
    let column_labels = title.and_then(|it| labels::labelled_columns(&spelling.split(it.text())));
    let sheet = table.sheet(column_labels, uneven_row)?;
    let Size { rows, cols } = sheet.cells.size();
    input.skip_to(table.rows[rows - 1].end);
    if follows_board && row::is_empty(first) && !sheet.has_clues() {
        return Ok(Found::default());
    } else if rows == 1 && !style.rect && !row::is_empty(first) {
        return Err(rows::not_square(first, rows, cols));
    }

    let readings = sheet.readings(style.rect);
    let boards_of = |reading: &Vec<Rect>| reading.iter().map(|&it| sheet.board(it)).collect();
    let chosen = if readings.len() > 1 { choose(&mut readings.iter().map(boards_of)) } else { 0 };
    let is_inferred = readings.len() > 1 || Some(&readings[0]) != sheet.plain(style.rect).as_ref();
    let mut found = Found::default();
    for &place in &readings[chosen] {
        let (lines, size) = (&table.rows[place.corner.row..], place.size);
        checked_size(&lines[MAX_SIDE.min(size.rows - 1)].line, size.rows, size.cols)?;
        found.push(sheet.board(place), is_inferred.then_some(&lines[0].line));
    }
    Ok(found)
}

/// A run of lines that all have the same number of fields.
struct Table {
    spelling: Spelling,
    width: usize,
    /// The top left field. If the rows have labels, this is the first of them.
    first_field: String,
    style: Style,
    rows: Vec<Row>,
    /// How many of the rows, from the top, begin with labels that count up.
    labelled_rows: usize,
}

struct Row {
    line: Rc<Line>,
    after_blank: bool,
    /// The position in the input just past this row.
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
                self.labelled_rows += usize::from(self.has_next_label(&fields));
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

    /// Whether the table ends above `line`, the next one, even if that line has the right width.
    fn ends_above(&self, input: &mut Input, line: &Line, fields: &[&str]) -> bool {
        let style = self.style;
        let has_label = self.has_next_label(fields);
        // A labelled row such as `7,3,,,` looks like a size line, but is none.
        let is_surely_labelled = has_label && self.labelled_rows >= labels::MIN_LABELS;
        if self.fills_squares(self.width) && !is_surely_labelled {
            // A table that is too long for one board is a series of squares, and is read in parts.
            let is_too_long = self.rows.len() > MAX_SIDE;
            if is_too_long || !matches!(size_line::announced(input, style), Ok(None)) {
                return true;
            }
        }
        let is_row = fields.iter().all(|field| style.field(field).is_some());
        if is_row || has_label || labels::side_note(fields, style).is_some() {
            return self.rows.len() > 2 * MAX_SIDE;
        }
        match Form::of(line, style) {
            Some(Form::GameId | Form::List) => true,
            // A word among clues is a typo, not a caption.
            Some(Form::Table) if fields.iter().any(|field| style.is_clue(field)) => false,
            Some(Form::Table | Form::Rows) | None => {
                style.field(fields[0]).is_none() && title::is_title(line, style)
            }
        }
    }

    /// Whether `line`, which has another width, may come after the table instead of breaking it.
    fn may_end_above(&self, line: &Line) -> bool {
        let ends_in_separator = |row: &Row| self.fields(&row.line).last() == Some(&"");
        self.fills_squares(self.width)
            || (self.fills_squares(self.width - 1) && self.rows.iter().all(ends_in_separator))
            || (row::is_empty(line) && self.rows.len() >= self.width)
    }

    /// Whether every row so far has a label, and `fields` begin with the next one.
    fn has_next_label(&self, fields: &[&str]) -> bool {
        self.labelled_rows == self.rows.len()
            && fields.len() > 1
            && labels::is_in_series(&self.first_field, self.rows.len(), fields[0])
    }

    /// The columns that `labels` name, if all of the `data` columns beside those are empty.
    fn under_labels(&self, labels: Range<usize>, data: Range<usize>) -> Option<Range<usize>> {
        // Some programs write no corner above the rows' labels.
        let start = labels.start.max(data.start);
        let columns = start..start + labels.len();
        let is_rest_empty = |row: &Row| {
            let fields = self.fields(&row.line);
            data.clone().all(|column| columns.contains(&column) || fields[column].is_empty())
        };
        (columns.end <= data.end && self.rows.iter().all(is_rest_empty)).then_some(columns)
    }

    /// How many columns stand to the left of any notes. Notes count only if an empty column lies
    /// between them and the board.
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

    /// The table's cells, without its labels and notes. `fault` is an error in the row below it.
    ///
    /// If there is a fault, there or in a cell, the sheet has only the whole squares above it. So
    /// those are still answered, and the reader meets the fault again when it goes on.
    fn sheet(
        &self,
        column_labels: Option<Range<usize>>,
        mut fault: Option<Error>,
    ) -> Result<Sheet, Error> {
        // Under a corner, even a few numbers that count up are labels, and not clues.
        let has_corner = column_labels.as_ref().is_some_and(|columns| columns.start > 0);
        let (top, below) = self.rows.split_at(self.labelled_rows);
        let has_row_labels = top.len() >= if has_corner { 1 } else { labels::MIN_LABELS }
            && below.iter().all(|row| row::is_empty(&row.line));
        let lines = if has_row_labels { top } else { &self.rows };
        let data = usize::from(has_row_labels)..self.left_of_notes();
        let labelled = column_labels.and_then(|labels| self.under_labels(labels, data.clone()));
        let has_column_labels = labelled.is_some();
        let columns = labelled.unwrap_or(data);
        let cols = columns.len();
        let mut all = Vec::new();
        // Each square may have its own mark for no clue.
        for square in lines.chunks(cols) {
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
            if all.is_empty() || self.style.rect || has_row_labels {
                return Err(error);
            }
        }
        let rows = all.len() / cols;
        let breaks = (1..rows).filter(|&index| self.rows[index].after_blank).collect();
        let cells = Grid::from_vec(Size { rows, cols }, all);
        Ok(Sheet { cells, breaks, has_row_labels, has_column_labels })
    }
}
