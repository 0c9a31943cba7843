//! Recognises what a spreadsheet has beside a board: labels for its rows and columns, and notes.

use std::ops::Range;

use gridcore::parse_count;

use super::style::Style;

/// It takes this many numbers that count up to be labels, since fewer could be clues. No board with
/// a solution has the clues `0,1,2,3,4` along a whole edge.
pub(super) const MIN_LABELS: usize = 5;
/// Text further left than this is more likely a title, or a typo in a small board.
const FIRST_NOTE_COLUMN: usize = 6;

/// Whether `fields` label rows or columns in turn, as `0,1,2`, `A,B,C` and `Row 1,Row 2` do.
fn count_up(fields: &[&str]) -> bool {
    fields.iter().enumerate().all(|(index, field)| is_in_series(fields[0], index, field))
}

/// Whether `fields` are a row of column labels. The first may be empty, as a corner is, and so may
/// the last, if the line ends in a separator.
pub(super) fn head_columns(fields: &[&str]) -> bool {
    let fields = fields.strip_prefix(&[""]).unwrap_or(fields);
    let fields = fields.strip_suffix(&[""]).unwrap_or(fields);
    fields.len() >= MIN_LABELS && count_up(fields)
}

/// Which columns have a label in `title`, the fields of a line that was skipped above a table.
/// For `row,A,B,C,` that is `1..4`. Returns `None` unless three or more labels count up.
pub(super) fn labelled_columns(title: &[&str]) -> Option<Range<usize>> {
    let end = title.iter().rposition(|field| !field.is_empty())? + 1;
    // The first field may be a corner, with any text in it.
    let past_corner = (1..end).find(|&column| !title[column].is_empty())?;
    let mut choices = [0..end, past_corner..end].into_iter();
    choices.find(|columns| columns.len() >= 3 && count_up(&title[columns.clone()]))
}

/// Whether `field` is the label that comes `index` places after `first`.
pub(super) fn is_in_series(first: &str, index: usize, field: &str) -> bool {
    if first.eq_ignore_ascii_case("a") {
        return field.eq_ignore_ascii_case(&letters(index));
    }
    let word = first.trim_end_matches(|c: char| c.is_ascii_digit());
    let number = |label: &str| parse_count(label.strip_prefix(word)?);
    (word.is_empty() || word.starts_with(char::is_alphabetic))
        && number(first).is_some_and(|start| start <= 1 && number(field) == Some(start + index))
}

/// A column's name in a spreadsheet: `a` to `z`, then `aa`.
fn letters(index: usize) -> String {
    let last = char::from(b'a' + (index % 26) as u8);
    match index / 26 {
        0 => last.into(),
        rest => format!("{}{last}", letters(rest - 1)),
    }
}

/// The column of a note that stands to the right of a row's cells, past an empty field.
pub(super) fn side_note(fields: &[&str], style: Style) -> Option<usize> {
    let note = fields.iter().position(|field| style.field(field).is_none())?;
    let has_words = fields[note].matches(char::is_alphabetic).count() > 1;
    (has_words && note >= FIRST_NOTE_COLUMN && fields[note - 1].is_empty()).then_some(note)
}
