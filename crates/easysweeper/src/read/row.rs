//! Splits one row of a board into its cells, in whichever way it is spelled.

use gridcore::{Error, Line};

use super::clean::is_clean;
use super::labels;
use super::style::{blank_advice, Style, UNDECODED};
use crate::board::NO_CLUE;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Spelling {
    /// `-4-1`
    Packed,
    /// `- 4 - 1`
    Spaced,
    /// `,4,,1`, with this separator. An empty field is no clue.
    Fields(char),
}

impl Spelling {
    pub fn of(text: &str, style: Style) -> Self {
        if is_clean(text.as_bytes()) {
            return Self::Packed;
        }
        let separates = |separator| text.contains(separator) && Some(separator) != style.blank;
        let guess = if separates(';') {
            Self::Fields(';')
        } else if separates('\t') && is_tab_separated(text, style) {
            Self::Fields('\t')
        } else if separates(',') {
            Self::Fields(',')
        } else {
            Self::Spaced
        };
        // One stray separator in a packed row should be reported as the typo that it is.
        let fields = guess.split(text);
        let length = |field: &&str| style.field(field).map_or(field.chars().count(), |_| 1);
        let marks: usize = fields.iter().map(length).sum();
        let empty = fields.iter().filter(|field| field.is_empty()).count();
        let is_typo =
            marks - empty > 2 * fields.len() && empty < 2 && !labels::head_columns(&fields);
        if is_typo || (guess == Self::Spaced && fields.len() == 1) {
            Self::Packed
        } else {
            guess
        }
    }

    /// The spelling of the row `text`, in a board whose first row is spelled as `self`.
    pub fn for_row(self, text: &str, cols: usize, style: Style) -> Self {
        match self {
            // If the row has the right number of separators, keep to them, so that the error points
            // at the cell that is too long.
            Self::Fields(separator) if text.split(separator).count() == cols => self,
            Self::Fields(_) | Self::Packed | Self::Spaced => Self::of(text, style),
        }
    }

    pub fn split(self, text: &str) -> Vec<&str> {
        match self {
            Self::Packed => text.trim().split_inclusive(|_| true).collect(),
            Self::Spaced => text.split_whitespace().collect(),
            Self::Fields(separator) => {
                let mut is_quoted = false;
                let ends_field = |c| {
                    is_quoted ^= c == '"';
                    c == separator && !is_quoted
                };
                text.split(ends_field).map(unquote).collect()
            }
        }
    }
}

/// Whether the tabs in `text` separate cells, and do not just indent it. After only one or two
/// tabs, `-1` or `5.0` is taken as an indented row of a tiny board, and not as one cell.
fn is_tab_separated(text: &str, style: Style) -> bool {
    let fields: Vec<_> = text.split('\t').map(unquote).collect();
    let filled = fields.iter().filter(|field| !field.is_empty()).count();
    let is_number = |field| (fields.len() > 3 || filled > 1) && style.field(field).is_some();
    !fields.contains(&",")
        && fields.iter().all(|field| field.chars().count() < 2 || is_number(field))
}

fn unquote(field: &str) -> &str {
    let field = field.trim();
    field.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')).map_or(field, str::trim)
}

/// The fields of `line`, in its own spelling.
pub(super) fn fields(line: &Line, style: Style) -> Vec<&str> {
    Spelling::of(line.text(), style).split(line.text())
}

/// Whether every field of `line` is a cell.
pub(super) fn is_row(line: &Line, style: Style) -> bool {
    is_clean(line.text().as_bytes())
        || fields(line, style).iter().all(|field| style.field(field).is_some())
}

/// Whether `line` holds only separators and empty fields.
pub(super) fn is_empty(line: &Line) -> bool {
    line.words().all(|word| word == "\"\"")
}

/// The number of cells, if the row is tab-separated.
pub(super) fn tab_width(line: &Line, style: Style) -> Option<usize> {
    let tabs = line.text().matches('\t').count();
    (tabs > 0 && Spelling::of(line.text(), style) == Spelling::Fields('\t')).then_some(tabs + 1)
}

/// How many cells the line holds if each is one character.
pub(super) fn width(line: &Line) -> usize {
    line.text().chars().count()
}

/// The error for a row of the wrong width. It points at the first field too many, or at where the
/// next one is missing. `origin` says why `cols` were expected.
pub(super) fn width_error(line: &Line, fields: &[&str], cols: usize, origin: &str) -> Error {
    let end = &line.text()[line.text().trim_end().len()..];
    line.error(fields.get(cols).unwrap_or(&end), width_message(fields.len(), cols, origin))
}

pub(super) fn width_message(found: usize, cols: usize, origin: &str) -> String {
    let cells = if found == 1 { "cell" } else { "cells" };
    format!("this row has {found} {cells}; expected {cols}, {origin}")
}

/// The index of the first row whose width is not the most common one, and that common width. If two
/// widths are equally common, the one nearer the top wins.
pub(super) fn odd_one_out(widths: &[usize]) -> Option<(usize, usize)> {
    let mut sorted = widths.to_vec();
    sorted.sort_unstable();
    let count = |width: &usize| {
        sorted.partition_point(|other| other <= width)
            - sorted.partition_point(|other| other < width)
    };
    let usual = widths.iter().copied().rev().max_by_key(count)?;
    Some((widths.iter().position(|&width| width != usual)?, usual))
}

/// The cells of one board so far, as a board stores them.
pub(super) struct Cells {
    pub bytes: Vec<u8>,
    style: Style,
    /// The error for the board's first `x` or [`UNDECODED`]. It is raised if the board also has
    /// another mark for no clue. An `x` is then more likely a typo or a mine, and a byte that did
    /// not decode may be anything, such as a non-breaking space.
    first_doubtful: Option<Error>,
    has_other_mark: bool,
}

impl Cells {
    pub fn new(style: Style) -> Self {
        Self { bytes: Vec::new(), style, first_doubtful: None, has_other_mark: false }
    }

    /// Adds `row` if it is spelled as in the contest, which is quick. Returns whether it is.
    pub fn push_clean(&mut self, row: &str) -> bool {
        let is_clean = self.first_doubtful.is_none() && is_clean(row.as_bytes());
        if is_clean {
            self.has_other_mark = self.has_other_mark || row.as_bytes().contains(&NO_CLUE);
            self.bytes.extend_from_slice(row.as_bytes());
        }
        is_clean
    }

    /// Adds `fields`, which are parts of `line`.
    pub fn push(&mut self, line: &Line, fields: &[&str]) -> Result<(), Error> {
        for &field in fields {
            let cell = self.style.field(field).ok_or_else(|| self.style.bad_field(line, field))?;
            self.bytes.push(cell);
            match field.chars().next() {
                Some(mark @ ('x' | 'X' | UNDECODED)) if Some(mark) != self.style.blank => {
                    self.first_doubtful.get_or_insert_with(|| mixed_marks(line, field, mark));
                }
                Some(_) => self.has_other_mark |= cell == NO_CLUE,
                None => {}
            }
            if let Some(error) = self.first_doubtful.take_if(|_| self.has_other_mark) {
                return Err(error);
            }
        }
        Ok(())
    }
}

fn mixed_marks(line: &Line, field: &str, mark: char) -> Error {
    let mut message =
        format!("'{mark}' is not how the rest of this board spells a cell without a clue");
    if mark != UNDECODED {
        message += &format!(". {}", blank_advice(mark));
    }
    line.error(field, message)
}
