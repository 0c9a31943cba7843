//! Finds the lists that are boards in a parsed JSON or Python value.

use super::syntax::{Fault, Value};
use crate::read::style::Style;

/// The rows of the smallest contest board.
const FULL_SIZE: usize = 5;

/// The lists of rows in `value`. Of an object's keys, only one may hold any.
pub(super) fn find_boards<'v, 'a>(
    value: &'v Value<'a>,
    style: Style,
) -> Result<Vec<&'v Value<'a>>, Fault<'a>> {
    if is_board(value, style) {
        return Ok(vec![value]);
    }
    let mut found = Vec::new();
    if value.is_list() {
        let mut without_board = None;
        for item in &value.items {
            let boards = find_boards(item, style)?;
            without_board = without_board.or(boards.is_empty().then_some(item.token));
            found.extend(boards);
        }
        // Leaving such an item out could lose a board without a word.
        return match without_board.filter(|_| !found.is_empty()) {
            Some(item) => {
                Err(Fault(item, "this holds no board, though others in its list do".into()))
            }
            None => Ok(found),
        };
    }
    let mut holders = Vec::new();
    for entry in value.items.chunks_exact(2) {
        let key = entry[0].text();
        let is_answer = ["solution", "answer"].iter().any(|word| key.to_lowercase().contains(word));
        let mut boards = if is_answer { Vec::new() } else { find_boards(&entry[1], style)? };
        // One string in a list, such as a tag or a year, is not meant as a board.
        boards.retain(|rows| rows.items.len() > 1 || rows.items[0].is_list());
        holders.extend((!boards.is_empty()).then_some((&entry[0], boards)));
    }
    // Beside a board of full size, a list of just a few strings is not meant as a board either.
    let is_few_strings =
        |rows: &&Value| rows.items.len() < FULL_SIZE && rows.items[0].string().is_some();
    if holders.iter().flat_map(|(_, boards)| boards).any(|rows| rows.items.len() >= FULL_SIZE) {
        holders.retain(|(_, boards)| !boards.iter().all(is_few_strings));
    }
    if let [(first, _), (second, _), ..] = holders[..] {
        let (one, other) = (first.text(), second.text());
        let message = format!("both '{one}' and '{other}' hold a board; expected only one");
        return Err(Fault(second.token, message));
    }
    Ok(holders.pop().map_or(found, |(_, boards)| boards))
}

/// An item of a row, without the point that NumPy prints after a whole number.
pub(super) fn field<'a>(item: &Value<'a>) -> &'a str {
    let text = item.text().trim();
    let is_number = |digits: &&str| item.string().is_none() && digits.parse::<i8>().is_ok();
    text.strip_suffix('.').filter(is_number).unwrap_or(text)
}

/// A row that is a string, without the line end that reading a file has left in it.
pub(super) fn row_text<'a>(row: &Value<'a>) -> Option<&'a str> {
    Some(row.string()?.trim_end_matches("\\n").trim_end_matches("\\r"))
}

/// Whether `value` is a list of rows, most of which are mostly cells. Typos are reported later.
fn is_board(value: &Value, style: Style) -> bool {
    let is_cell = |item: &Value| style.field(field(item)).is_some();
    let is_row = |row: &Value| match row_text(row) {
        Some(text) => {
            is_mostly(text.chars().map(|c| c == ' ' || c == ',' || style.cell(c).is_some()))
        }
        None => row.is_list() && is_mostly(row.items.iter().map(is_cell)),
    };
    value.is_list()
        && !value.items.iter().any(Value::is_object)
        && is_mostly(value.items.iter().map(is_row))
}

/// Whether there are `votes`, and at least half say yes.
fn is_mostly(votes: impl Iterator<Item = bool>) -> bool {
    let (yes, all) = votes.fold((0, 0), |(yes, all), vote| (yes + usize::from(vote), all + 1));
    all > 0 && 2 * yes >= all
}
