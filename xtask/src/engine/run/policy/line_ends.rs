//! Turns CRLF into LF in a stream that arrives in pieces.
//!
//! On Windows, C's `printf("\n")` writes CRLF. Undoing that as the output is read means that a
//! checker or an interactor sees the same bytes as it would on Linux.

use crate::support::text;

/// A file that a program wrote, with the line ends that it would have had on Linux.
pub fn as_written_on_linux(bytes: Vec<u8>) -> Vec<u8> {
    if !cfg!(windows) {
        return bytes;
    }
    text::replaced(&bytes, b"\r\n", b"\n")
}

#[derive(Default)]
pub struct LineEnds {
    /// Whether the last piece ended in a CR, which is held back until the next byte is known.
    holds_cr: bool,
}

impl LineEnds {
    pub fn convert(&mut self, piece: &[u8]) -> Vec<u8> {
        let held = self.take_rest();
        let mut bytes = &[held, piece].concat()[..];
        if let Some(before) = bytes.strip_suffix(b"\r") {
            (bytes, self.holds_cr) = (before, true);
        }
        text::replaced(bytes, b"\r\n", b"\n")
    }

    /// What is still held back when the stream ends.
    pub fn take_rest(&mut self) -> &'static [u8] {
        if std::mem::take(&mut self.holds_cr) {
            b"\r"
        } else {
            b""
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_result_is_the_same_wherever_the_stream_is_cut() {
        let text = "a\r\n\r\r\nb\rc\n\r\n\r";
        for length in 1..=text.len() {
            let mut line_ends = LineEnds::default();
            let mut converted = Vec::new();
            for piece in text.as_bytes().chunks(length) {
                converted.extend(line_ends.convert(piece));
            }
            converted.extend(line_ends.take_rest());
            assert_eq!(converted, text.replace("\r\n", "\n").as_bytes());
        }
    }
}
