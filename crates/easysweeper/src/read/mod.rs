//! Reads boards in the forms that people keep them in.
//!
//! A contest board is taken straight from the read buffer. For any other, the titles above it are
//! skipped, its first line tells its [`Form`], and the parser of that form takes over.

mod clean;
mod form;
mod input;
mod labels;
mod limits;
mod list;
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

use gridcore::{Diagnostic, Error, Lines};

use self::form::Form;
use self::input::Input;
use self::limits::LIMITS;
use self::spaces::Spaces;
use self::style::Style;
use self::title::Place;
use crate::board::Board;
use crate::notice::Notice;
use crate::options::Options;

/// The boards of an input, one after another.
pub(crate) struct Boards<'a> {
    input: Input<'a>,
    style: Style,
    notify: &'a dyn Fn(Notice),
    /// A table or a list may hold several boards. These are read and not yet handed out.
    ready: VecDeque<Board>,
    place: Place,
    /// Up to this position, spaces are known not to be cells.
    layout_until: usize,
    /// Where the last board with a size line ended.
    sized_until: Option<usize>,
}

impl<'a> Boards<'a> {
    pub fn new(
        input: impl Read + 'a,
        options: &Options,
        notify: &'a dyn Fn(Notice),
    ) -> Result<Self, Error> {
        let mut lines = Lines::new(input, LIMITS)?;
        lines.allow_longer(extra_bytes);
        Ok(Self {
            input: Input::new(lines),
            style: Style { rect: options.rect, blank: options.blank, timeout: options.timeout },
            notify,
            ready: VecDeque::new(),
            place: Place::default(),
            layout_until: 0,
            sized_until: None,
        })
    }

    pub fn may_wait(&self) -> bool {
        self.ready.is_empty() && self.input.may_wait()
    }

    /// The next board, or `None` at the end. An input without any is an error.
    pub fn next_board(&mut self) -> Result<Option<Board>, Error> {
        while self.ready.is_empty() {
            if let Some(board) = self.contest_board()? {
                self.place.previous = Some(Form::Rows);
                return Ok(Some(board));
            }
            // A board cut short by a failure to read is not at fault itself.
            let is_more = self.read_more().map_err(|it| self.input.take_failure().unwrap_or(it))?;
            self.input.check()?;
            if !is_more {
                break;
            }
        }
        match self.ready.pop_front() {
            None if self.place.previous.is_none() => {
                Err(self.input.empty_error("a board of clues 0-9 and '-'"))
            }
            board => Ok(board),
        }
    }

    fn contest_board(&mut self) -> Result<Option<Board>, Error> {
        match self.input.caught_up() {
            Some(lines) if !self.style.rect && self.style.blank != Some(' ') => {
                lines.take_raw(clean::square)
            }
            _ => Ok(None),
        }
    }

    /// Reads on, which may make boards ready. Returns false at the end of the input.
    fn read_more(&mut self) -> Result<bool, Error> {
        let Some(form) = self.skip_titles()? else { return Ok(false) };
        let (input, style) = (&mut self.input, self.style);
        if form == Form::Rows && style.blank == Some(' ') {
            let (board, note) = padded::read(input, style)?;
            return Ok(self.accept(form, vec![board], note));
        }
        // An empty line ends what `spaces` looks at, but a line of spaces may be a row.
        while input.next_if(|line| line.text().is_empty()).is_some() {}
        if form == Form::Rows && style.blank.is_none() && input.position() >= self.layout_until {
            match spaces::decide(input, style)? {
                Spaces::AreLayout(end) => self.layout_until = end,
                Spaces::AreCells(boards, end) => {
                    input.skip_to(end);
                    return Ok(self.accept(form, boards, None));
                }
            }
        }
        size_line::skip_blank_lines(input, None, style);
        let Some(first) = input.peek() else { return Ok(false) };
        let (boards, note) = match form {
            Form::GameId => {
                input.next_line();
                (vec![mosaic::parse(&first)?], None)
            }
            Form::List => (list::read(input, style)?, None),
            Form::Table if size_line::announced(input, style)?.is_none() => {
                table::read(input, &first, self.place.previous.is_some(), style)?
            }
            _ => {
                let is_sized = size_line::announced(input, style)?.is_some();
                let board = rows::read(input, &first, style)?;
                self.sized_until = is_sized.then(|| input.position());
                (vec![board], None)
            }
        };
        Ok(self.accept(form, boards, note))
    }

    fn accept(&mut self, form: Form, boards: Vec<Board>, note: Option<Diagnostic>) -> bool {
        note.into_iter().map(Notice::Size).for_each(self.notify);
        self.place.previous = Some(form);
        self.ready.extend(boards);
        true
    }

    /// Skips what stands above the next board, and returns its form. `None` at the end.
    fn skip_titles(&mut self) -> Result<Option<Form>, Error> {
        let (input, style) = (&mut self.input, self.style);
        let titles = title::take(input, &mut self.place, style);
        let next = title::next_data(input, style);
        let form = next.as_ref().map(|line| Form::of(line, style));
        let is_unknown = form == Some(Form::Unknown) || (form.is_none() && !self.place.may_end());
        if let Some(line) = titles.first().or(next.as_ref()).filter(|_| is_unknown) {
            return Err(unknown::error(line, style));
        }
        let follows_sized = self.sized_until == Some(input.position());
        if style.rect && follows_sized && matches!(form, Some(Form::Rows | Form::Table)) {
            rows::check_end(input, style)?;
        }
        for line in titles {
            (self.notify)(Notice::Title(line.note("skipped this title line")));
        }
        Ok(form)
    }
}

/// How far a line that begins with `start` may pass the usual limit.
fn extra_bytes(start: &[u8]) -> usize {
    let start = String::from_utf8_lossy(&start[..start.len().min(300)]);
    if list::starts(&start) {
        list::MAX_BYTES
    } else {
        mosaic::longest(&start)
    }
}
