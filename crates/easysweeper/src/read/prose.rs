//! Skips the text around boards in a Markdown file or in a program.
//!
//! One line alone says little: `-----` may be a row or a horizontal rule, and `n = 5` may be a row
//! with a typo. So lines count as text only if a fence or a list follows them, and none of them
//! looks like a board.

use std::rc::Rc;

use gridcore::Line;

use super::form::Form;
use super::input::Input;
use super::row;
use super::style::Style;

/// More text than this around a board is a document of some other kind.
pub(super) const MAX_LINES: usize = 100;

/// Takes the text up to the next fence or list, or up to the end if it `may_end` the input.
/// Takes nothing if a board may stand there instead.
pub(super) fn take(input: &mut Input, may_end: bool, style: Style) -> Vec<Rc<Line>> {
    let Some((lines, end)) = input.look_ahead(|input| find(input, may_end, style)) else {
        return Vec::new();
    };
    input.skip_to(end);
    lines
}

fn find(input: &mut Input, may_end: bool, style: Style) -> Option<(Vec<Rc<Line>>, usize)> {
    let (mut lines, mut end) = (Vec::<Rc<Line>>::new(), input.position());
    // Twice as many lines are looked at, to allow for a blank line after each.
    for _ in 0..2 * MAX_LINES {
        let Some(line) = input.next_line() else { return may_end.then_some((lines, end)) };
        let form = Form::of(&line, style);
        if line.is_blank() {
            continue;
        } else if style.is_fence(&line) || form == Some(Form::List) {
            return Some((lines, end));
        }
        let is_whole_board =
            form == Some(Form::GameId) || (line.text().len() == 1 && row::is_row(&line, style));
        if is_whole_board || lines.last().is_some_and(|above| may_be_rows(above, &line, style)) {
            return None;
        }
        lines.push(line);
        end = input.position();
    }
    None
}

/// Whether two lines may be rows of a board, even one with a mark that we do not know.
fn may_be_rows(above: &Line, below: &Line, style: Style) -> bool {
    let is_wordless = |line: &Line| !line.text().contains('=') && !has_words(line.text());
    let is_as_long = above.text().chars().count() == below.text().chars().count();
    (row::is_row(above, style) && row::is_row(below, style))
        || (is_as_long && is_wordless(above) && is_wordless(below))
}

/// Whether `text` has two different letters. One letter alone, as in `x4xx`, may be a mark for no
/// clue.
pub(super) fn has_words(text: &str) -> bool {
    let mut letters = text.chars().filter(|c| c.is_alphabetic());
    letters.next().is_some_and(|first| letters.any(|letter| letter != first))
}

/// Takes the lines up to the end of a fence, if they are an answer instead of a puzzle.
pub(super) fn take_answer(input: &mut Input, style: Style) -> Vec<Rc<Line>> {
    let rows = |input: &mut Input| {
        let is_answer_row = |line: &Line| line.text().chars().all(|c| "M.? ".contains(c));
        let mut next_row = || input.next_if(is_answer_row);
        (0..MAX_LINES).map_while(|_| next_row()).collect::<Vec<_>>()
    };
    let is_answer = input.look_ahead(|input| {
        rows(input).iter().any(|line| line.text().contains('M'))
            && input.peek().is_some_and(|line| style.is_fence(&line))
    });
    if is_answer && style.blank != Some('M') {
        rows(input)
    } else {
        Vec::new()
    }
}
