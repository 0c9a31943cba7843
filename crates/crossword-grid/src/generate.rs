//! Seeded inputs: about half like a newspaper's grids, and the rest from the problem's corners.

use std::io::{self, Write};
use std::str::FromStr;

use gridcore::{Direction, Grid, Pos, Rng, Size};

use crate::contest::{highest_number, number};
use crate::read::MAX_SIDE;
use crate::validate::{CONTEST_MAX_NUMBER, CONTEST_MAX_SIDE};

/// An N that a grid can have: odd, from 3 to 999. It is made by parsing.
#[derive(Clone, Copy, Debug)]
pub struct Side(usize);

impl FromStr for Side {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        match text.parse() {
            Ok(side @ 3..=MAX_SIDE) if side % 2 == 1 => Ok(Self(side)),
            _ => Err(format!("expected an odd number from 3 to {MAX_SIDE}")),
        }
    }
}

/// Writes the input that `seed` names. It is contest-legal unless `side` is above 15.
pub fn generate(seed: u64, side: Option<Side>, mut output: impl Write) -> io::Result<()> {
    let rng = &mut Rng::new(seed);
    let any_side = 2 * rng.range(1..=CONTEST_MAX_SIDE / 2) + 1;
    let size = Size::square(side.map_or(any_side, |side| side.0));
    let mut pattern = if rng.percent(50) { newspaper(size, rng) } else { corner(size, rng) };
    if size.rows <= CONTEST_MAX_SIDE {
        clear_to_contest_limit(&mut pattern, rng);
    }
    output.write_all(spell(&pattern, rng).as_bytes())?;
    output.flush()
}

/// Up to a sixth of the squares black, with no word shorter than three letters.
fn newspaper(size: Size, rng: &mut Rng) -> Grid<bool> {
    let mut pattern = Grid::filled(size, false);
    let mut wanted = size.area() / 12;
    for pos in shuffled(size, rng) {
        if wanted > 0 && !pattern[pos] {
            paint(&mut pattern, pos, true);
            let keep = !leaves_short_word(&pattern, pos);
            paint(&mut pattern, pos, keep);
            wanted -= usize::from(keep);
        }
    }
    pattern
}

fn leaves_short_word(pattern: &Grid<bool>, black: Pos) -> bool {
    Direction::ALL.into_iter().any(|direction| {
        let ray = std::iter::successors(Some(black), |&pos| pattern.size().step(pos, direction));
        matches!(ray.skip(1).take(3).take_while(|&pos| !pattern[pos]).count(), 1 | 2)
    })
}

fn corner(size: Size, rng: &mut Rng) -> Grid<bool> {
    let (kind, inverted, density) = (rng.range(0..=9), rng.percent(50), rng.range(5..=50));
    let (last, centre) = (size.rows - 1, size.rows / 2);
    let half = Grid::from_fn(size, |Pos { row, col }| match kind {
        0 => false,
        1 => (row + col) % 2 == 0,
        2 => row % 2 == 0,
        3 => col % 2 == 0,
        4 => row % last == 0 || col % last == 0,
        5 => row == centre && col == centre,
        6 => row == col || row + col == last,
        _ => rng.percent(density),
    });
    Grid::from_fn(size, |pos| half[pos.min(size.opposite(pos))] != inverted)
}

/// Clears squares until the numbers fit. That ends, since a blank grid needs only 2N - 1.
fn clear_to_contest_limit(pattern: &mut Grid<bool>, rng: &mut Rng) {
    for pos in shuffled(pattern.size(), rng) {
        if highest_number(&number(pattern)) <= CONTEST_MAX_NUMBER {
            break;
        }
        paint(pattern, pos, false);
    }
}

fn shuffled(size: Size, rng: &mut Rng) -> Vec<Pos> {
    let mut positions: Vec<_> = size.positions().collect();
    rng.shuffle(&mut positions);
    positions
}

fn paint(pattern: &mut Grid<bool>, pos: Pos, black: bool) {
    let opposite = pattern.size().opposite(pos);
    pattern[pos] = black;
    pattern[opposite] = black;
}

/// Writes the upper half, at times splitting a run or leaving closing blanks to the default.
fn spell(pattern: &Grid<bool>, rng: &mut Rng) -> String {
    let side = pattern.size().rows;
    let mut text = format!("{side}\n");
    for row in pattern.rows().take(side / 2 + 1) {
        let mut specifiers = Vec::new();
        for run in row.chunk_by(|a, b| a == b) {
            let letter = if run[0] { 'x' } else { 'b' };
            let head = if rng.percent(10) { rng.range(1..=run.len()) } else { run.len() };
            let counts = [head, run.len() - head].into_iter().filter(|&count| count > 0);
            specifiers.extend(counts.map(|count| format!("{letter}{count}")));
        }
        if specifiers.len() > 1 && !row[side - 1] && rng.percent(50) {
            specifiers.pop();
        }
        text += &specifiers.join(" ");
        text.push('\n');
    }
    text
}
