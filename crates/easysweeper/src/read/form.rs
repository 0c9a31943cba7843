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
    Unknown,
}

impl Form {
    pub fn of(line: &Line, style: Style) -> Self {
        let text = line.text().trim();
        let is_stranger = |&c: &char| style.cell(c).is_none() && !c.is_whitespace();
        let strangers = text.chars().filter(is_stranger).count();
        if strangers > 0 && mosaic::is_id(line) {
            return Self::GameId;
        } else if strangers > 0 && list::starts(text) {
            return Self::List;
        }
        // A few strange characters are typos, which the parser will point at.
        let is_strange = strangers > 2 && (3 * strangers > text.len() || text.starts_with('|'));
        let is_answer = strangers > 0 && text.chars().all(|c| "M.?".contains(c));
        match Spelling::of(line.text(), style) {
            Spelling::Fields(_) if !text.starts_with('[') => Self::Table,
            Spelling::Spaced
                if text
                    .split_whitespace()
                    .any(|word| word.len() > 1 && style.field(word).is_some()) =>
            {
                Self::Rows
            }
            _ if is_strange || is_answer => Self::Unknown,
            _ => Self::Rows,
        }
    }
}
