//! Commands as a shell writes them.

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

pub fn split(text: &str) -> Result<Vec<OsString>, &'static str> {
    let words = shlex::split(text).ok_or("a quote is not closed")?;
    Ok(words.into_iter().map(Into::into).collect())
}

/// `word` as it can be printed and pasted into a shell.
pub fn quote(word: impl AsRef<OsStr>) -> String {
    let word = word.as_ref();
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

/// A flag and its value, after a space.
pub fn flag(name: &str, value: impl AsRef<OsStr>) -> String {
    // A value that starts with a hyphen must not be taken for a flag.
    let has_hyphen = value.as_ref().as_encoded_bytes().starts_with(b"-");
    format!(" --{name}{}{}", if has_hyphen { '=' } else { ' ' }, quote(value))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn quoted_words_are_inert() {
        assert_eq!(quote("a/b-1"), "a/b-1");
        assert_eq!(quote("a $(b)"), "'a $(b)'");
        assert_eq!(quote("a\x1b'\n"), r"$'a\033\047\012'");
    }
}
