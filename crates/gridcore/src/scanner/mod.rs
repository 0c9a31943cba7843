//! Reads contest input word by word.

mod digits;

use std::any::type_name;
use std::fmt::Display;
use std::io::{self, Read};
use std::ops::RangeInclusive;
use std::str::FromStr;

use self::digits::leading_integer;
use crate::{Diagnostic, Error, Grid, Pos, Size};

/// Reads numbers, words, lines and grids, with any ASCII white space between them.
///
/// A bad word or an early end is an [`Error`] that names its line and column. No method panics, and
/// each takes time in proportion to the text that it passes. The input streams, so a line may be of
/// any length, and an interactive judge is never asked for more than the word at hand. One word,
/// one line, or the [`rest`](Self::rest), may have up to 256 MiB. The text is
/// UTF-8, with or without a byte order mark.
///
/// ```
/// # use gridcore::Scanner;
/// let mut input = Scanner::new("2\n10 x".as_bytes());
/// let count = input.int()?;
/// let error = input.ints::<i32>(count).unwrap_err();
/// assert_eq!(error.to_string(), "2:4: expected i32; found 'x'");
/// # Ok::<(), gridcore::Error>(())
/// ```
pub struct Scanner<'a> {
    input: Box<dyn Read + 'a>,
    buffer: Vec<u8>,
    /// Where the last word starts.
    start: Mark,
    /// The first byte that is still to be read. After a peek, it may lie before `start`.
    next: Mark,
}

/// A byte of the buffer, and its place in the input.
#[derive(Clone, Copy)]
struct Mark {
    index: usize,
    line: usize,
    column: usize,
}

impl Mark {
    #[inline]
    fn move_past(&mut self, byte: u8) {
        self.index += 1;
        match byte {
            b'\n' => (self.line, self.column) = (self.line + 1, 1),
            // These bytes go on with a character that is already counted.
            0x80..=0xBF => {}
            _ => self.column += 1,
        }
    }
}

impl<'a> Scanner<'a> {
    /// Starts at the beginning of `input`, which needs no buffer of its own.
    ///
    /// ```
    /// let input = gridcore::Scanner::new(std::io::stdin());
    /// ```
    pub fn new(input: impl Read + 'a) -> Self {
        let start = Mark { index: 0, line: 1, column: 1 };
        Self { input: Box::new(input), buffer: Vec::new(), start, next: start }
    }

    /// The next word as an integer of any type. It equals [`parse`](Self::parse), but is faster.
    ///
    /// ```
    /// # let mut input = gridcore::Scanner::new("-7 300".as_bytes());
    /// // The input is "-7 300".
    /// assert_eq!(input.int::<i64>()?, -7);
    /// assert!(input.int::<u8>().is_err());
    /// # Ok::<(), gridcore::Error>(())
    /// ```
    #[inline]
    pub fn int<T: FromStr + TryFrom<i64>>(&mut self) -> Result<T, Error> {
        // The usual case, a plain number well inside the buffer, needs no refill and no error.
        let mut start = self.next;
        while let Some(&space) = self.buffer.get(start.index).filter(|byte| !is_in_word(byte)) {
            start.move_past(space);
        }
        if let Some((value, length)) = leading_integer(&self.buffer[start.index..]) {
            if let Ok(value) = T::try_from(value) {
                self.start = start;
                self.next =
                    Mark { index: start.index + length, column: start.column + length, ..start };
                return Ok(value);
            }
        }
        self.parse()
    }

    /// The next word as an integer, which is an error unless it lies in `range`.
    ///
    /// ```
    /// # let mut input = gridcore::Scanner::new("7 0".as_bytes());
    /// // The input is "7 0".
    /// assert_eq!(input.int_in(1..=9)?, 7);
    /// let error = input.int_in(1..=9).unwrap_err();
    /// assert_eq!(error.to_string(), "1:3: expected a number from 1 to 9; found '0'");
    /// # Ok::<(), gridcore::Error>(())
    /// ```
    pub fn int_in<T>(&mut self, range: RangeInclusive<T>) -> Result<T, Error>
    where
        T: FromStr + TryFrom<i64> + PartialOrd + Display,
    {
        match self.int() {
            Ok(value) if range.contains(&value) => Ok(value),
            Ok(_) | Err(Error::Input(_)) => {
                Err(self.expected(&format!("a number from {} to {}", range.start(), range.end())))
            }
            Err(error) => Err(error),
        }
    }

    /// The next `count` integers.
    ///
    /// ```
    /// # let mut input = gridcore::Scanner::new("3 1\n4".as_bytes());
    /// // The input is "3 1\n4".
    /// assert_eq!(input.ints::<u32>(3)?, [3, 1, 4]);
    /// # Ok::<(), gridcore::Error>(())
    /// ```
    pub fn ints<T: FromStr + TryFrom<i64>>(&mut self, count: usize) -> Result<Vec<T>, Error> {
        // No room is reserved, because a wrong `count` must end in an error.
        let mut values = Vec::new();
        for _ in 0..count {
            values.push(self.int()?);
        }
        Ok(values)
    }

    /// The next word as any type that can be parsed, such as `f64`, `char` or `String`.
    ///
    /// ```
    /// # let mut input = gridcore::Scanner::new("R 2.5".as_bytes());
    /// // The input is "R 2.5".
    /// let (letter, length): (char, f64) = (input.parse()?, input.parse()?);
    /// assert_eq!((letter, length), ('R', 2.5));
    /// # Ok::<(), gridcore::Error>(())
    /// ```
    pub fn parse<T: FromStr>(&mut self) -> Result<T, Error> {
        let value = self.take(type_name::<T>(), is_in_word)?.parse();
        value.map_err(|_| self.expected(type_name::<T>()))
    }

    /// The next word.
    ///
    /// ```
    /// # let mut input = gridcore::Scanner::new("  two words".as_bytes());
    /// // The input is "  two words".
    /// assert_eq!(input.word()?, "two");
    /// # Ok::<(), gridcore::Error>(())
    /// ```
    pub fn word(&mut self) -> Result<&str, Error> {
        self.take("a word", is_in_word)
    }

    /// The text from the next word to the last word on its line. To keep the outer spaces, use
    /// [`whole_line`](Self::whole_line).
    ///
    /// ```
    /// # let mut input = gridcore::Scanner::new("1\n Ada Lovelace\r\n".as_bytes());
    /// // The input is "1\n Ada Lovelace\r\n".
    /// assert_eq!(input.int::<u8>()?, 1);
    /// assert_eq!(input.line()?, "Ada Lovelace");
    /// # Ok::<(), gridcore::Error>(())
    /// ```
    pub fn line(&mut self) -> Result<&str, Error> {
        self.take("a line", |&byte| byte != b'\n').map(str::trim_end)
    }

    /// The next line with all its spaces, but without its line end. It may be empty.
    ///
    /// If a part of the current line has been read, this is the line below. It is then an error if
    /// the current line has a word left.
    ///
    /// ```
    /// # let mut input = gridcore::Scanner::new("2\n  a b \r\n\n".as_bytes());
    /// // The input is "2\n  a b \r\n\n".
    /// assert_eq!(input.int::<u8>()?, 2);
    /// assert_eq!(input.whole_line()?, "  a b ");
    /// assert_eq!(input.whole_line()?, "");
    /// assert!(input.whole_line().is_err());
    /// # Ok::<(), gridcore::Error>(())
    /// ```
    pub fn whole_line(&mut self) -> Result<&str, Error> {
        self.select_whole_line("a line")?;
        let end = self.next.index;
        self.pass_line_end();
        self.text_to(end)
    }

    /// The next word, which is left to be read, or `None` at the end of the input.
    ///
    /// ```
    /// # let mut input = gridcore::Scanner::new("1 2 3\n".as_bytes());
    /// // The input is "1 2 3\n".
    /// let mut sum = 0;
    /// while input.peek()?.is_some() {
    ///     sum += input.int::<i32>()?;
    /// }
    /// assert_eq!(sum, 6);
    /// # Ok::<(), gridcore::Error>(())
    /// ```
    pub fn peek(&mut self) -> Result<Option<&str>, Error> {
        // The space before the word stays in the buffer, since `whole_line` may want it.
        self.start = self.next;
        self.pass(u8::is_ascii_whitespace)?;
        let (word, gap) = (self.next, self.next.index - self.start.index);
        self.pass(is_in_word)?;
        let end = std::mem::replace(&mut self.next, self.start).index;
        self.start = Mark { index: self.next.index + gap, ..word };
        Ok(Some(self.text_to(end)?).filter(|word| !word.is_empty()))
    }

    /// The next two integers, as rows and columns.
    ///
    /// ```
    /// # let mut input = gridcore::Scanner::new("2 3".as_bytes());
    /// // The input is "2 3".
    /// assert_eq!(input.size()?, gridcore::Size { rows: 2, cols: 3 });
    /// # Ok::<(), gridcore::Error>(())
    /// ```
    pub fn size(&mut self) -> Result<Size, Error> {
        let size = Size { rows: self.int()?, cols: self.int()? };
        match size.rows.checked_mul(size.cols) {
            Some(_) => Ok(size),
            None => Err(self.error("no grid can be this large")),
        }
    }

    /// The next two integers, as a row and a column inside `size`. The input counts them from
    /// `first`, which is usually 1 or 0.
    ///
    /// ```
    /// # use gridcore::{Pos, Size};
    /// # let mut input = gridcore::Scanner::new("1 3  1 4".as_bytes());
    /// // The input is "1 3  1 4".
    /// assert_eq!(input.pos_from(1, Size::square(3))?, Pos { row: 0, col: 2 });
    /// assert!(input.pos_from(1, Size::square(3)).is_err());
    /// # Ok::<(), gridcore::Error>(())
    /// ```
    pub fn pos_from(&mut self, first: usize, size: Size) -> Result<Pos, Error> {
        let mut along = |length: usize| match length.checked_sub(1) {
            Some(last) => Ok(self.int_in(first..=first.saturating_add(last))? - first),
            None => Err(self.error("a grid with no cells has no positions")),
        };
        Ok(Pos { row: along(size.rows)?, col: along(size.cols)? })
    }

    /// A grid of characters, with one word for each row.
    ///
    /// ```
    /// # let mut input = gridcore::Scanner::new("2 3\n#..\n.#.\n".as_bytes());
    /// // The input is "2 3\n#..\n.#.\n".
    /// let size = input.size()?;
    /// assert_eq!(input.grid(size)?.cells(), ['#', '.', '.', '.', '#', '.']);
    /// # Ok::<(), gridcore::Error>(())
    /// ```
    pub fn grid(&mut self, size: Size) -> Result<Grid<char>, Error> {
        self.grid_with(size, Some)
    }

    /// As [`grid`](Self::grid), but `to_cell` converts each character, or refuses it with `None`.
    ///
    /// ```
    /// # let mut input = gridcore::Scanner::new("12\n34\n".as_bytes());
    /// // The input is "12\n34\n".
    /// let digits = input.grid_with(gridcore::Size::square(2), |c| c.to_digit(10))?;
    /// assert_eq!(digits.cells(), [1, 2, 3, 4]);
    /// # Ok::<(), gridcore::Error>(())
    /// ```
    pub fn grid_with<T>(
        &mut self,
        size: Size,
        to_cell: impl Fn(char) -> Option<T>,
    ) -> Result<Grid<T>, Error> {
        let mut cells = Vec::new();
        while cells.len() < size.rows.saturating_mul(size.cols) {
            self.select(is_in_word)?;
            self.push_row(size.cols, &to_cell, &mut cells)?;
        }
        Ok(Grid::from_vec(size, cells))
    }

    /// A grid of characters, with one [`whole_line`](Self::whole_line) for each row. So a space is
    /// a cell like any other, and each line must be exactly as long as a row.
    ///
    /// ```
    /// # let mut input = gridcore::Scanner::new("2 3\n # \n   \n".as_bytes());
    /// // The input is "2 3\n # \n   \n".
    /// let size = input.size()?;
    /// assert_eq!(input.grid_of_lines(size)?.cells(), [' ', '#', ' ', ' ', ' ', ' ']);
    /// # Ok::<(), gridcore::Error>(())
    /// ```
    pub fn grid_of_lines(&mut self, size: Size) -> Result<Grid<char>, Error> {
        self.grid_of_lines_with(size, Some)
    }

    /// As [`grid_of_lines`](Self::grid_of_lines), but `to_cell` converts each character, or refuses
    /// it with `None`.
    ///
    /// ```
    /// # let mut input = gridcore::Scanner::new(" #\n x\n".as_bytes());
    /// // The input is " #\n x\n".
    /// let is_wall = |c| " #".contains(c).then_some(c == '#');
    /// let error = input.grid_of_lines_with(gridcore::Size::square(2), is_wall).unwrap_err();
    /// assert_eq!(error.to_string(), "2:2: 'x' is not a cell");
    /// # Ok::<(), gridcore::Error>(())
    /// ```
    pub fn grid_of_lines_with<T>(
        &mut self,
        size: Size,
        to_cell: impl Fn(char) -> Option<T>,
    ) -> Result<Grid<T>, Error> {
        let row = format!("a row of {} cells", size.cols);
        let mut cells = Vec::new();
        for _ in 0..size.rows {
            self.select_whole_line(&row)?;
            let found = self.text_to(self.next.index)?.chars().count();
            if found != size.cols {
                self.start.column += found.min(size.cols);
                return Err(self.error(format!("expected {row}, spaces included; found {found}")));
            }
            self.push_row(size.cols, &to_cell, &mut cells)?;
            self.pass_line_end();
        }
        Ok(Grid::from_vec(size, cells))
    }

    /// A grid of characters whose size is not stated. Each line is a row, and the grid ends at a
    /// blank line or at the end of the input. As in [`grid`](Self::grid), a row is one word.
    ///
    /// ```
    /// # use gridcore::{Scanner, Size};
    /// # let mut input = Scanner::new("#..\n.#.\n\n##\n".as_bytes());
    /// // The input is "#..\n.#.\n\n##\n".
    /// let mut sizes = Vec::new();
    /// while input.peek()?.is_some() {
    ///     sizes.push(input.grid_to_blank_line()?.size());
    /// }
    /// assert_eq!(sizes, [Size::new(2, 3), Size::new(1, 2)]);
    /// # Ok::<(), gridcore::Error>(())
    /// ```
    pub fn grid_to_blank_line(&mut self) -> Result<Grid<char>, Error> {
        self.grid_to_blank_line_with(Some)
    }

    /// As [`grid_to_blank_line`](Self::grid_to_blank_line), but `to_cell` converts each character,
    /// or refuses it with `None`.
    ///
    /// ```
    /// # let mut input = gridcore::Scanner::new("12\n3x\n".as_bytes());
    /// // The input is "12\n3x\n".
    /// let error = input.grid_to_blank_line_with(|c| c.to_digit(10)).unwrap_err();
    /// assert_eq!(error.to_string(), "2:2: 'x' is not a cell");
    /// # Ok::<(), gridcore::Error>(())
    /// ```
    pub fn grid_to_blank_line_with<T>(
        &mut self,
        to_cell: impl Fn(char) -> Option<T>,
    ) -> Result<Grid<T>, Error> {
        let cols = self.take("a row of a grid", is_in_word)?.chars().count();
        let mut cells = Vec::new();
        loop {
            self.push_row(cols, &to_cell, &mut cells)?;
            if self.select_on_this_line()? {
                return Err(self.expected("the end of the line, since a row has no spaces"));
            }
            self.pass_line_end();
            if !self.select_on_this_line()? {
                self.pass_line_end();
                return Ok(Grid::from_vec(Size::new(cells.len() / cols, cols), cells));
            }
        }
    }

    /// A grid with one integer for each cell.
    ///
    /// ```
    /// # let mut input = gridcore::Scanner::new("10 -2\n3 40\n".as_bytes());
    /// // The input is "10 -2\n3 40\n".
    /// let grid = input.int_grid::<i64>(gridcore::Size::square(2))?;
    /// assert_eq!(grid.cells(), [10, -2, 3, 40]);
    /// # Ok::<(), gridcore::Error>(())
    /// ```
    pub fn int_grid<T: FromStr + TryFrom<i64>>(&mut self, size: Size) -> Result<Grid<T>, Error> {
        Ok(Grid::from_vec(size, self.ints(size.rows.saturating_mul(size.cols))?))
    }

    /// All the text from the next word to the last word of the input, with its line ends as they
    /// are. It is empty if no word is left. To keep the outer spaces, as a grid needs, use
    /// [`grid_of_lines`](Self::grid_of_lines) or [`whole_line`](Self::whole_line).
    ///
    /// ```
    /// # let mut input = gridcore::Scanner::new("#.\n.#\n\n<<^\nv>\n".as_bytes());
    /// // The input is "#.\n.#\n\n<<^\nv>\n".
    /// let map = input.grid_to_blank_line()?;
    /// assert_eq!(input.rest()?, "<<^\nv>");
    /// assert_eq!(input.rest()?, "");
    /// # Ok::<(), gridcore::Error>(())
    /// ```
    pub fn rest(&mut self) -> Result<&str, Error> {
        self.select(|_| true)?;
        self.text_to(self.next.index).map(str::trim_end)
    }

    /// An error at the word or line that was last read or peeked at.
    ///
    /// ```
    /// # let mut input = gridcore::Scanner::new("\n 8".as_bytes());
    /// // The input is "\n 8".
    /// input.int::<u32>()?;
    /// assert_eq!(input.error("N must be odd").to_string(), "2:2: N must be odd");
    /// # Ok::<(), gridcore::Error>(())
    /// ```
    pub fn error(&self, message: impl AsRef<str>) -> Error {
        Error::Input(Diagnostic::at(self.start.line, self.start.column, message.as_ref()))
    }

    /// Adds the text that was just read to `cells`, as a row that must have `cols` cells.
    fn push_row<T>(
        &mut self,
        cols: usize,
        to_cell: impl Fn(char) -> Option<T>,
        cells: &mut Vec<T>,
    ) -> Result<(), Error> {
        let row = self.text_to(self.next.index)?;
        if row.chars().count() != cols {
            return Err(self.expected(&format!("a row of {cols} cells")));
        }
        for (col, c) in row.chars().enumerate() {
            let Some(cell) = to_cell(c) else {
                self.start.column += col;
                return Err(self.error(format!("'{c}' is not a cell")));
            };
            cells.push(cell);
        }
        Ok(())
    }

    fn expected(&self, what: &str) -> Error {
        match self.text_to(self.next.index) {
            Ok("") => self.error(format!("expected {what}; found the end of the input")),
            Ok(found) => self.error(format!("expected {what}; found '{found:.40}'")),
            Err(error) => error,
        }
    }

    fn take(&mut self, what: &str, is_part: impl Fn(&u8) -> bool) -> Result<&str, Error> {
        self.select(is_part)?;
        match self.text_to(self.next.index)? {
            "" => Err(self.expected(what)),
            text => Ok(text),
        }
    }

    /// Skips white space, and puts `start` and `next` around the bytes that follow.
    fn select(&mut self, is_part: impl Fn(&u8) -> bool) -> Result<(), Error> {
        self.pass(u8::is_ascii_whitespace)?;
        self.start = self.next;
        self.pass(is_part)
    }

    /// Selects the next word if it is on the current line, and returns whether it is. Otherwise it
    /// stops at the end of the line, and the last word stays the place for an error.
    fn select_on_this_line(&mut self) -> Result<bool, Error> {
        self.pass(|&byte| byte != b'\n' && byte.is_ascii_whitespace())?;
        let has_word = self.buffer.get(self.next.index).is_some_and(is_in_word);
        if has_word {
            self.select(is_in_word)?;
        }
        Ok(has_word)
    }

    /// Puts `start` and `next` around the next line that is wholly unread, without its line end.
    fn select_whole_line(&mut self, what: &str) -> Result<(), Error> {
        if self.next.column > 1 {
            if self.select_on_this_line()? {
                return Err(self.expected("the end of the line"));
            }
            self.pass_line_end();
        }
        self.start = self.next;
        self.pass(|&byte| byte != b'\n')?;
        if self.start.index == self.buffer.len() {
            return Err(self.expected(what));
        }
        if self.buffer[self.start.index..self.next.index].ends_with(b"\r") {
            self.next.index -= 1;
            self.next.column -= 1;
        }
        Ok(())
    }

    /// Moves `next` past the LF or CRLF at which it stands. The end of the input has neither.
    fn pass_line_end(&mut self) {
        for byte in [b'\r', b'\n'] {
            if self.buffer.get(self.next.index) == Some(&byte) {
                self.next.move_past(byte);
            }
        }
    }

    fn text_to(&self, end: usize) -> Result<&str, Error> {
        std::str::from_utf8(&self.buffer[self.start.index..end])
            .map_err(|_| self.error("expected text; save the file as UTF-8"))
    }

    /// Moves `next` past the bytes that are `wanted`.
    fn pass(&mut self, wanted: impl Fn(&u8) -> bool) -> Result<(), Error> {
        while self.next.index < self.buffer.len() || self.refill()? {
            match self.buffer.get(self.next.index) {
                Some(byte) if !wanted(byte) => break,
                Some(&byte) => self.next.move_past(byte),
                None => {}
            }
        }
        Ok(())
    }

    /// Drops what lies before `start`, and reads on. False at the end of the input.
    fn refill(&mut self) -> Result<bool, Error> {
        self.buffer.drain(..self.start.index);
        self.next.index -= std::mem::take(&mut self.start.index);
        if self.buffer.len() > 256 << 20 {
            return Err(self.error("this text is too long"));
        }
        let mut chunk = [0; 1 << 15];
        match self.input.read(&mut chunk) {
            Ok(0) => {
                // Asking again would make a terminal wait for a second end of file.
                self.input = Box::new(io::empty());
                return Ok(false);
            }
            Ok(length) => self.buffer.extend(&chunk[..length]),
            Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
            Err(error) => return Err(Error::Read(error)),
        }
        // Some editors start a file with this byte order mark.
        if (self.next.line, self.next.column) == (1, 1) && self.buffer.starts_with(b"\xEF\xBB\xBF")
        {
            self.buffer.drain(..3);
        }
        Ok(true)
    }
}

fn is_in_word(byte: &u8) -> bool {
    !byte.is_ascii_whitespace()
}
