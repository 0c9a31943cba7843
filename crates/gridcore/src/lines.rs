//! The line reader that every problem uses. It holds one line at a time, however long the input.

use std::io::{self, BufRead, BufReader, Read};

use crate::{Diagnostic, Error, Line};

/// Numbered lines of a file as people save it: LF, CRLF or CR; UTF-8, or UTF-16 with a byte order
/// mark; with or without a final newline or a closing Ctrl-Z. A contest solution is better off with
/// a [`Scanner`](crate::Scanner).
///
/// UTF-16 takes the feature `utf16`, which is on except in a bundle. Bytes that do not decode become
/// [`char::REPLACEMENT_CHARACTER`], and an error in their line says to save the file as UTF-8.
///
/// ```
/// let mut lines = gridcore::Lines::new("a\r\nb\rc".as_bytes(), "N is at most 9")?;
/// let mut all = String::new();
/// while let Some(line) = lines.next_line()? {
///     all += line.text();
/// }
/// assert_eq!(all, "abc");
/// # Ok::<(), gridcore::Error>(())
/// ```
pub struct Lines<'a> {
    input: BufReader<Box<dyn Read + 'a>>,
    limits: &'a str,
    extra_bytes: fn(&[u8]) -> usize,
    unread: Vec<Line>,
    number: usize,
    /// Bytes read from the input and not yet used.
    at_hand: usize,
    after_cr: bool,
}

impl<'a> Lines<'a> {
    /// The longest line, unless [`allow_longer`](Self::allow_longer) says otherwise.
    const MAX_BYTES: usize = 1 << 16;

    /// Starts reading. `limits` states the problem's limits, for the refusal of an overlong line.
    /// O(1).
    ///
    /// ```
    /// let mut lines = gridcore::Lines::new(std::io::repeat(b'1'), "N is at most 9")?;
    /// assert!(lines.next_line().unwrap_err().to_string().contains("too long; N is at most 9"));
    /// # Ok::<(), gridcore::Error>(())
    /// ```
    pub fn new(input: impl Read + 'a, limits: &'a str) -> Result<Self, Error> {
        Ok(Self {
            input: BufReader::with_capacity(1 << 15, decoded(Fused(Box::new(input)))),
            limits,
            extra_bytes: |_| 0,
            unread: Vec::new(),
            number: 0,
            at_hand: 0,
            after_cr: false,
        })
    }

    /// Lets a line pass the usual 64 KiB by `extra_bytes(its start)`. O(1).
    ///
    /// ```
    /// let long = "#".repeat(100_000);
    /// let mut lines = gridcore::Lines::new(long.as_bytes(), "a comment has at most 1 MiB")?;
    /// lines.allow_longer(|start| if start.starts_with(b"#") { 1 << 20 } else { 0 });
    /// assert!(lines.next_line().is_ok());
    /// # Ok::<(), gridcore::Error>(())
    /// ```
    pub fn allow_longer(&mut self, extra_bytes: fn(&[u8]) -> usize) {
        self.extra_bytes = extra_bytes;
    }

    /// The next line, or `None` at the end. O(line).
    ///
    /// ```
    /// let mut lines = gridcore::Lines::new("a\n".as_bytes(), "N is at most 9")?;
    /// assert_eq!(lines.next_line()?.unwrap().text(), "a");
    /// assert!(lines.next_line()?.is_none());
    /// # Ok::<(), gridcore::Error>(())
    /// ```
    pub fn next_line(&mut self) -> Result<Option<Line>, Error> {
        if let Some(line) = self.unread.pop() {
            return Ok(Some(line));
        }
        let mut bytes = Vec::new();
        loop {
            let chunk = self.fill()?;
            let end = line_end(chunk);
            bytes.extend_from_slice(&chunk[..end.unwrap_or(chunk.len())]);
            let used = end.map_or(chunk.len(), |end| end + 1);
            self.after_cr = end.is_some_and(|end| chunk[end] == b'\r');
            self.consume(used);
            if bytes.len() > Self::MAX_BYTES
                && bytes.len() - Self::MAX_BYTES > (self.extra_bytes)(&bytes)
            {
                bytes.truncate(200);
                let message = format!("this line is too long; {}", self.limits);
                return Err(self.number_line(bytes).whole_error(message));
            }
            if end.is_some() || used == 0 {
                return Ok((end.is_some() || !bytes.is_empty()).then(|| self.number_line(bytes)));
            }
        }
    }

    /// Whether reading on may have to wait, as it does while somebody types. Time to flush. O(1).
    ///
    /// ```
    /// let mut lines = gridcore::Lines::new("a\n".as_bytes(), "N is at most 9")?;
    /// lines.next_line()?;
    /// assert!(lines.may_wait());
    /// # Ok::<(), gridcore::Error>(())
    /// ```
    pub fn may_wait(&self) -> bool {
        self.unread.is_empty() && self.at_hand <= usize::from(self.after_cr)
    }

    /// Puts `line` back, to be the next one read. O(1).
    ///
    /// ```
    /// let mut lines = gridcore::Lines::new("a\nb\n".as_bytes(), "N is at most 9")?;
    /// let first = lines.next_line()?.unwrap();
    /// lines.unread(first);
    /// assert_eq!(lines.next_line()?.unwrap().text(), "a");
    /// # Ok::<(), gridcore::Error>(())
    /// ```
    pub fn unread(&mut self, line: Line) {
        self.unread.push(line);
    }

    /// Skips `line`, the first of the input, if it is a title: then returns a note that says so.
    /// Otherwise puts it back. `is_data` tells the characters that the problem's input is made of.
    /// O(line).
    ///
    /// ```
    /// let mut lines = gridcore::Lines::new("Sample\n3\n".as_bytes(), "N is at most 9")?;
    /// let first = lines.next_line()?.unwrap();
    /// assert!(lines.skip_if_title(first, |c| c.is_ascii_digit()).is_some());
    /// assert_eq!(lines.next_line()?.unwrap().text(), "3");
    /// # Ok::<(), gridcore::Error>(())
    /// ```
    pub fn skip_if_title(&mut self, line: Line, is_data: fn(char) -> bool) -> Option<Diagnostic> {
        if line.is_title(is_data) {
            return Some(line.note("skipped this title line"));
        }
        self.unread(line);
        None
    }

    /// The error for an input that ended before any data. `expected` says what should have come.
    /// O(message).
    ///
    /// ```
    /// let lines = gridcore::Lines::new("".as_bytes(), "N is at most 9")?;
    /// assert_eq!(lines.empty_error("N").to_string(), "1:1: the input is empty; expected N");
    /// # Ok::<(), gridcore::Error>(())
    /// ```
    pub fn empty_error(&self, expected: &str) -> Error {
        let what = if self.number == 0 { "is empty" } else { "is empty of data" };
        let message = format!("the input {what}; expected {expected}");
        Error::Input(Diagnostic::new(self.number.max(1), "", 0, &message))
    }

    /// A fast path: offers the bytes at hand to `parse`, which may take whole lines of clean ASCII.
    /// It returns its value, the bytes it used and the lines they make. It must use no more bytes
    /// than it was offered, or this may panic. O(1), apart from `parse`.
    ///
    /// ```
    /// let mut lines = gridcore::Lines::new("7\nrest\n".as_bytes(), "N is at most 9")?;
    /// let digit = lines.take_raw(|bytes| match bytes {
    ///     [digit @ b'0'..=b'9', b'\n', ..] => Some((digit - b'0', 2, 1)),
    ///     _ => None,
    /// })?;
    /// assert_eq!(digit, Some(7));
    /// # Ok::<(), gridcore::Error>(())
    /// ```
    pub fn take_raw<T>(
        &mut self,
        parse: impl FnOnce(&[u8]) -> Option<(T, usize, usize)>,
    ) -> Result<Option<T>, Error> {
        if !self.unread.is_empty() {
            return Ok(None);
        }
        let Some((value, bytes, lines)) = parse(self.fill()?) else { return Ok(None) };
        self.consume(bytes);
        self.number += lines;
        Ok(Some(value))
    }

    /// The bytes at hand, past the LF of a CRLF. Empty only at the end of the input.
    fn fill(&mut self) -> Result<&[u8], Error> {
        loop {
            match self.input.fill_buf() {
                Ok([]) => return Ok(&[]),
                Ok(bytes @ [first, ..]) => {
                    self.at_hand = bytes.len();
                    if !(std::mem::take(&mut self.after_cr) && *first == b'\n') {
                        return self.input.fill_buf().map_err(Error::Read);
                    }
                    self.consume(1);
                }
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                Err(error) => return Err(Error::Read(error)),
            }
        }
    }

    fn consume(&mut self, bytes: usize) {
        self.input.consume(bytes);
        self.at_hand -= bytes;
    }

    fn number_line(&mut self, mut bytes: Vec<u8>) -> Line {
        // A Ctrl-Z or a byte order mark may be on any line, because files get joined with `cat`.
        while bytes.last() == Some(&0x1A) {
            bytes.pop();
        }
        for mark in [&b"\x1A"[..], "\u{FEFF}".as_bytes()] {
            if bytes.starts_with(mark) {
                bytes.drain(..mark.len());
            }
        }
        self.number += 1;
        let text = String::from_utf8(bytes)
            .unwrap_or_else(|error| String::from_utf8_lossy(error.as_bytes()).into_owned());
        Line { number: self.number, text }
    }
}

/// Turns UTF-16 that starts with a byte order mark into UTF-8, and passes all else on as it is.
fn decoded<'a>(input: Fused<'a>) -> Box<dyn Read + 'a> {
    #[cfg(feature = "utf16")]
    let input = encoding_rs_io::DecodeReaderBytesBuilder::new()
        .utf8_passthru(true)
        .strip_bom(true)
        .build(input);
    Box::new(input)
}

/// An input that is not asked again once it has ended. A terminal would wait for a second Ctrl-D.
struct Fused<'a>(Box<dyn Read + 'a>);

impl Read for Fused<'_> {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        let length = self.0.read(out)?;
        if length == 0 && !out.is_empty() {
            self.0 = Box::new(io::empty());
        }
        Ok(length)
    }
}

fn line_end(bytes: &[u8]) -> Option<usize> {
    const STRIDE: usize = 32;
    let is_end = |&byte: &u8| byte == b'\n' || byte == b'\r';
    // With no early exit inside a chunk, the compiler tests all of it at once.
    let is_clear = |chunk: &&[u8]| !chunk.iter().fold(false, |found, byte| found | is_end(byte));
    let clear = bytes.chunks_exact(STRIDE).take_while(is_clear).count() * STRIDE;
    bytes[clear..].iter().position(is_end).map(|at| clear + at)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Hands out one byte a call, so that every boundary falls between two reads.
    struct Trickle<'a>(&'a [u8]);

    impl Read for Trickle<'_> {
        fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
            self.0.read(&mut out[..1])
        }
    }

    fn all(input: impl Read) -> Vec<String> {
        let mut lines = Lines::new(input, "").unwrap();
        std::iter::from_fn(|| lines.next_line().unwrap()).map(|line| line.text).collect()
    }

    #[test]
    fn every_way_of_saving_gives_the_same_lines() {
        let utf16 = |bytes: fn(u16) -> [u8; 2]| -> Vec<u8> {
            "\u{FEFF}a\u{1F600}\r\n\r\nb\r\n".encode_utf16().flat_map(bytes).collect()
        };
        let texts = ["a😀\n\nb\n", "a😀\r\rb\r", "\u{FEFF}a😀\r\n\r\nb", "a😀\n\r\nb\x1A"];
        let files = texts.map(Vec::from).into_iter();
        for file in files.chain([utf16(u16::to_le_bytes), utf16(u16::to_be_bytes)]) {
            assert_eq!(all(&file[..]), ["a😀", "", "b"], "{file:?}");
            assert_eq!(all(Trickle(&file)), ["a😀", "", "b"], "{file:?}");
        }
    }

    #[test]
    fn broken_encodings_stay_visible() {
        assert_eq!(all(&b"\xFF\xFEa\0b"[..]), ["a\u{FFFD}"]);
        assert_eq!(all(&b"\xFF\xFE\0\xDCa\0"[..]), ["\u{FFFD}a"]);
        let mut lines = Lines::new(&b"\xC3\xA9\x96\x964"[..], "").unwrap();
        let line = lines.next_line().unwrap().unwrap();
        assert_eq!(line.text(), "é\u{FFFD}\u{FFFD}4");
        assert!(line.whole_error("bad").to_string().contains("save the file as UTF-8"));
    }

    #[test]
    fn the_end_of_the_input_is_asked_for_only_once() {
        /// Has more to give after its end, as a terminal has.
        struct Terminal(Vec<&'static [u8]>);
        impl Read for Terminal {
            fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
                self.0.remove(0).read(out)
            }
        }
        assert!(all(Terminal(vec![b"", b"more"])).is_empty());
        assert!(all(Terminal(vec![b"\xFF\xFE", b"", b"more"])).is_empty());
        assert_eq!(all(Terminal(vec![b"a", b"", b"more"])), ["a"]);
    }

    #[test]
    fn an_endless_line_is_refused_by_naming_the_limit() {
        let error = Lines::new(io::repeat(b'-'), "at most 9").unwrap().next_line().unwrap_err();
        assert!(error.to_string().starts_with("1:1: this line is too long; at most 9\n"));
    }
}
