//! Reads the input under `--blank ' '`, where all lines are rows of one board. An editor may have
//! trimmed the spaces at their ends, so short rows are padded.

use std::rc::Rc;

use gridcore::{Error, Grid, Line, Size};

use super::found::Found;
use super::input::Input;
use super::limits::checked_size;
use super::row::{width, Cells};
use super::size_line::two_numbers;
use super::style::Style;
use crate::board::{Board, MAX_SIDE, NO_CLUE};

/// Reads to the end of the input or of its fence.
pub(super) fn read(input: &mut Input, style: Style) -> Result<Found, Error> {
    let mut lines = Vec::new();
    while let Some(line) = input.next_if(|line| !style.is_fence(line)) {
        if !line.text().is_empty() {
            // This line is not counted yet, which leaves room for a size line.
            checked_size(&line, lines.len().max(1), width(&line))?;
        }
        lines.extend((lines.len() <= MAX_SIDE).then_some(line));
    }
    let announced = announced(&lines);
    let rows = &lines[usize::from(announced.is_some())..];
    let size = announced.unwrap_or_else(|| infer_size(rows, style));
    checked_size(&lines[0], size.rows, size.cols)?;

    let mut cells = Cells::new(style);
    for (index, line) in rows.iter().take(size.rows).enumerate() {
        let fields: Vec<_> = line.text().split_inclusive(|_| true).map(trim_space).collect();
        cells.push(line, &fields)?;
        cells.bytes.resize((index + 1) * size.cols, NO_CLUE);
    }
    cells.bytes.resize(size.area(), NO_CLUE);
    let is_written_in_full =
        rows.len() == size.rows && rows.iter().all(|line| width(line) == size.cols);
    let is_inferred = announced.is_none() && !is_written_in_full;
    let board = Board(Grid::from_vec(size, cells.bytes));
    Ok(Found::one(board, is_inferred.then_some(&lines[0])))
}

/// The size that the first line states, if it is a size line and the other lines fit it. One row or
/// column may be missing, because trimming hides a last one that has no clues.
fn announced(lines: &[Rc<Line>]) -> Option<Size> {
    let (first, rows) = lines.split_first()?;
    let size = two_numbers(first)?;
    let found = extent(rows);
    let fits = |found, announced: usize| found == announced || found + 1 == announced;
    let is_plain = first.text() == format!("{} {}", size.rows, size.cols);
    let is_square_as_row = lines.len() == found.cols && size.rows.max(size.cols) < 5;
    (is_plain && !is_square_as_row && fits(found.rows, size.rows) && fits(found.cols, size.cols))
        .then_some(size)
}

/// The size of a board with no size line. Trimming hides a last column that has no clues, and makes
/// such a last row look like a spare empty line. So one of each may be added. A board with one
/// solution never has two, since no clue would see the outer one.
fn infer_size(lines: &[Rc<Line>], style: Style) -> Size {
    let Size { mut rows, mut cols } = extent(lines);
    let is_framed = lines[0].text().is_empty();
    if rows < lines.len() && (is_framed || (rows + 1 == cols && !style.rect)) {
        rows += 1;
    }
    let is_trimmed = !lines.iter().any(|line| line.text().ends_with(' '));
    if is_trimmed && cols + 1 == rows && !style.rect {
        cols += 1;
    }
    Size { rows, cols }
}

/// How many lines there are down to the last one that is not empty, and how long the longest is.
fn extent(lines: &[Rc<Line>]) -> Size {
    let rows = lines.iter().rposition(|line| !line.text().is_empty()).map_or(0, |last| last + 1);
    Size { rows, cols: lines.iter().map(|line| width(line)).max().unwrap_or(0) }
}

/// A tab stays, and is refused, since nobody knows how many cells it stands for.
fn trim_space(field: &str) -> &str {
    field.trim_start_matches([' ', '\u{A0}'])
}
