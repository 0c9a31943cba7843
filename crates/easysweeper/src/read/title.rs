//! Skips the lines above a board that are no part of it: titles and their underlines, column
//! labels, and Markdown fences.

use std::rc::Rc;

use gridcore::{parse_count, Line};

use super::form::Form;
use super::input::Input;
use super::row::{self, Spelling};
use super::style::{is_dash, Style, UNDECODED};
use super::{labels, prose};
use crate::board::MAX_SIDE;

/// What the reader has passed so far.
#[derive(Clone, Copy, Default)]
pub(super) struct Progress {
    /// The form of the last board, or `None` before the first.
    pub last_form: Option<Form>,
    /// The number of Markdown fences. It is odd inside a code block.
    fences: usize,
}

impl Progress {
    /// Whether text from here to the end of the input may be skipped. Below plain rows it may not,
    /// because it could be one more board, with a typo in it.
    pub fn may_end_in_text(self) -> bool {
        match self.last_form {
            None => false,
            Some(Form::Table | Form::List) => true,
            Some(Form::Rows | Form::GameId) => self.fences > 0,
        }
    }
}

/// Takes the titles and fences ahead, with the empty lines between them. Returns the titles.
pub(super) fn take(input: &mut Input, progress: &mut Progress, style: Style) -> Vec<Rc<Line>> {
    let mut titles = Vec::new();
    // Between two plain boards there is no prose, and looking for it would slow them down.
    let mut may_be_prose = progress.last_form.is_none_or(|form| form == Form::List);
    while titles.len() < prose::MAX_LINES {
        skip_spare_blank_lines(input);
        if std::mem::take(&mut may_be_prose) {
            titles.extend(prose::take(input, progress.may_end_in_text(), style));
        }
        // The first line of a file may be any kind of title. Further down, a line needs words to be
        // one, since it is otherwise more likely a row with typos.
        let is_top = progress.last_form.is_none() && titles.is_empty();
        let found = input.look_ahead(|input| {
            let line =
                (0..2 * MAX_SIDE).map_while(|_| input.next_line()).find(|it| !row::is_empty(it))?;
            let end = input.position();
            let is_text = (is_title(&line, style) && (is_top || reads_as_text(&line, style)))
                || input.look_ahead(|input| is_title_in_old_encoding(input, &line, style));
            let is_title = is_text && !input.look_ahead(|input| starts_table(input, &line, style));
            let is_found = is_title || style.is_fence(&line) || states_size(input, &line, style);
            is_found.then_some((line, end))
        });
        let Some((line, end)) = found else { break };
        input.skip_to(end);
        if !style.is_fence(&line) {
            titles.push(line);
            if input.look_ahead(|input| is_underline(input, style)) {
                titles.extend(input.next_line());
            }
            continue;
        }
        progress.fences += 1;
        may_be_prose = progress.fences % 2 == 0;
        if !may_be_prose && progress.last_form.is_some() {
            titles.extend(prose::take_answer(input, style));
        }
    }
    titles
}

/// Skips most of a very long run of blank lines, so that looking ahead never holds them all in
/// memory. It leaves enough of them to be the empty rows of the largest board.
fn skip_spare_blank_lines(input: &mut Input) {
    let is_long =
        |input: &mut Input| (0..2 * MAX_SIDE).all(|_| input.next_if(Line::is_blank).is_some());
    while input.look_ahead(is_long) {
        input.skip_to(input.position() + MAX_SIDE);
    }
}

/// Whether `line` is three or more dashes, and nothing else.
pub(super) fn is_dashes(line: &Line) -> bool {
    let text = line.text().trim();
    text.chars().count() >= 3 && text.chars().all(is_dash)
}

/// Whether the next line, which is right below a title, underlines it.
fn is_underline(input: &mut Input, style: Style) -> bool {
    input.next_if(is_dashes).is_some_and(|dashes| is_left_over(input, &dashes, style))
}

/// Whether `line`, just read, is a title whose letters did not decode. Since dashes in an old
/// encoding do not decode either, such a title may look just like a row.
fn is_title_in_old_encoding(input: &mut Input, line: &Line, style: Style) -> bool {
    let is_data = |c| c != UNDECODED && style.cell(c).is_some();
    line.text().contains(UNDECODED)
        && !matches!(Form::of(line, style), Some(Form::GameId | Form::List))
        && (line.is_title(is_data) || line.text().chars().all(|c| c == UNDECODED))
        && (!row::is_row(line, style) || is_left_over(input, line, style))
}

/// Whether `line`, just read, is no part of the board below it, although it looks like a row.
///
/// `------` could be a first row without clues. The rows of that width below it tell: above five of
/// them it completes a square, and above six, or none, it is left over.
fn is_left_over(input: &mut Input, line: &Line, style: Style) -> bool {
    let width = row::fields(line, style).len();
    let is_as_wide = |line: &Line| {
        Form::of(line, style) == Some(Form::Rows)
            && row::fields(line, style).len() == width
            && !is_title(line, style)
    };
    let mut rows_below = 0;
    for _ in 0..4 * MAX_SIDE {
        match input.next_line() {
            Some(line) if line.is_blank() && !style.rect => {}
            Some(line) if is_as_wide(&line) => rows_below += 1,
            _ => return rows_below == 0 || (rows_below % width == 0 && !style.rect),
        }
    }
    false
}

/// Whether `line`, taken alone, reads as a title and not as a part of a board.
pub(super) fn is_title(line: &Line, style: Style) -> bool {
    match Form::of(line, style) {
        Some(Form::GameId | Form::List) => false,
        Some(Form::Rows | Form::Table) | None => {
            let is_data = |c| style.cell(c).is_some() || c == '"';
            is_table_heading(line, style) || (!row::is_row(line, style) && line.is_title(is_data))
        }
    }
}

/// Whether `line` labels a table's columns, or holds only something like a date, in its first cell.
fn is_table_heading(line: &Line, style: Style) -> bool {
    let spelling = match Spelling::of(line.text(), style) {
        Spelling::Fields(separator) => Spelling::Fields(separator),
        Spelling::Packed | Spelling::Spaced => {
            // A sheet that is saved with tabs pads its title with them, as it does every line.
            if !line.text().ends_with("\t\t\t") || row::is_row(line, style) {
                return false;
            }
            Spelling::Fields('\t')
        }
    };
    let fields = spelling.split(line.text());
    let filled: Vec<_> = fields.iter().copied().filter(|field| !field.is_empty()).collect();
    let is_lettered = filled.iter().zip('a'..='z').all(|(label, letter)| {
        label.len() == 1 && label.starts_with([letter, letter.to_ascii_uppercase()])
    });
    let is_alone = filled.len() == 1 && fields[0].len() > 3 && style.field(fields[0]).is_none();
    is_alone || (is_lettered && filled.len() > 2) || labels::head_columns(&fields)
}

/// Whether `line`, just read, is only `7` or `7x7`, above a row of that many cells.
fn states_size(input: &mut Input, line: &Line, style: Style) -> bool {
    let text = line.text().trim_end_matches([',', ';', '\t', ' ']);
    let sides = match text.split_once(['x', 'X', '\u{D7}']) {
        Some((a, b)) => [a.trim(), b.trim()],
        // With separators or spaces around it, one number is a row with one clue.
        None => [line.text(); 2],
    };
    let [Some(a), Some(b)] = sides.map(parse_count) else { return false };
    let is_size = |width| width == a || width == b;
    // If the line is as wide as the row below it, it is a row too.
    a.min(b) > 1
        && style.blank != Some(' ')
        && !is_size(text.chars().count())
        && input.peek().is_some_and(|below| {
            is_size(row::fields(&below, style).len()) && row::is_row(&below, style)
        })
}

/// Whether a title has words, or at least nothing that could be a clue among unknown marks.
fn reads_as_text(line: &Line, style: Style) -> bool {
    prose::has_words(line.text())
        || line.text().starts_with("# ")
        || !line.text().contains(|c: char| c.is_ascii_digit() || c == 'M')
        || is_table_heading(line, style)
}

/// Whether `line`, just read, is the first row of a table, although it has words in it.
fn starts_table(input: &mut Input, line: &Line, style: Style) -> bool {
    input.look_ahead(|input| has_side_note(input, line, style))
        || input.look_ahead(|input| has_row_labels(input, line, style))
        || completes_square(input, line, style)
}

/// Whether the words of `line`, just read, stand to the right of the board below it.
fn has_side_note(input: &mut Input, line: &Line, style: Style) -> bool {
    let Some(note) = labels::side_note(&row::fields(line, style), style) else { return false };
    let ends_before_note = |below: &Line| {
        let fields = row::fields(below, style);
        fields.len() > note && !fields[note - 1..].iter().any(|field| style.is_clue(field))
    };
    (1..labels::MIN_LABELS).all(|_| input.next_if(ends_before_note).is_some())
}

/// Whether `line`, just read, and those below it are rows that each begin with a label.
fn has_row_labels(input: &mut Input, line: &Line, style: Style) -> bool {
    let fields = row::fields(line, style);
    let mut has_label = |index| {
        let is_next = |below: &Line| {
            row::fields(below, style)
                .first()
                .is_some_and(|label| labels::is_in_series(fields[0], index, label))
        };
        input.next_if(is_next).is_some()
    };
    matches!(Spelling::of(line.text(), style), Spelling::Fields(_))
        && (1..labels::MIN_LABELS).all(&mut has_label)
}

/// Whether `line`, just read, has a word in one of its cells, and tops a square table.
fn completes_square(input: &mut Input, line: &Line, style: Style) -> bool {
    let fields = row::fields(line, style);
    let is_like_row = matches!(Spelling::of(line.text(), style), Spelling::Fields(_))
        && !is_table_heading(line, style)
        && style.field(fields[0]).is_some()
        && fields.iter().any(|field| style.is_clue(field));
    let mut next_row = || input.next_if(|line| row::fields(line, style).len() == fields.len());
    is_like_row && (0..fields.len()).map_while(|_| next_row()).count() + 1 == fields.len()
}
