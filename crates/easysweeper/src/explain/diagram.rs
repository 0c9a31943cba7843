//! A hint's board as text: the clues beside the cells, both with their coordinates.

use std::io::{self, Write};
use std::ops::Range;

use gridcore::{Grid, Pos};

use crate::board::{Board, Cell};
use crate::solve::deduce::Step;

/// A larger board is cut down to the step's surroundings. Two of this width fit 80 columns.
const SIDE: usize = 12;

/// Draws the board after `step`. `cells` are those known before it.
pub(super) fn write(
    out: &mut impl Write,
    board: &Board,
    cells: &Grid<Cell>,
    step: &Step,
) -> io::Result<()> {
    let clues = step.clues();
    let rows = span(clues.iter().map(|pos| pos.row), board.size().rows);
    let cols = span(clues.iter().map(|pos| pos.col), board.size().cols);
    let (row_width, col_width) =
        (rows.end.to_string().len(), (cols.end.to_string().len() + 1).max(3));

    let clue = |pos: Pos| match char::from(board.0[pos]) {
        clue if clues.contains(&pos) => format!("({clue})"),
        other => format!("{other} "),
    };
    let cell = |pos: Pos| match step.settled().find(|&(at, _)| at == pos) {
        Some((_, new)) => format!("[{}]", char::from(new as u8)),
        None => format!("{} ", char::from(cells[pos] as u8)),
    };
    let across = |text: &dyn Fn(usize) -> String| -> String {
        cols.clone().map(|col| format!("{:>col_width$}", text(col))).collect()
    };
    let mut line = |label: &str, left: &str, right: &str| {
        let half = cols.len() * col_width;
        writeln!(out, "{}", format!("{label:>row_width$} {left:half$}   {right}").trim_end())
    };

    let numbers = across(&|col| format!("{} ", col + 1));
    line("", &numbers, &numbers)?;
    for row in rows {
        let (left, right) =
            (across(&|col| clue(Pos { row, col })), across(&|col| cell(Pos { row, col })));
        line(&(row + 1).to_string(), &left, &right)?;
    }
    writeln!(out, "( ) is a clue to look at, and [ ] a cell that it settles")
}

/// The rows or columns to show, out of `len`: the blocks of all `clues`, and more up to [`SIDE`].
fn span(clues: impl Iterator<Item = usize> + Clone, len: usize) -> Range<usize> {
    let first = clues.clone().min().unwrap_or(0).saturating_sub(1);
    let end = (clues.max().unwrap_or(0) + 2).min(len);
    let shown = (end - first).max(SIDE).min(len);
    let start = ((first + end).saturating_sub(shown) / 2).min(len - shown);
    start..start + shown
}
