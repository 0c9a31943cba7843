//! Crossword Puzzle Grid (1994 ACM Pacific Region contest, problem B).
//!
//! The input gives the rows of an N x N grid down to the centre one, as runs of blank (`b3`) and
//! black (`x2`) squares. The grid looks the same after a half turn. Draw it, with its numbers.
//!
//! A half turn reverses the reading order, so the missing squares are the given ones backwards.
//! Then one pass numbers each blank square that has an edge or a black square above it or to its
//! left. Unlike in a newspaper, that holds even where its word would be one letter long.

use std::io::{self, Write};
use std::process::ExitCode;

use gridcore::{shell, Error, Grid, Pos, Scanner, Size};

/// A square of the finished grid.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Square {
    /// It takes no letter.
    Black,
    /// It takes a letter, and starts no word.
    Blank,
    /// It starts a word.
    Numbered(u32),
}

fn main() -> ExitCode {
    shell::run(solve)
}

pub fn solve(input: &mut Scanner, out: &mut impl Write) -> Result<(), Error> {
    let black = read(input)?;
    Ok(draw(&number(&black), out)?)
}

fn read(input: &mut Scanner) -> Result<Grid<bool>, Error> {
    let side: usize = input.parse()?;
    if side % 2 != 1 || side > 999 {
        return Err(input.error("expected an odd N of at most 999"));
    }
    let mut black = Vec::new();
    for _ in 0..=side / 2 {
        let row = read_row(input.line()?, side);
        black.extend(row.ok_or_else(|| input.error("expected runs like b3 x2 that fit a row"))?);
    }
    for index in (0..side * (side / 2)).rev() {
        black.push(black[index]);
    }
    if !black.iter().eq(black.iter().rev()) {
        return Err(input.error("the centre row breaks the symmetry"));
    }
    Ok(Grid::from_vec(Size::square(side), black))
}

fn read_row(line: &str, side: usize) -> Option<Vec<bool>> {
    let mut row = Vec::new();
    for run in line.split_whitespace() {
        let length: usize = run.strip_prefix(['b', 'x'])?.parse().ok()?;
        if length > side - row.len() {
            return None;
        }
        row.resize(row.len() + length, run.starts_with('x'));
    }
    row.resize(side, false);
    Some(row)
}

/// Numbers a pattern, in which `true` is a black square.
pub fn number(black: &Grid<bool>) -> Grid<Square> {
    let mut last = 0;
    Grid::from_fn(black.size(), |pos| {
        let Pos { row, col } = pos;
        let starts_down = row == 0 || black[Pos::new(row - 1, col)];
        let starts_across = col == 0 || black[Pos::new(row, col - 1)];
        if black[pos] {
            Square::Black
        } else if starts_down || starts_across {
            last += 1;
            Square::Numbered(last)
        } else {
            Square::Blank
        }
    })
}

pub fn highest_number(grid: &Grid<Square>) -> u32 {
    grid.cells().iter().filter(|square| matches!(square, Square::Numbered(_))).count() as u32
}

/// Draws a grid as text. Squares are two characters wide, or wider if a number needs it.
pub fn draw(grid: &Grid<Square>, out: &mut impl Write) -> io::Result<()> {
    let width = highest_number(grid).to_string().len().max(2);
    let border = format!(" {}", "-".repeat(width)).repeat(grid.size().cols);
    let (black, blank) = ("X".repeat(width), " ".repeat(width));
    writeln!(out, "{border}")?;
    for row in grid.rows() {
        for square in row {
            out.write_all(b"|")?;
            match square {
                Square::Black => out.write_all(black.as_bytes())?,
                Square::Blank => out.write_all(blank.as_bytes())?,
                Square::Numbered(number) => write!(out, "{number:>width$}")?,
            }
        }
        writeln!(out, "|\n{border}")?;
    }
    Ok(())
}
