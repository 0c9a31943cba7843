//! Splits a command into words, and quotes words, as this system's shell does.

mod windows;

use std::ffi::{OsStr, OsString};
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
    words(if cfg!(windows) { windows::split(text) } else { shlex::split(text) })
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
        windows::quote(&word.as_ref().to_string_lossy())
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn quoted_words_are_inert() {
        assert_eq!(quote_for_sh("a/b-1".as_ref()), "a/b-1");
        assert_eq!(quote_for_sh("a $(b)".as_ref()), "'a $(b)'");
        assert_eq!(quote_for_sh("a\x1b'\n".as_ref()), r"$'a\033\047\012'");
    }
}
