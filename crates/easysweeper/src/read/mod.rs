//! Turns text into boards, in any of the forms in which people keep them.
//!
//! A board that is spelled as in the contest is taken straight from the read buffer, by [`clean`].
//! For any other board there are three steps:
//!
//! 1. [`title`] skips the lines above it.
//! 2. Its first line tells its [`Form`].
//! 3. The parser for that form reads it: [`rows`], [`table`], [`list`] or [`mosaic`]. Rows in which
//!    a space stands for no clue go to [`spaces`] or [`padded`] instead.
//!
//! The reader never solves a board, and never looks at the clock. Where it has to infer a board's
//! size, it says in a note which size it took.

// A new form must be thought through wherever the reader asks for the form.
#![warn(clippy::wildcard_enum_match_arm)]

mod clean;
mod form;
mod found;
mod input;
mod labels;
mod limits;
mod list;
mod marks;
mod mosaic;
mod padded;
mod prose;
mod row;
mod rows;
mod size_line;
mod spaces;
mod style;
mod table;
mod title;
mod unknown;

use std::collections::VecDeque;
use std::io::Read;
use std::rc::Rc;

use gridcore::{Error, Line, Lines};

use self::form::Form;
use self::found::Found;
use self::input::Input;
use self::limits::LIMITS;
use self::spaces::Spaces;
use self::style::Style;
use self::table::Choose;
use self::title::Progress;
use crate::board::{Board, Notice, Options};

/// The boards of an input, one after another.
pub(crate) struct Boards<'a> {
    input: Input<'a>,
    style: Style,
    notify: &'a dyn Fn(Notice),
    choose: Choose,
    /// A table or a list may hold several boards. These have been read, but not yet handed out.
    ready: VecDeque<Board>,
    progress: Progress,
    /// Up to this position in the input, we know already that spaces are not cells.
    layout_until: usize,
    /// The position at which the last board ended, if it had a size line.
    end_of_sized_board: Option<usize>,
}

impl<'a> Boards<'a> {
    /// `notify` gets the reader's notes. `choose` is asked when a sheet can be read in several ways.
    pub fn new(
        input: impl Read + 'a,
        options: &Options,
        notify: &'a dyn Fn(Notice),
        choose: Choose,
    ) -> Result<Self, Error> {
        let mut lines = Lines::new(input, LIMITS)?;
        lines.allow_longer(extra_bytes);
        Ok(Self {
            input: Input::new(lines),
            style: Style { rect: options.rect, blank: options.blank },
            notify,
            choose,
            ready: VecDeque::new(),
            progress: Progress::default(),
            layout_until: 0,
            end_of_sized_board: None,
        })
    }

    /// Whether asking for the next board may have to wait, as it does while somebody types.
    pub fn may_wait(&self) -> bool {
        self.ready.is_empty() && self.input.may_wait()
    }

    /// The next board, or `None` at the end. An input without any board is an error.
    pub fn next_board(&mut self) -> Result<Option<Board>, Error> {
        while self.ready.is_empty() {
            if let Some(board) = self.contest_board()? {
                self.progress.last_form = Some(Form::Rows);
                return Ok(Some(board));
            }
            // If the input could not be read, report that, and not the board that it cut short.
            let found = self.read_more().map_err(|it| self.input.take_failure().unwrap_or(it))?;
            let is_end = found.is_none();
            if let Some(Found { boards, notes }) = found {
                notes.into_iter().map(Notice::Size).for_each(self.notify);
                self.ready.extend(boards);
            }
            self.input.check()?;
            if is_end {
                break;
            }
        }
        if self.progress.last_form.is_none() {
            return Err(self.input.empty_error("a board of clues 0-9 and '-'"));
        }
        Ok(self.ready.pop_front())
    }

    fn contest_board(&mut self) -> Result<Option<Board>, Error> {
        match self.input.caught_up() {
            Some(lines) if !self.style.rect && self.style.blank != Some(' ') => {
                lines.take_raw(clean::square)
            }
            _ => Ok(None),
        }
    }

    /// Reads the next board, table or list, with its titles. Returns `None` at the end.
    fn read_more(&mut self) -> Result<Option<Found>, Error> {
        let titles = title::take(&mut self.input, &mut self.progress, self.style);
        let Some(form) = self.form_below(&titles)? else { return Ok(None) };
        for line in &titles {
            (self.notify)(Notice::Title(line.note("skipped this title line")));
        }
        let follows_board = self.progress.last_form.replace(form).is_some();
        if form == Form::Rows {
            if let Some(found) = self.read_spaces_as_cells()? {
                return Ok(Some(found));
            }
        }

        let (input, style) = (&mut self.input, self.style);
        size_line::skip_blank_lines(input, None, style);
        let Some(first) = input.peek() else { return Ok(None) };
        let title = titles.last().map(Rc::as_ref);
        let found = match form {
            Form::GameId => {
                input.next_line();
                Found::plain(vec![mosaic::parse(&first)?])
            }
            Form::List => Found::plain(list::read(input, style)?),
            Form::Table if size_line::announced(input, style)?.is_none() => {
                table::read(input, &first, title, follows_board, style, self.choose)?
            }
            Form::Table | Form::Rows => {
                let is_sized = size_line::announced(input, style)?.is_some();
                let board = rows::read(input, &first, style)?;
                self.end_of_sized_board = is_sized.then(|| input.position());
                // Only in a square does the number of rows show that dashes are no underline.
                let may_be_underline = style.rect && title.is_some() && title::is_dashes(&first);
                Found::one(board, may_be_underline.then_some(&first))
            }
        };
        Ok(Some(found))
    }

    /// The form of the board below `titles`, which were just skipped. Returns `None` at the end.
    fn form_below(&mut self, titles: &[Rc<Line>]) -> Result<Option<Form>, Error> {
        let (input, style) = (&mut self.input, self.style);
        let next = input.look_ahead(|input| {
            size_line::skip_blank_lines(input, None, style);
            input.peek()
        });
        let Some(next) = next else {
            return match titles.first() {
                Some(text) if !self.progress.may_end_in_text() => Err(unknown::error(text, style)),
                _ => Ok(None),
            };
        };
        let Some(form) = Form::of(&next, style) else {
            return Err(unknown::error(titles.first().unwrap_or(&next), style));
        };
        match form {
            Form::Rows | Form::Table => {
                if style.rect && self.end_of_sized_board == Some(input.position()) {
                    rows::check_end(input, style)?;
                }
            }
            Form::List | Form::GameId => {}
        }
        Ok(Some(form))
    }

    /// Reads the rows ahead if a space in them stands for no clue. Otherwise it leaves them.
    fn read_spaces_as_cells(&mut self) -> Result<Option<Found>, Error> {
        let (input, style) = (&mut self.input, self.style);
        if style.blank == Some(' ') {
            return padded::read(input, style).map(Some);
        }
        // Skip only the lines that are quite empty, since a line of spaces may be a row.
        while input.next_if(|line| line.text().is_empty()).is_some() {}
        if style.blank.is_none() && input.position() >= self.layout_until {
            match spaces::decide(input, style)? {
                Spaces::AreLayout(end) => self.layout_until = end,
                Spaces::AreCells(found, end) => {
                    input.skip_to(end);
                    return Ok(Some(found));
                }
            }
        }
        Ok(None)
    }
}

/// A list or a game ID may hold a whole board on one line. This is by how many bytes a line that
/// begins with `start` may exceed the usual limit.
fn extra_bytes(start: &[u8]) -> usize {
    let start = String::from_utf8_lossy(&start[..start.len().min(300)]);
    if list::starts(&start) {
        list::MAX_BYTES
    } else {
        mosaic::longest(&start)
    }
}
