//! Makes a name for a problem's folder from its title, or checks the name that the user typed.

use std::path::Path;

use anyhow::{ensure, Result};

use crate::support::files;

/// Even with four bytes for each character, the name stays within what file systems allow.
const MOST_CHARACTERS: usize = 60;

/// A name that the user typed, without the slash that tab completion adds.
pub fn checked(typed: &str) -> Result<&str> {
    let name = typed.trim_end_matches('/');
    let is_one_word = Path::new(name).file_name() == Some(name.as_ref());
    ensure!(
        is_one_word && !files::is_hidden(name.as_ref()),
        "'{typed}' is no problem's name; give the folder of problems with --data"
    );
    Ok(name)
}

/// The words of `title` in lower case, joined by hyphens: `G. Castle Defense` gives
/// `g-castle-defense`.
pub fn from_title(title: &str) -> Result<String> {
    // Unlike `is_alphanumeric`, this keeps accents and the vowel signs of Hindi and Thai.
    let is_in_word = |c: char| c != '_' && unicode_ident::is_xid_continue(c);
    let lower = title.to_lowercase();
    let words: Vec<_> = lower.split(|c| !is_in_word(c)).filter(|word| !word.is_empty()).collect();
    let name: String = words.join("-").chars().take(MOST_CHARACTERS).collect();
    ensure!(!name.is_empty(), "the title '{title}' has no letters, so name the problem yourself");
    Ok(name.trim_end_matches('-').into())
}
