//! The input's lines, with a way to look ahead before deciding how to read them.

use std::collections::VecDeque;
use std::rc::Rc;

use gridcore::{Error, Line, Lines};

/// Lines that can be looked at before they are taken. If a line cannot be read, the input seems to
/// end there, until [`check`](Self::check) reports the error.
pub(super) struct Input<'a> {
    lines: Lines<'a>,
    /// Lines that were looked at and not yet taken.
    ahead: VecDeque<Rc<Line>>,
    /// While looking ahead, this is the index in `ahead` of the next line.
    looking_at: Option<usize>,
    taken: usize,
    failure: Option<Error>,
}

impl<'a> Input<'a> {
    pub fn new(lines: Lines<'a>) -> Self {
        Self { lines, ahead: VecDeque::new(), looking_at: None, taken: 0, failure: None }
    }

    pub fn peek(&mut self) -> Option<Rc<Line>> {
        let index = self.looking_at.unwrap_or(0);
        if index == self.ahead.len() && self.failure.is_none() {
            match self.lines.next_line() {
                Ok(line) => self.ahead.extend(line.map(Rc::new)),
                Err(error) => self.failure = Some(error),
            }
        }
        self.ahead.get(index).cloned()
    }

    pub fn next_if(&mut self, is_wanted: impl FnOnce(&Line) -> bool) -> Option<Rc<Line>> {
        let line = self.peek().filter(|line| is_wanted(line))?;
        match &mut self.looking_at {
            Some(index) => *index += 1,
            None => {
                self.ahead.pop_front();
                self.taken += 1;
            }
        }
        Some(line)
    }

    pub fn next_line(&mut self) -> Option<Rc<Line>> {
        self.next_if(|_| true)
    }

    /// How many lines have been read, those of a look ahead included.
    pub fn position(&self) -> usize {
        self.taken + self.looking_at.unwrap_or(0)
    }

    pub fn skip_to(&mut self, position: usize) {
        while self.position() < position && self.next_line().is_some() {}
    }

    /// Runs `look`, and then puts back the lines that it read.
    pub fn look_ahead<T>(&mut self, look: impl FnOnce(&mut Self) -> T) -> T {
        let before = self.looking_at;
        self.looking_at = before.or(Some(0));
        let result = look(self);
        self.looking_at = before;
        result
    }

    /// Fails if reading has come as far as a line that could not be read.
    pub fn check(&mut self) -> Result<(), Error> {
        match self.failure.take_if(|_| self.ahead.is_empty()) {
            Some(error) => Err(error),
            None => Ok(()),
        }
    }

    /// Takes the error for a line that could not be read, even if only a look ahead has reached it.
    pub fn take_failure(&mut self) -> Option<Error> {
        self.failure.take()
    }

    /// The reader underneath, for the fast path. It is `None` while lines that were looked at are
    /// waiting.
    pub fn caught_up(&mut self) -> Option<&mut Lines<'a>> {
        (self.ahead.is_empty() && self.failure.is_none()).then_some(&mut self.lines)
    }

    pub fn may_wait(&self) -> bool {
        self.ahead.is_empty() && self.lines.may_wait()
    }

    pub fn empty_error(&self, expected: &str) -> Error {
        self.lines.empty_error(expected)
    }
}
