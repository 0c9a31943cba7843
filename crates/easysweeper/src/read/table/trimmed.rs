//! Reads a square table from a program that leaves out the empty fields at the end of each row.

use gridcore::{Grid, Size};

use crate::board::{Board, MAX_SIDE, NO_CLUE};
use crate::read::input::Input;
use crate::read::row::{Cells, Spelling};
use crate::read::style::Style;

/// Takes the rows ahead, if they are such a table. If only one row is short, it has more likely
/// lost a cell, so that is left to be reported as an error.
pub(super) fn read(input: &mut Input, spelling: Spelling, style: Style) -> Option<Board> {
    let lines: Vec<_> = input.look_ahead(|input| {
        let mut next_row = || input.next_if(|line| !line.is_blank() && !style.is_fence(line));
        (0..MAX_SIDE).map_while(|_| next_row()).collect()
    });
    let side = lines.len();
    let (mut cells, mut short_rows, mut has_empty_field) = (Cells::new(style), 0, false);
    for (index, line) in lines.iter().enumerate() {
        let fields = spelling.split(line.text());
        if fields.len() > side || fields.last() == Some(&"") {
            return None;
        }
        short_rows += usize::from(fields.len() < side);
        has_empty_field |= fields.contains(&"");
        cells.push(line, &fields).ok()?;
        cells.bytes.resize((index + 1) * side, NO_CLUE);
    }
    if !has_empty_field || !(2..side).contains(&short_rows) {
        return None;
    }
    input.skip_to(input.position() + side);
    Some(Board(Grid::from_vec(Size::square(side), cells.bytes)))
}
