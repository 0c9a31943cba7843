//! Bytes from files and programs, as text that is safe to show.

use std::borrow::Cow;
use std::io::Read;
use std::path::Path;
use std::time::Duration;

use encoding_rs::Encoding;
use encoding_rs_io::DecodeReaderBytesBuilder;
use memchr::{memchr, memchr_iter, memmem};
use unicode_width::UnicodeWidthStr;

/// Each character of `bytes` as a diff shows it, with the number of bytes that it takes. Whatever
/// a terminal would obey or hide, or XML would refuse, comes as an escape such as `\u{a0}`.
pub fn glyphs(bytes: &[u8]) -> impl Iterator<Item = (String, usize)> + '_ {
    glyphs_keeping(bytes, |_| false)
}

/// As [`glyphs`], but a character for which `keep` holds is never escaped.
fn glyphs_keeping(
    bytes: &[u8],
    keep: fn(char) -> bool,
) -> impl Iterator<Item = (String, usize)> + '_ {
    bytes.utf8_chunks().flat_map(move |chunk| {
        let valid = chunk.valid().chars().map(move |c| {
            let is_kept = matches!(c, '\'' | '"' | '\\') || keep(c);
            (if is_kept { c.to_string() } else { c.escape_debug().to_string() }, c.len_utf8())
        });
        valid.chain(chunk.invalid().iter().map(|byte| (format!("\\x{byte:02x}"), 1)))
    })
}

fn escaped(bytes: &[u8], keep: fn(char) -> bool) -> String {
    match std::str::from_utf8(bytes) {
        Ok(plain) if plain.bytes().all(|byte| matches!(byte, b' '..=b'~')) => plain.into(),
        _ => glyphs_keeping(bytes, keep).map(|(glyph, _)| glyph).collect(),
    }
}

/// A name or a message as it was typed, in any script. Only what could steer a terminal, or is no
/// text at all, comes as an escape.
pub fn visible(bytes: impl AsRef<[u8]>) -> String {
    escaped(bytes.as_ref(), |c| joins_a_letter(c) || is_a_kind_of_space(c))
}

/// Accents, the vowel signs of Hindi and Thai, and the two joiners that Persian needs.
fn joins_a_letter(c: char) -> bool {
    // The standard library escapes a combining mark only where it follows no other character.
    matches!(c, '\u{200C}' | '\u{200D}') || format!("a{c}").escape_debug().count() == 2
}

/// Such as the wide space between a Japanese family name and given name.
fn is_a_kind_of_space(c: char) -> bool {
    c.is_whitespace() && !c.is_control() && !matches!(c, '\u{2028}' | '\u{2029}')
}

/// The start of `bytes`, to fit on a line. It is for text that was compared, so all that is hard
/// to see is escaped.
pub fn excerpt(bytes: &[u8]) -> String {
    const WIDTH: usize = 160;
    let shown = escaped(&bytes[..bytes.len().min(WIDTH)], |_| false);
    if bytes.len() > WIDTH {
        shown + "..."
    } else {
        shown
    }
}

/// A line to be read and not compared, in which a tab is white space.
pub fn prose(line: &[u8]) -> String {
    const WIDTH: usize = 240;
    const TAB: usize = 4;
    let mut shown = String::new();
    for (index, part) in line[..line.len().min(WIDTH)].split(|&byte| byte == b'\t').enumerate() {
        if index > 0 {
            shown += &" ".repeat(TAB - shown.width() % TAB);
        }
        // An odd space in an input may be the cause of a failure, so it is shown as an escape.
        shown += &escaped(part, joins_a_letter);
    }
    shown + if line.len() > WIDTH { "..." } else { "" }
}

/// The first lines of `bytes`, indented.
pub fn preview(bytes: &[u8]) -> Vec<String> {
    const LINES: usize = 30;
    let text = normalise(bytes);
    let mut shown: Vec<_> = lines(&text).take(LINES).map(indented).collect();
    let more = count_lines(&text) - shown.len();
    shown.extend((more > 0).then(|| format!("... {}", counted(more, "more line"))));
    shown
}

pub const TAIL_LINES: usize = 12;

/// The last lines of `bytes`, indented.
pub fn tail(bytes: &[u8]) -> Vec<String> {
    const BYTES: usize = 2000;
    let end = normalise(&bytes[bytes.len().saturating_sub(BYTES)..]);
    let skipped = count_lines(&end).saturating_sub(TAIL_LINES);
    lines(&end).skip(skipped).map(indented).collect()
}

fn indented(line: &[u8]) -> String {
    format!("  {}", prose(line)).trim_end().into()
}

/// The lines of a text whose last line has no newline. An empty text has none.
pub fn lines(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    let ends = memchr_iter(b'\n', text).chain((!text.is_empty()).then_some(text.len()));
    let mut start = 0;
    ends.map(move |end| &text[std::mem::replace(&mut start, end + 1)..end])
}

/// Counts the [`lines`] of `text`.
pub fn count_lines(text: &[u8]) -> usize {
    memchr_iter(b'\n', text).count() + usize::from(!text.is_empty())
}

/// Spells `path` with `/` on every platform.
pub fn slashed(path: &Path) -> String {
    let shown = path.to_string_lossy();
    if cfg!(windows) {
        // `fs::canonicalize` adds these prefixes, which nobody types.
        shown.replace(r"\\?\UNC\", "//").replace(r"\\?\", "").replace('\\', "/")
    } else {
        shown.into()
    }
}

/// `text` for XML or HTML. Entities are not enough: XML cannot write most control characters.
pub fn markup(text: &str) -> String {
    visible(text)
        .replace('&', "&amp;")
        .replace('<', "&lt;")
        .replace('>', "&gt;")
        .replace('"', "&quot;")
}

/// The first few of `names`, and how many more there are.
pub fn some_of(names: impl IntoIterator<Item = String>) -> String {
    const SHOWN: usize = 8;
    let names = Vec::from_iter(names);
    let first = names[..names.len().min(SHOWN)].join(", ");
    match names.len().saturating_sub(SHOWN) {
        0 => first,
        more => format!("{first} and {more} more"),
    }
}

/// A path for reports: relative to the current folder where it lies below that.
pub fn path(path: &Path) -> String {
    let here = std::env::current_dir().unwrap_or_default();
    let below = path.strip_prefix(here).ok().filter(|below| !below.as_os_str().is_empty());
    let shown = below.unwrap_or(path);
    // Windows takes either slash, and a case must have one name on every system.
    if cfg!(windows) {
        return visible(slashed(shown));
    }
    visible(shown.as_os_str().as_encoded_bytes())
}

/// A file as an editor saved it, as UTF-8 with no byte order mark. In broken UTF-16, U+FFFD takes
/// the place of what does not decode.
pub fn decode(bytes: Vec<u8>) -> Vec<u8> {
    // The decoder would only copy a file that has no mark, and a case may be very large.
    if Encoding::for_bom(&bytes).is_none() {
        return bytes;
    }
    let mut decoder =
        DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(&bytes[..]);
    let mut text = Vec::new();
    decoder.read_to_end(&mut text).expect("reading from memory cannot fail");
    text
}

/// `bytes` with LF for each CRLF or CR, and with no newlines at the very end.
pub fn normalise(bytes: &[u8]) -> Cow<'_, [u8]> {
    let end = bytes.iter().rposition(|byte| !b"\r\n".contains(byte)).map_or(0, |last| last + 1);
    let bytes = &bytes[..end];
    if memchr(b'\r', bytes).is_none() {
        return bytes.into();
    }
    replaced(&replaced(bytes, b"\r\n", b"\n"), b"\r", b"\n").into()
}

pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

pub fn seconds(time: Duration) -> String {
    format!("{} s", time.as_micros() as f64 / 1e6)
}

pub fn millis(time: Duration) -> String {
    format!("{:.0} ms", time.as_secs_f64() * 1e3)
}

pub fn mib(bytes: u64) -> f64 {
    bytes as f64 / f64::from(1 << 20)
}

/// Whether `text` has any of these `phrases`.
pub fn mentions(text: &[u8], phrases: &[&str]) -> bool {
    phrases.iter().any(|phrase| memmem::find(text, phrase.as_bytes()).is_some())
}

/// `text` with `to` in the place of each `from`.
pub fn replaced(text: &[u8], from: &[u8], to: &[u8]) -> Vec<u8> {
    let (mut result, mut start) = (Vec::with_capacity(text.len()), 0);
    for at in memmem::find_iter(text, from) {
        result.extend_from_slice(&text[start..at]);
        result.extend_from_slice(to);
        start = at + from.len();
    }
    result.extend_from_slice(&text[start..]);
    result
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
    fn names_in_any_script_stay_as_typed() {
        for name in ["Jose\u{301}.py", "अर्जुन", "สมศักดิ์", "علی\u{200c}رضا", "山田\u{3000}太郎"]
        {
            assert_eq!(visible(name), name);
        }
        assert_eq!(excerpt("e\u{301}\u{a0}".as_bytes()), r"e\u{301}\u{a0}");
    }

    #[test]
    fn a_tab_in_prose_is_white_space() {
        assert_eq!(tail(b"\tat Main\na\tb\x1b\n"), ["      at Main", r"  a   b\u{1b}"]);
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
