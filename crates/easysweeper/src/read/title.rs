//! The lines around a board that are not part of it: titles, column labels and Markdown fences.

use std::rc::Rc;

use gridcore::{parse_count, Line};

use super::form::Form;
use super::input::Input;
use super::row::{self, Spelling};
use super::size_line::skip_blank_lines;
use super::style::Style;
use crate::board::MAX_SIDE;

/// More text than this above a board is a document of some other kind.
const MAX_LINES: usize = 100;
/// Fewer numbers that count up could be clues. `0,1,2,3,4` along a whole edge has no solution.
const MIN_LABELS: usize = 5;

#[derive(Default)]
pub(super) struct Titles {
    pub lines: Vec<Rc<Line>>,
    pub has_fence: bool,
}

/// Takes the titles and fences ahead, with the empty lines between them.
pub(super) fn take(input: &mut Input, is_first_board: bool, style: Style) -> Titles {
    let mut titles = Titles::default();
    while titles.lines.len() < MAX_LINES {
        skip_spare_blank_lines(input);
        // Anything odd may head a file. Further down it is more likely a row that went wrong.
        let is_top = is_first_board && titles.lines.is_empty();
        let found = input.look_ahead(|input| {
            let line =
                (0..2 * MAX_SIDE).map_while(|_| input.next_line()).find(|it| !row::is_empty(it))?;
            let end = input.position();
            let is_title = is_title(&line, style)
                && (is_top || reads_as_text(&line, style))
                && !completes_square(input, &line, style);
            (is_title || style.is_fence(&line)).then_some((line, end))
        });
        let Some((line, end)) = found else { break };
        input.skip_to(end);
        if style.is_fence(&line) {
            titles.has_fence = true;
        } else {
            titles.lines.push(line);
        }
    }
    titles
}

/// Keeps a look ahead short, however many blank lines come. Only the last few could be rows.
fn skip_spare_blank_lines(input: &mut Input) {
    let is_long =
        |input: &mut Input| (0..2 * MAX_SIDE).all(|_| input.next_if(Line::is_blank).is_some());
    while input.look_ahead(is_long) {
        input.skip_to(input.position() + MAX_SIDE);
    }
}

/// The first line of the board ahead.
pub(super) fn next_data(input: &mut Input, style: Style) -> Option<Rc<Line>> {
    input.look_ahead(|input| {
        skip_blank_lines(input, None, style);
        input.peek()
    })
}

pub(super) fn is_title(line: &Line, style: Style) -> bool {
    match Form::of(line, style) {
        Form::GameId | Form::List => false,
        _ if is_table_heading(line, style) => true,
        _ => !row::is_row(line, style) && line.is_title(|c| style.cell(c).is_some() || c == '"'),
    }
}

/// Whether `line` labels a table's columns, or holds only something like a date, in its first cell.
fn is_table_heading(line: &Line, style: Style) -> bool {
    let fields = &match Spelling::of(line.text(), style) {
        spelling @ Spelling::Fields(_) => spelling.split(line.text()),
        _ if line.text().ends_with("\t\t\t") && !row::is_row(line, style) => {
            Spelling::Fields('\t').split(line.text())
        }
        _ => return false,
    }[..];
    let filled: Vec<_> = fields.iter().copied().filter(|field| !field.is_empty()).collect();
    let is_lettered = filled.iter().zip('a'..='z').all(|(label, letter)| {
        label.len() == 1 && label.starts_with([letter, letter.to_ascii_uppercase()])
    });
    let is_alone = filled.len() == 1 && fields[0].len() > 3 && style.field(fields[0]).is_none();
    let labels = fields.strip_prefix(&[""]).unwrap_or(fields);
    is_alone
        || (is_lettered && filled.len() > 2)
        || counts_up(labels.strip_suffix(&[""]).unwrap_or(labels))
}

/// Whether `fields` number rows or columns, from 0 or from 1.
pub(super) fn counts_up(fields: &[&str]) -> bool {
    let from = |first| fields.iter().zip(first..).all(|(field, n)| parse_count(field) == Some(n));
    fields.len() >= MIN_LABELS && (from(0) || from(1))
}

/// Whether a title has words, or at least nothing that could be a clue among unknown marks.
fn reads_as_text(line: &Line, style: Style) -> bool {
    let letters: Vec<_> = line.text().chars().filter(|c| c.is_alphabetic()).collect();
    letters.iter().any(|&letter| letter != letters[0])
        || line.text().starts_with("# ")
        || !line.text().contains(|c: char| c.is_ascii_digit() || c == 'M')
        || is_table_heading(line, style)
}

/// Whether `line`, just read, is rather a table's first row with a word in one of its cells.
fn completes_square(input: &mut Input, line: &Line, style: Style) -> bool {
    let fields = row::fields(line, style);
    let is_like_row = matches!(Spelling::of(line.text(), style), Spelling::Fields(_))
        && !is_table_heading(line, style)
        && style.field(fields[0]).is_some()
        && fields.iter().any(|field| style.is_clue(field));
    let mut next_row = || input.next_if(|line| row::fields(line, style).len() == fields.len());
    is_like_row && (0..fields.len()).map_while(|_| next_row()).count() + 1 == fields.len()
}
