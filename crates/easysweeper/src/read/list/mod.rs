//! Reads boards that are written in JSON or Python, as a list of strings or a list of lists. Such a
//! list may stand alone, or inside other lists and objects.

mod find;
mod syntax;

use std::rc::Rc;

use gridcore::{Error, Grid, Line};

use self::find::{field, find_boards, row_text};
use self::syntax::{closes, opens, tokens, Fault, Value, MAX_DEPTH};
use super::input::Input;
use super::limits::checked_size;
use super::row::{self, Cells, Spelling};
use super::style::Style;
use super::unknown::FORMS;
use crate::board::Board;

/// A list is held in memory whole. These leave room for the largest board as strings, and for
/// 1000x1000 as lists.
pub(super) const MAX_BYTES: usize = 20 << 20;
const MAX_TOKENS: usize = 1 << 21;
/// The most tokens before the list, in a declaration with a long type.
const MAX_HEAD: usize = 24;

/// Whether a line that begins with `text` opens such a list. "[Puzzle 1]" is a title.
pub(super) fn starts(text: &str) -> bool {
    match without_assignment(text).take(3).collect::<Vec<_>>()[..] {
        ["{", _, ":"] => true,
        [first] => opens(first),
        [first, second, ..] => opens(first) && (opens(second) || second.starts_with(['"', '\''])),
        [] => false,
    }
}

/// The tokens of `text`, past the `board =`, `const board: Row[] =` or `np.array(` of a program.
fn without_assignment(text: &str) -> impl Iterator<Item = &str> + Clone {
    let head: Vec<_> = tokens(text).take(MAX_HEAD).collect();
    let is_name = |token: &str| token.starts_with(|c: char| c.is_alphabetic() || c == '_');
    let equals = head.iter().position(|&token| token == "=");
    let mut start = equals.filter(|_| is_name(head[0]) && !is_call(&head)).map_or(0, |at| at + 1);
    if is_call(&head[start..]) {
        start += 2;
    }
    tokens(text).skip(start)
}

/// Whether `tokens` begin by handing a list to NumPy.
fn is_call(tokens: &[&str]) -> bool {
    matches!(tokens, [name, "(", "[", ..] if name.ends_with("array"))
}

/// Reads the value that [`starts`] on the next line, and returns the boards in it.
pub(super) fn read(input: &mut Input, style: Style) -> Result<Vec<Board>, Error> {
    let all_lines = take_lines(input)?;
    let (text, mut lines) = (Text(&all_lines), &all_lines[..]);
    let first = &text.0[0];
    let below = text.0[1..].iter().flat_map(|line| tokens(line.text()));
    let mut rest = without_assignment(first.text()).chain(below).peekable();
    let mut boards = Vec::new();
    while let Some(token) = rest.next() {
        // The rest of a call, such as `dtype=int)`.
        if matches!(token, ")" | "dtype") && !rest.clone().any(opens) {
            break;
        } else if !opens(token) {
            return Err(text.error(Fault(token, "expected nothing after the list".into())));
        }
        let value = syntax::parse(token, &mut rest, 0).map_err(|fault| text.error(fault))?;
        rest.next_if(|&token| token == ";" || token == ",");
        let found = find_boards(&value, style).map_err(|fault| text.error(fault))?;
        if found.is_empty() {
            let message =
                format!("this looks like JSON or Python, but holds no list of rows; {FORMS}");
            return Err(text.error(Fault(token, message)));
        }
        for rows in found {
            lines = from_line_of(rows.token, lines);
            boards.push(Text(lines).board(rows, style)?);
        }
    }
    Ok(boards)
}

/// Takes lines until their brackets are closed, or are nested so deep that parsing will say so.
fn take_lines(input: &mut Input) -> Result<Vec<Rc<Line>>, Error> {
    let (mut lines, mut depth, mut bytes, mut count) = (Vec::new(), 0_usize, 0, 0);
    while let Some(line) = input.next_line() {
        bytes += line.text().len() + 1;
        lines.push(Rc::clone(&line));
        for token in tokens(line.text()) {
            depth = (depth + usize::from(opens(token))).saturating_sub(closes(token).into());
            count += 1;
            if depth > MAX_DEPTH {
                return Ok(lines);
            }
        }
        if bytes > MAX_BYTES || count.max(lines.len()) > MAX_TOKENS {
            return Err(lines[0].whole_error(
                "this list is too long; expected at most 20 MiB and a million values. Write a \
                 larger board as plain rows",
            ));
        } else if depth == 0 {
            break;
        }
    }
    Ok(lines)
}

/// The lines that a value was parsed from. Its tokens are slices of them, which is how an error
/// finds its line and column.
struct Text<'a>(&'a [Rc<Line>]);

impl Text<'_> {
    fn board(&self, list: &Value, style: Style) -> Result<Board, Error> {
        let spaces_are_cells =
            style.blank.map_or_else(|| has_only_gaps(list), |blank| blank == ' ');
        let (mut cells, mut widths) = (Cells::new(style), Vec::new());
        let mut lines = self.0;
        for row in &list.items {
            let fields: Vec<_> = match row_text(row) {
                Some(text) if spaces_are_cells => {
                    text.split_inclusive(|_| true).map(str::trim).collect()
                }
                Some(text) => Spelling::of(text, style).split(text),
                None if row.is_list() => row.items.iter().map(field).collect(),
                None => return Err(self.error(Fault(row.token, "expected a row".into()))),
            };
            widths.push(fields.len());
            for cell in fields {
                lines = from_line_of(cell, lines);
                cells.push(&lines[0], &[cell])?;
            }
        }
        if let Some((odd, cols)) = row::odd_one_out(&widths) {
            let message = row::width_message(widths[odd], cols, "as in the other rows");
            return Err(self.error(Fault(list.items[odd].token, message)));
        }
        let size = checked_size(&self.0[0], widths.len(), widths[0])?;
        Ok(Board(Grid::from_vec(size, cells.bytes)))
    }

    fn error(&self, Fault(token, message): Fault) -> Error {
        from_line_of(token, self.0)[0].error(token, message)
    }
}

/// Whether the strings hold only digits and spaces, and not just one space between each two digits.
fn has_only_gaps(list: &Value) -> bool {
    let strings = || list.items.iter().filter_map(row_text);
    strings().all(|text| text.chars().all(|c| c == ' ' || c.is_ascii_digit()))
        && !strings().all(|text| text.split(' ').all(|word| word.len() == 1))
}

/// The tail of `lines`, starting with the line that `part` is a slice of.
fn from_line_of<'a>(part: &str, lines: &'a [Rc<Line>]) -> &'a [Rc<Line>] {
    let holds = |line: &Rc<Line>| line.text().as_bytes().as_ptr_range().contains(&part.as_ptr());
    &lines[lines.iter().position(holds).expect("a token is a slice of one of the lines")..]
}
