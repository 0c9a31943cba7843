//! Bytes from files and programs, as text that is safe to show.

use std::borrow::Cow;
use std::path::Path;
use std::time::Duration;

/// Each character of `bytes` as it is shown, with the number of bytes it takes. Whatever a
/// terminal would obey or hide, or XML would refuse, comes as an escape.
pub fn glyphs(bytes: &[u8]) -> impl Iterator<Item = (String, usize)> + '_ {
    bytes.utf8_chunks().flat_map(|chunk| {
        let valid = chunk.valid().chars().map(|c| match c {
            '\'' | '"' | '\\' => (c.to_string(), 1),
            _ => (c.escape_debug().to_string(), c.len_utf8()),
        });
        valid.chain(chunk.invalid().iter().map(|byte| (format!("\\x{byte:02x}"), 1)))
    })
}

pub fn visible(bytes: impl AsRef<[u8]>) -> String {
    glyphs(bytes.as_ref()).map(|(glyph, _)| glyph).collect()
}

/// The start of `bytes`, to fit on a line.
pub fn excerpt(bytes: &[u8]) -> String {
    const WIDTH: usize = 160;
    let shown = visible(&bytes[..bytes.len().min(WIDTH)]);
    if bytes.len() > WIDTH {
        shown + "..."
    } else {
        shown
    }
}

/// The first lines of `bytes`, indented.
pub fn preview(bytes: &[u8]) -> Vec<String> {
    const LINES: usize = 30;
    let text = normalise(bytes);
    let mut rest = text.split(|&byte| byte == b'\n');
    let mut lines: Vec<_> =
        rest.by_ref().take(LINES).map(|line| format!("  {}", excerpt(line))).collect();
    lines.extend(
        Some(rest.count())
            .filter(|&more| more > 0)
            .map(|more| format!("... {}", counted(more, "more line"))),
    );
    lines
}

/// A path for reports: relative to the current folder where it lies below that.
pub fn path(path: &Path) -> String {
    let here = std::env::current_dir().unwrap_or_default();
    let below = path.strip_prefix(here).ok().filter(|below| !below.as_os_str().is_empty());
    visible(below.unwrap_or(path).as_os_str().as_encoded_bytes())
}

/// A file as an editor saved it, as UTF-8 with no byte order mark.
pub fn decode(bytes: Vec<u8>) -> Vec<u8> {
    let unit: fn([u8; 2]) -> u16 = match bytes[..] {
        [0xEF, 0xBB, 0xBF, ..] => return bytes[3..].to_vec(),
        [0xFF, 0xFE, ..] => u16::from_le_bytes,
        [0xFE, 0xFF, ..] => u16::from_be_bytes,
        _ => return bytes,
    };
    let units: Option<Vec<_>> =
        bytes[2..].chunks(2).map(|pair| pair.try_into().ok().map(unit)).collect();
    units.and_then(|units| String::from_utf16(&units).ok()).map_or(bytes, String::into_bytes)
}

/// `bytes` with LF for each CRLF or CR, and with no newlines at the very end.
pub fn normalise(bytes: &[u8]) -> Cow<'_, [u8]> {
    let end = bytes.iter().rposition(|byte| !b"\r\n".contains(byte)).map_or(0, |last| last + 1);
    let bytes = &bytes[..end];
    if !bytes.contains(&b'\r') {
        return bytes.into();
    }
    let mut lines = bytes.split(|&byte| byte == b'\r');
    let mut text = lines.next().unwrap_or_default().to_vec();
    for line in lines {
        text.push(b'\n');
        text.extend_from_slice(line.strip_prefix(b"\n").unwrap_or(line));
    }
    text.into()
}

pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

pub fn millis(time: Duration) -> String {
    format!("{:.0} ms", time.as_secs_f64() * 1e3)
}

pub fn mib(bytes: u64) -> f64 {
    bytes as f64 / f64::from(1 << 20)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn nothing_reaches_a_terminal_raw() {
        let shown = visible(b"a\x1b[0m\t\0\xff \xc2\x9b\xe2\x80\xae\xef\xbf\xbf \xc3\xa9'");
        assert_eq!(shown, r"a\u{1b}[0m\t\0\xff \u{9b}\u{202e}\u{ffff} é'");
    }

    #[test]
    fn line_ends_and_byte_order_marks_do_not_count() {
        for saved in [
            &b"a\r\n\r\nb \r\n\r\n"[..],
            b"a\r\rb ",
            b"\xEF\xBB\xBFa\n\nb \n",
            b"\xFF\xFEa\0\n\0\n\0b\0 \0",
        ] {
            assert_eq!(*normalise(&decode(saved.into())), *b"a\n\nb ", "{saved:?}");
        }
    }
}
