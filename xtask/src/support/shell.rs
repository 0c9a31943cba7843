//! Splits a command into words, and quotes words, as this system's shell does.

use std::ffi::{OsStr, OsString};
use std::iter::repeat_n;
use std::str::FromStr;

use crate::support::text::visible;

/// A command line, as typed and as words. There is at least one word.
#[derive(Clone)]
pub struct CommandLine {
    pub typed: String,
    pub words: Vec<OsString>,
}

impl FromStr for CommandLine {
    type Err = &'static str;

    fn from_str(typed: &str) -> Result<Self, Self::Err> {
        let words = Some(split(typed)?).filter(|words| !words.is_empty());
        Ok(Self { typed: typed.into(), words: words.ok_or("the command is empty")? })
    }
}

/// The words of a command that was typed on this system.
pub fn split(text: &str) -> Result<Vec<OsString>, &'static str> {
    words(if cfg!(windows) { split_on_windows(text) } else { shlex::split(text) })
}

/// The words of a text that is stored with a problem, and so must mean the same on every system.
pub fn split_as_sh(text: &str) -> Result<Vec<OsString>, &'static str> {
    words(shlex::split(text))
}

fn words(split: Option<Vec<String>>) -> Result<Vec<OsString>, &'static str> {
    Ok(split.ok_or("a quote is not closed")?.into_iter().map(Into::into).collect())
}

/// `word` as it can be printed and pasted into a shell.
pub fn quote(word: impl AsRef<OsStr>) -> String {
    if cfg!(windows) {
        quote_for_windows(&word.as_ref().to_string_lossy())
    } else {
        quote_for_sh(word.as_ref())
    }
}

/// A flag and its value, after a space.
pub fn flag(name: &str, value: impl AsRef<OsStr>) -> String {
    // A value that starts with a hyphen must not be taken for a flag.
    let has_hyphen = value.as_ref().as_encoded_bytes().starts_with(b"-");
    format!(" --{name}{}{}", if has_hyphen { '=' } else { ' ' }, quote(value))
}

/// Quotes a word for the shells of Linux and macOS.
fn quote_for_sh(word: &OsStr) -> String {
    let printable = word.to_str().filter(|&text| visible(text) == text);
    match printable.and_then(|text| shlex::try_quote(text).ok()) {
        Some(quoted) => quoted.into_owned(),
        // Plain quotes would hand control characters to the terminal.
        None => {
            let bytes = word.as_encoded_bytes().iter().map(|&byte| match byte {
                b' '..=b'~' if !b"'\\!".contains(&byte) => char::from(byte).to_string(),
                _ => format!("\\{byte:03o}"),
            });
            format!("$'{}'", bytes.collect::<String>())
        }
    }
}

/// Splits as a Windows program splits its command line, so `.\sol.exe` keeps its backslash.
///
/// A backslash is special only before a double quote. As in PowerShell, single quotes also hold a
/// word together, but only if the word starts with one: `C:\O'Brien` is a plain path.
///
/// Gives `None` if a quote is not closed.
fn split_on_windows(text: &str) -> Option<Vec<String>> {
    let mut words = Vec::new();
    let mut rest = text.trim_start_matches(is_blank);
    while !rest.is_empty() {
        let (word, after) = match rest.strip_prefix('\'') {
            Some(inside) => inside.split_once('\'').map(|(word, after)| (word.into(), after))?,
            None => first_word(rest)?,
        };
        words.push(word);
        rest = after.trim_start_matches(is_blank);
    }
    Some(words)
}

fn is_blank(c: char) -> bool {
    c.is_ascii_whitespace()
}

/// Returns the word, and the text after it.
fn first_word(text: &str) -> Option<(String, &str)> {
    let (mut word, mut backslashes, mut is_quoted) = (String::new(), 0, false);
    let mut chars = text.char_indices().peekable();
    while let Some((at, c)) = chars.next() {
        if is_blank(c) && !is_quoted {
            return Some((word, &text[at..]));
        }
        if c != '"' {
            word.push(c);
        } else {
            // Before a quote, each pair of backslashes stands for one. One left over makes the
            // quote a plain character, and so does doubling it within quotes.
            word.truncate(word.len() - backslashes + backslashes / 2);
            if backslashes % 2 == 1 || (is_quoted && chars.next_if(|&(_, c)| c == '"').is_some()) {
                word.push('"');
            } else {
                is_quoted = !is_quoted;
            }
        }
        backslashes = if c == '\\' { backslashes + 1 } else { 0 };
    }
    (!is_quoted).then_some((word, ""))
}

/// Both shells read double quotes. Within them PowerShell still obeys `$` and a few other
/// characters, so those get its escape, the backtick. To `cmd` that is a harmless wrong letter.
fn quote_for_windows(word: &str) -> String {
    let is_plain = |c: char| c.is_ascii_alphanumeric() || r"_-./\:+".contains(c);
    if !word.is_empty() && word.chars().all(is_plain) {
        return word.into();
    }
    let (mut quoted, mut backslashes) = (String::from('"'), 0);
    for c in word.chars() {
        match c {
            '"' => quoted.extend(repeat_n('\\', backslashes).chain(['"', '"'])),
            '$' | '`' | '“' | '”' | '„' => quoted.extend(['`', c]),
            _ if visible(c.to_string()) != c.to_string() => {
                quoted += &format!("`u{{{:x}}}", u32::from(c));
            }
            _ => quoted.push(c),
        }
        backslashes = if c == '\\' { backslashes + 1 } else { 0 };
    }
    quoted.extend(repeat_n('\\', backslashes).chain(['"']));
    quoted
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn quoted_words_are_inert() {
        assert_eq!(quote_for_sh("a/b-1".as_ref()), "a/b-1");
        assert_eq!(quote_for_sh("a $(b)".as_ref()), "'a $(b)'");
        assert_eq!(quote_for_sh("a\x1b'\n".as_ref()), r"$'a\033\047\012'");
    }

    #[test]
    fn backslashes_are_plain_except_before_a_quote() {
        let words = |text| split_on_windows(text).unwrap().join("|");
        assert_eq!(words(r".\sol.exe C:\O'Brien\ 'a b'"), r".\sol.exe|C:\O'Brien\|a b");
        assert_eq!(words(r#""C:\Program Files\x" "" a"b c"d"#), r"C:\Program Files\x||ab cd");
        assert_eq!(words(r#"a\\\"b "c\\" "d""e""#), r#"a\"b|c\|d"e"#);
        assert_eq!((split_on_windows(r#"a "b"#), split_on_windows("'a")), (None, None));
    }

    #[test]
    fn every_short_word_comes_back_from_its_quotes() {
        let letters = ['a', ' ', '"', '\\', '\''];
        for length in 0..=5 {
            for number in 0..5_usize.pow(length) {
                let word: String =
                    (0..length).map(|at| letters[number / 5_usize.pow(at) % 5]).collect();
                assert_eq!(split_on_windows(&quote_for_windows(&word)).unwrap(), [word]);
            }
        }
    }

    #[test]
    fn words_for_windows_are_inert() {
        assert_eq!(quote_for_windows(r".\a/b-1"), r".\a/b-1");
        assert_eq!(quote_for_windows("a & $(b)`\x1b"), r#""a & `$(b)```u{1b}""#);
    }
}
