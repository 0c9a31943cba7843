//! Reads boards in which a space stands for no clue, when `--blank` has not said so.
//!
//! Spaces also indent rows and separate cells. So lines of only digits and spaces are tried both
//! ways: with spaces as cells, and with spaces as layout.

use std::rc::Rc;

use gridcore::{Error, Grid, Line, Size};

use super::found::Found;
use super::input::Input;
use super::row::{self, width};
use super::rows;
use super::size_line::{skip_blank_lines, two_numbers};
use super::style::Style;
use super::title;
use crate::board::{Board, MAX_SIDE, NO_CLUE};

/// Enough to see past the end of the largest board and its size line.
const MAX_LINES: usize = MAX_SIDE + 2;

pub(super) enum Spaces {
    /// Spaces stand for no clue. These are the boards, which end at this position in the input.
    AreCells(Found, usize),
    /// Spaces only indent rows or separate cells, at least up to this position in the input.
    AreLayout(usize),
}

/// Decides what spaces mean in the lines ahead. It is an error if both readings fit, or neither.
pub(super) fn decide(input: &mut Input, style: Style) -> Result<Spaces, Error> {
    let start = input.position();
    let (block, is_whole) = input.look_ahead(|input| block(input, style));
    let layout = Ok(Spaces::AreLayout(start + block.len()));
    if let Some(typo) = input.look_ahead(|input| typo_below(input, &block, style)) {
        return Err(typo);
    }
    let last_clues = block.iter().rposition(|line| !line.is_blank());
    let (Some(last_clues), true) = (last_clues, is_whole) else { return layout };

    let other_reading = input.look_ahead(|input| usual_size(input, start + last_clues, style));
    match (as_cells(&block, style), other_reading) {
        (Some((found, _)), Some(size)) if is_rival(&found.boards[0], size, style) => {
            Err(two_readings(&block[0], found.boards[0].size(), size))
        }
        (Some((found, lines)), None) => Ok(Spaces::AreCells(found, start + lines)),
        (None, None) => uneven_rows(&block).map_or(layout, Err),
        (_, Some(_)) => layout,
    }
}

fn two_readings(line: &Line, as_cells: Size, as_layout: Size) -> Error {
    let message = format!(
        "this board can be read two ways: as {}x{}, where a space stands for no clue, or as {}x{}, \
         where spaces only set the cells apart. Pass --blank ' ' for the first, or --blank - for \
         the second",
        as_cells.rows, as_cells.cols, as_layout.rows, as_layout.cols
    );
    line.error(line.text(), message)
}

/// Takes the lines ahead that hold only digits and spaces. Also returns whether there is anything
/// to decide. There is not if they have no space, or if a row with other marks follows them.
fn block(input: &mut Input, style: Style) -> (Vec<Rc<Line>>, bool) {
    let (mut lines, mut has_space) = (Vec::new(), false);
    while lines.len() < MAX_LINES {
        let next = input.next_if(|line| !line.text().is_empty() && !style.is_fence(line));
        let Some(line) = next else { break };
        if !line.text().chars().all(is_digit_or_space) {
            return (lines, has_space && title::is_title(&line, style));
        }
        has_space = has_space || line.text().contains(is_space);
        lines.push(line);
        // A contest board that shows every clue must not wait for the lines after it.
        if !has_space && lines.len() == width(&lines[0]) {
            break;
        }
    }
    (lines, has_space)
}

/// If the line below `block` would be one more row of it but for one typo, returns the error for
/// that typo.
fn typo_below(input: &mut Input, block: &[Rc<Line>], style: Style) -> Option<Error> {
    let last = block.last().filter(|_| block.iter().any(|line| is_irregular(line)))?;
    input.skip_to(input.position() + block.len());
    let line = input.peek().filter(|line| width(line) == width(last))?;
    match line.text().matches(|c| !is_digit_or_space(c)).collect::<Vec<_>>()[..] {
        [typo] if style.field(typo).is_none() => Some(style.bad_field(&line, typo)),
        _ => None,
    }
}

/// The size of the first board, if the lines up to position `last` can be read the usual way.
fn usual_size(input: &mut Input, last: usize, style: Style) -> Option<Size> {
    let mut first_size = None;
    while input.position() <= last {
        skip_blank_lines(input, None, style);
        let first = input.peek()?;
        first_size.get_or_insert(rows::read(input, &first, style).ok()?.size());
    }
    first_size
}

/// The boards of `block` if spaces are cells, and the lines that they take.
fn as_cells(block: &[Rc<Line>], style: Style) -> Option<(Found, usize)> {
    let (mut found, mut rest) = (Found::default(), block);
    let as_wide =
        |lines: &[Rc<Line>], cols| lines.iter().take_while(|it| width(it) == cols).count();
    while let Some(first) = rest.first() {
        let size = two_numbers(first)
            .filter(|size| size.rows > 0 && as_wide(&rest[1..], size.cols) == size.rows);
        rest = &rest[usize::from(size.is_some())..];
        let cols = width(&rest[0]);
        let group = &rest[..as_wide(rest, cols)];
        let may_go_on = block.len() == MAX_LINES && group.len() == rest.len();
        if cols > MAX_SIDE {
            return None;
        } else if may_go_on {
            let squares = group.chunks_exact(cols);
            rest = squares.remainder();
            found.boards.extend(squares.map(board));
            break;
        } else if group.iter().all(|line| line.is_blank()) {
            // These are blank lines that hold spaces, and no board.
        } else if size.is_some() {
            found.push(board(group), None);
        } else if group.len() == cols || (group.len() % cols == 0 && !style.rect) {
            found.boards.extend(group.chunks(cols).map(board));
        } else if group.len() == block.len() && group.len() <= MAX_SIDE && is_scattered(group) {
            found.push(board(group), (!style.rect).then_some(first));
        } else {
            return None;
        }
        rest = &rest[group.len()..];
    }
    (!found.boards.is_empty()).then_some((found, block.len() - rest.len()))
}

/// Whether the clues are scattered as in a puzzle. In a full board that is only spaced out or
/// indented, all rows have their spaces in the same columns, or all clues stand in every second
/// column.
fn is_scattered(lines: &[Rc<Line>]) -> bool {
    let gaps = |line: &Line| line.text().chars().map(is_space).collect::<Vec<_>>();
    let has_clue_in = |parity| {
        let clue_columns = |line| gaps(line).into_iter().skip(parity).step_by(2).any(|gap| !gap);
        lines.iter().any(|line| clue_columns(line))
    };
    let rows_differ = lines.iter().any(|line| gaps(line) != gaps(&lines[0]));
    rows_differ && (lines.iter().any(|line| line.is_blank()) || (has_clue_in(0) && has_clue_in(1)))
}

/// Whether `board`, read with spaces as cells, is as likely as the usual reading, which gives a
/// board of `usual_size`. The more of its rows are all spaces, the likelier it is.
fn is_rival(board: &Board, usual_size: Size, style: Style) -> bool {
    let Size { rows, cols } = board.size();
    let is_square = rows == cols && rows > 2;
    match board.0.rows().filter(|row| row.iter().all(|&cell| cell == NO_CLUE)).count() {
        _ if cols == usual_size.cols => false,
        // No row is all spaces, so take this reading only if it makes a square, and is much wider
        // than the usual one.
        0 => is_square && !style.rect && usual_size.cols > 1 && cols >= 2 * usual_size.cols,
        1 => is_square,
        _ => true,
    }
}

/// The error for lines that look like a board with spaces as cells, but differ in length.
fn uneven_rows(block: &[Rc<Line>]) -> Option<Error> {
    let irregular_lines = block.iter().filter(|line| is_irregular(line)).count();
    if irregular_lines < 2 {
        return None;
    }
    let widths: Vec<_> = block.iter().map(|line| width(line)).collect();
    let (odd, cols) = row::odd_one_out(&widths)?;
    let origin = "if a space stands for no clue. To pad rows that were trimmed, pass --blank ' '";
    let line = &block[odd];
    let end = &line.text()[line.text().len()..];
    Some(line.error(end, row::width_message(widths[odd], cols, origin)))
}

/// Whether `line` has spaces inside it, but not just one between each two digits.
fn is_irregular(line: &Line) -> bool {
    let words: Vec<_> = line.text().trim().split(is_space).collect();
    words.len() > 1 && words.iter().any(|word| word.len() != 1)
}

fn board(lines: &[Rc<Line>]) -> Board {
    let cell = |c| if is_space(c) { NO_CLUE } else { c as u8 };
    let cells = lines.iter().flat_map(|line| line.text().chars().map(cell)).collect();
    Board(Grid::from_vec(Size { rows: lines.len(), cols: width(&lines[0]) }, cells))
}

fn is_digit_or_space(c: char) -> bool {
    c.is_ascii_digit() || is_space(c)
}

fn is_space(c: char) -> bool {
    c == ' ' || c == '\u{A0}'
}
