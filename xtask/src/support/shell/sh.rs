//! Quotes words for the shells of Linux and macOS.

use std::ffi::OsStr;

use crate::support::text::visible;

pub fn quote(word: &OsStr) -> String {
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
        assert_eq!(quote("a/b-1".as_ref()), "a/b-1");
        assert_eq!(quote("a $(b)".as_ref()), "'a $(b)'");
        assert_eq!(quote("a\x1b'\n".as_ref()), r"$'a\033\047\012'");
    }
}
