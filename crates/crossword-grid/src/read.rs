//! Reads grids: a line with N, then the rows down to the centre one, or else all N rows.

use std::io::{self, Read};

use gridcore::{parse_count, Diagnostic, Error, Grid, Line, Lines, Size};

pub(crate) const MAX_SIDE: usize = 999;
const LIMITS: &str = "N is at most 999";

/// Hands each grid of `input` to `write`.
pub(crate) fn each_grid(
    input: impl Read,
    mut note: impl FnMut(Diagnostic),
    mut write: impl FnMut(Grid<bool>) -> io::Result<()>,
) -> Result<(), Error> {
    let mut lines = Lines::new(input, LIMITS)?;
    if let Some(first) = next_with_words(&mut lines)? {
        let is_data = |c| matches!(c, '0'..='9' | 'b' | 'B' | 'x' | 'X' | '-');
        lines.skip_if_title(first, is_data).map(&mut note);
    }
    let mut next = next_with_words(&mut lines)?;
    if next.is_none() {
        return Err(lines.empty_error("the grid size N"));
    }
    while let Some(header) = next {
        let mut rows = Rows::new(&header)?;
        rows.read_to(rows.side / 2 + 1, &mut lines)?;
        let mut following = next_with_words(&mut lines);
        if let Some(line) = following.as_ref().ok().and_then(|line| line.clone().filter(is_row)) {
            lines.unread(line);
            rows.read_to(rows.side, &mut lines)?;
            following = next_with_words(&mut lines);
        }
        // This grid is whole, so it is written even if the line after it could not be read.
        write(rows.into_pattern()).map_err(Error::Write)?;
        next = following?;
    }
    Ok(())
}

/// Skips blank lines, and the rows of bare commas that a spreadsheet saves for them.
fn next_with_words(lines: &mut Lines) -> Result<Option<Line>, Error> {
    loop {
        match lines.next_line()? {
            Some(line) if line.words().next().is_none() => {}
            other => return Ok(other),
        }
    }
}

fn is_row(line: &Line) -> bool {
    let rest = line.words().next().and_then(|word| word.strip_prefix(['b', 'B', 'x', 'X']));
    rest.is_some_and(|rest| !rest.starts_with(char::is_alphabetic))
}

/// The rows of one grid that have been read so far.
pub(crate) struct Rows<'a> {
    header: &'a Line,
    pub side: usize,
    rows: Vec<Vec<bool>>,
}

impl<'a> Rows<'a> {
    /// Starts the grid whose size stands in `header`.
    pub fn new(header: &'a Line) -> Result<Self, Error> {
        let mut words = header.words();
        let word = words.next().unwrap_or(header.text());
        let side =
            parse_count(word).or_else(|| word.strip_prefix('-').and_then(parse_count).map(|_| 0));
        let fault = match side {
            None => "expected the grid size N, an odd number such as 9".into(),
            Some(0..=2) => "N is below 3; expected an odd number of at least 3".into(),
            Some(side) if side > MAX_SIDE => format!("the grid is too large; {LIMITS}"),
            Some(side) if side % 2 == 0 => format!("N = {side} is even; expected an odd number"),
            Some(side) => {
                return match words.next() {
                    Some(extra) => Err(header.error(extra, "expected N alone on its line")),
                    None => Ok(Self { header, side, rows: Vec::new() }),
                }
            }
        };
        Err(header.error(word, fault))
    }

    fn read_to(&mut self, total: usize, lines: &mut Lines) -> Result<(), Error> {
        while self.rows.len() < total {
            match next_with_words(lines)? {
                // Anything but the next grid's N is a row, even if a mistyped one.
                Some(line) if line.words().any(|word| parse_count(word).is_none()) => {
                    self.push(&line)?
                }
                Some(line) => return Err(self.too_few(&line)),
                None => return Err(self.too_few(self.header)),
            }
        }
        Ok(())
    }

    /// The error for a grid that ends early, shown at `line`.
    pub fn too_few(&self, line: &Line) -> Error {
        let (side, found) = (self.side, self.rows.len());
        let half = side / 2 + 1;
        line.whole_error(format!(
            "too few rows: this grid has {found}; expected {half} (to the centre) or all {side}"
        ))
    }

    /// Adds the row that `line` describes.
    pub fn push(&mut self, line: &Line) -> Result<(), Error> {
        let row = parse_row(line, self.side)?;
        let (index, mirror) = (self.rows.len(), self.side - 1 - self.rows.len());
        let twin = if mirror == index { Some(&row) } else { self.rows.get(mirror) };
        let differs =
            |twin: &Vec<bool>| row.iter().zip(twin.iter().rev()).position(|(a, b)| a != b);
        if let Some(col) = twin.and_then(differs) {
            let (square, opposite) = (col + 1, self.side - col);
            return Err(line.whole_error(if mirror == index {
                format!(
                    "the centre row breaks the symmetry: its square {square} differs \
                     from its square {opposite}; expected it to read the same backwards"
                )
            } else {
                format!(
                    "the lower half breaks the symmetry at square \
                     {square} of row {}; expected row {} backwards",
                    index + 1,
                    mirror + 1
                )
            }));
        }
        self.rows.push(row);
        Ok(())
    }

    /// Completes the grid by a half turn. The rows down to the centre must have been read.
    pub fn into_pattern(self) -> Grid<bool> {
        let size = Size::square(self.side);
        Grid::from_fn(size, |pos| {
            let given = pos.min(size.opposite(pos));
            self.rows[given.row][given.col]
        })
    }
}

fn parse_row(line: &Line, side: usize) -> Result<Vec<bool>, Error> {
    let mut row = Vec::with_capacity(side);
    for word in line.words() {
        let unknown = "unknown specifier; expected 'b' or 'x' and a count, such as b3";
        let digits = word.strip_prefix(['b', 'B', 'x', 'X']);
        let fault = match (digits, digits.and_then(parse_count)) {
            (Some(""), _) => format!("missing count; expected one after '{word}', such as {word}3"),
            (_, None) => unknown.into(),
            (_, Some(0)) => "zero count; expected at least 1".into(),
            (_, Some(run)) if run > MAX_SIDE => {
                format!("the row is longer than N = {side}; {LIMITS}")
            }
            (_, Some(run)) if row.len() + run > side => {
                let length = row.len() + run;
                format!("the row is longer than N: {length} squares; expected at most {side}")
            }
            (_, Some(run)) => {
                row.resize(row.len() + run, word.starts_with(['x', 'X']));
                continue;
            }
        };
        return Err(line.error(word, fault));
    }
    row.resize(side, false);
    Ok(row)
}
