//! Tells from a board's first line which parser it is for.

use gridcore::Line;

use super::row::Spelling;
use super::style::Style;
use super::{list, mosaic};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Form {
    /// `-4-1` or `- 4 - 1`, or a size line.
    Rows,
    /// `,4,,1`
    Table,
    /// `["-4-1", ...]`
    List,
    /// `4x2:0b1d`
    GameId,
}

impl Form {
    /// The form of the board that starts with `line`, or `None` if it is in none that we read.
    pub fn of(line: &Line, style: Style) -> Option<Self> {
        let text = line.text().trim();
        let is_foreign = |&c: &char| style.cell(c).is_none() && !c.is_whitespace();
        let foreign = text.chars().filter(is_foreign).count();
        if foreign > 0 && mosaic::is_id(line) {
            return Some(Self::GameId);
        } else if foreign > 0 && list::starts(text) {
            return Some(Self::List);
        }
        // A few characters that are no cells are typos, which the parser will point at.
        let is_other_text = foreign > 2 && (3 * foreign > text.len() || text.starts_with('|'));
        let is_answer = foreign > 0 && text.chars().all(|c| "M.?".contains(c));
        // The letters of a cell such as `NA` or `null` do not make a row into other text.
        let is_long_cell = |word: &str| word.len() > 1 && style.field(word).is_some();
        match Spelling::of(line.text(), style) {
            Spelling::Fields(_) if !text.starts_with('[') => Some(Self::Table),
            Spelling::Spaced if text.split_whitespace().any(is_long_cell) => Some(Self::Rows),
            Spelling::Fields(_) | Spelling::Spaced | Spelling::Packed => {
                (!is_other_text && !is_answer).then_some(Self::Rows)
            }
        }
    }
}
