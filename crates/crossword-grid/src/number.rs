//! The numbering rule: a blank square gets the next number if an edge or an X is above it or to
//! its left. Unlike in a newspaper, that holds even where its word would be one letter long.

use gridcore::{Direction, Grid};

/// A grid before numbering: true where a square is black.
pub(crate) type Pattern = Grid<bool>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Square {
    Black,
    Blank,
    Numbered(u32),
}

pub(crate) fn number(black: &Pattern) -> Grid<Square> {
    let size = black.size();
    let mut last = 0;
    Grid::from_fn(size, |pos| {
        let is_open = |direction| size.step(pos, direction).is_some_and(|next| !black[next]);
        if black[pos] {
            Square::Black
        } else if is_open(Direction::Up) && is_open(Direction::Left) {
            Square::Blank
        } else {
            last += 1;
            Square::Numbered(last)
        }
    })
}

/// The largest number in `grid`, or 0 if it has none.
pub(crate) fn highest(grid: &Grid<Square>) -> u32 {
    let last = grid.cells().iter().rev().find_map(|square| match square {
        Square::Numbered(number) => Some(*number),
        Square::Black | Square::Blank => None,
    });
    last.unwrap_or(0)
}
