//! Cleans an input as a contest would give it: LF line ends, a final newline, no byte order mark.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use anyhow::Result;
use memchr::memchr;

use super::outcome::Untidy;
use crate::support::{files, text};

/// The byte order marks of UTF-8, and of UTF-16 in both orders.
const BYTE_ORDER_MARKS: [&[u8]; 3] = [b"\xEF\xBB\xBF", b"\xFF\xFE", b"\xFE\xFF"];

/// The input at `path` with no byte order mark, LF line ends and a final newline. Gives `None` if
/// the file is like that already.
pub fn clean_form(path: &Path) -> Result<Option<(Vec<u8>, Untidy)>> {
    if is_surely_tidy(path).unwrap_or(false) {
        return Ok(None);
    }
    Ok(clean(files::read(path)?))
}

/// A quick look, which spares most inputs from being read whole into memory.
fn is_surely_tidy(path: &Path) -> io::Result<bool> {
    let mut file = File::open(path)?;
    let mut chunk = vec![0; 1 << 16];
    let mut last_byte = None;
    loop {
        let length = file.read(&mut chunk)?;
        if length == 0 {
            return Ok(last_byte == Some(b'\n'));
        }
        let may_have_mark = last_byte.is_none() && !chunk[0].is_ascii();
        if may_have_mark || memchr(b'\r', &chunk[..length]).is_some() {
            return Ok(false);
        }
        last_byte = Some(chunk[length - 1]);
    }
}

fn clean(input: Vec<u8>) -> Option<(Vec<u8>, Untidy)> {
    let has_byte_order_mark = BYTE_ORDER_MARKS.iter().any(|mark| input.starts_with(mark));
    let input = text::decode(input);
    let untidy = Untidy {
        has_byte_order_mark,
        has_crlf: text::mentions(&input, &["\r\n"]),
        lacks_final_newline: input.last().is_some_and(|&last| last != b'\n'),
    };
    if untidy == Untidy::default() {
        return None;
    }
    let is_broken = || String::from_utf8_lossy(&input).contains(char::REPLACEMENT_CHARACTER);
    let is_binary = memchr(0, &input).is_some() || (has_byte_order_mark && is_broken());
    if is_binary {
        return None;
    }
    let mut clean = text::replaced(&input, b"\r\n", b"\n");
    if untidy.lacks_final_newline {
        clean.push(b'\n');
    }
    Some((clean, untidy))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_an_editor_adds_is_removed() {
        let cleaned = |input: &[u8]| clean(input.into()).map(|(text, _)| text);
        assert_eq!(cleaned(b"\xEF\xBB\xBFa \r\n\r\nb").unwrap(), b"a \n\nb\n");
        assert_eq!(cleaned(b"a\r\n\r\n").unwrap(), b"a\n\n");
        for as_it_is in [&b""[..], b"a\n", b"a\rb\n", b"\0\r\n"] {
            assert_eq!(cleaned(as_it_is), None);
        }
    }
}
