//! The form in which a contest would give an input, whatever an editor or git has done to it.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use anyhow::Result;
use memchr::{memchr, memmem};

use super::outcome::Untidy;
use crate::{files, text};

/// The input at `path` with no byte order mark, LF line ends and a final newline, unless it is so
/// already.
pub fn clean_form(path: &Path) -> Result<Option<(Vec<u8>, Untidy)>> {
    if is_surely_tidy(path).unwrap_or(false) {
        return Ok(None);
    }
    Ok(clean(files::read(path)?))
}

/// A quick look, which spares most inputs from being read whole into memory.
fn is_surely_tidy(path: &Path) -> io::Result<bool> {
    let (mut file, mut chunk, mut last) = (File::open(path)?, vec![0; 1 << 16], None);
    while let length @ 1.. = file.read(&mut chunk)? {
        let may_have_mark = last.is_none() && !chunk[0].is_ascii();
        if may_have_mark || memchr(b'\r', &chunk[..length]).is_some() {
            return Ok(false);
        }
        last = Some(chunk[length - 1]);
    }
    Ok(last == Some(b'\n'))
}

fn clean(input: Vec<u8>) -> Option<(Vec<u8>, Untidy)> {
    let has_byte_order_mark =
        [&b"\xEF\xBB\xBF"[..], b"\xFF\xFE", b"\xFE\xFF"].iter().any(|mark| input.starts_with(mark));
    let input = text::decode(input);
    let untidy = Untidy {
        has_byte_order_mark,
        has_crlf: memmem::find(&input, b"\r\n").is_some(),
        lacks_final_newline: input.last().is_some_and(|&last| last != b'\n'),
    };
    let is_binary = || {
        memchr(0, &input).is_some() || (has_byte_order_mark && std::str::from_utf8(&input).is_err())
    };
    if untidy == Untidy::default() || is_binary() {
        return None;
    }
    let (mut clean, mut start) = (Vec::with_capacity(input.len() + 1), 0);
    for at in memmem::find_iter(&input, b"\r\n") {
        clean.extend_from_slice(&input[start..at]);
        start = at + 1;
    }
    clean.extend_from_slice(&input[start..]);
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
