use std::io::Read;

use crate::{Diagnostic, Error, Line};

/// Reads a whole file as a validator must, forgiving nothing.
///
/// The result has at least one line. Each is printable ASCII, is not empty, and ended with LF.
/// A file longer than `max_bytes` is refused. O(text).
///
/// ```
/// assert_eq!(gridcore::strict_lines("2\n1 2\n".as_bytes(), 100)?[1].text(), "1 2");
/// assert!(gridcore::strict_lines("2\r\n".as_bytes(), 100).is_err());
/// # Ok::<(), gridcore::Error>(())
/// ```
pub fn strict_lines(input: impl Read, max_bytes: usize) -> Result<Vec<Line>, Error> {
    let mut bytes = Vec::new();
    input
        .take((max_bytes as u64).saturating_add(1))
        .read_to_end(&mut bytes)
        .map_err(Error::Read)?;
    if bytes.is_empty() {
        return Err(Error::Input(Diagnostic::new(1, "", 0, "the input is empty")));
    }
    let mut lines = Vec::new();
    let mut length = 0;
    for (raw, number) in String::from_utf8_lossy(&bytes).split_inclusive('\n').zip(1..) {
        let line = Line { number, text: raw.trim_end_matches('\n').to_owned() };
        let text = line.text();
        length += raw.len();
        if let Some((at, c)) = text.char_indices().find(|(_, c)| !matches!(c, ' '..='~')) {
            let message = format!("found '{c}'; expected printable ASCII with LF line ends");
            return Err(line.error(&text[at..], message));
        } else if text.is_empty() {
            return Err(line.whole_error("found a blank line; contest input has none"));
        } else if length > max_bytes {
            return Err(line
                .whole_error(format!("the file passes {max_bytes} bytes; no contest input does")));
        } else if !raw.ends_with('\n') {
            return Err(line.error(&text[text.len()..], "expected a newline after the last line"));
        }
        lines.push(line);
    }
    Ok(lines)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_liberty_is_located() {
        assert_eq!(strict_lines(&b"ab\nc\n"[..], 5).unwrap().len(), 2);
        for (input, expected) in [
            ("", "1:1: the input is empty"),
            ("ab\r\n", "1:3: found '\\r'"),
            ("\u{FEFF}a\n", "1:1: found '\\u{feff}'"),
            ("a\n\n", "2:1: found a blank line"),
            ("a\nb", "2:2: expected a newline"),
            ("ab\ncd\n", "2:1: the file passes 5 bytes"),
        ] {
            let error = strict_lines(input.as_bytes(), 5).unwrap_err().to_string();
            assert!(error.starts_with(expected), "{input:?}: {error}");
        }
    }
}
