//! From the encodings that editors save to UTF-8.

use std::io::{self, BufRead, BufReader, Cursor, Read};

/// Wraps `input` so that UTF-16 with a byte order mark arrives as UTF-8.
pub(crate) fn as_utf8<'a>(mut input: impl Read + 'a) -> io::Result<Box<dyn BufRead + 'a>> {
    const CAPACITY: usize = 1 << 15;
    let mut start = Vec::new();
    input.by_ref().take(2).read_to_end(&mut start)?;
    let unit: fn([u8; 2]) -> u16 = match start[..] {
        [0xFF, 0xFE] => u16::from_le_bytes,
        [0xFE, 0xFF] => u16::from_be_bytes,
        // Asking again would make a terminal wait for a second end of file.
        [] | [_] => return Ok(Box::new(Cursor::new(start))),
        _ => {
            return Ok(Box::new(BufReader::with_capacity(
                CAPACITY,
                Cursor::new(start).chain(input),
            )))
        }
    };
    Ok(Box::new(BufReader::new(Utf16 { bytes: BufReader::new(input), unit })))
}

struct Utf16<R> {
    bytes: BufReader<R>,
    unit: fn([u8; 2]) -> u16,
}

impl<R: Read> Read for Utf16<R> {
    /// Yields one character. Its only caller, a `BufReader`, always has room for that.
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        if self.bytes.fill_buf()?.is_empty() {
            return Ok(0);
        }
        let mut failure = None;
        let units = std::iter::from_fn(|| {
            let mut pair = [0; 2];
            failure = self.bytes.read_exact(&mut pair).err();
            failure.is_none().then(|| (self.unit)(pair))
        });
        let decoded = char::decode_utf16(units).next().and_then(Result::ok);
        match failure {
            Some(error) if error.kind() != io::ErrorKind::UnexpectedEof => Err(error),
            _ => Ok(decoded.unwrap_or(char::REPLACEMENT_CHARACTER).encode_utf8(out).len()),
        }
    }
}

/// Reads a line as UTF-8 or, failing that, as far as Windows-1252 matters: letters, spaces, dashes.
pub(crate) fn to_text(line: Vec<u8>) -> String {
    String::from_utf8(line).unwrap_or_else(|error| {
        let windows = |&byte: &u8| match byte {
            0x96 => '\u{2013}',
            0x97 => '\u{2014}',
            0x80..=0x9F => char::REPLACEMENT_CHARACTER,
            _ => char::from(byte),
        };
        error.as_bytes().iter().map(windows).collect()
    })
}
