//! Reads the names that a Java file declares. Java ties them to the names of files and folders, and
//! starts a program by the name of a class, so they must be known before the compiler runs.

use std::fs;
use std::path::Path;

use crate::support::text;

#[derive(Debug, Default, PartialEq)]
pub struct Declarations {
    /// The parts of the package's name.
    pub package: Vec<String>,
    /// The classes that lie in no other.
    pub classes: Vec<String>,
    /// The public class, after which the file has to be named.
    pub public: Option<String>,
    /// The classes that have a `main`, each with its package. The public one comes first.
    pub mains: Vec<String>,
}

impl Declarations {
    /// A file that cannot be read declares nothing. The build will say why.
    pub fn in_file(path: &Path) -> Self {
        Self::of(&text::decode(fs::read(path).unwrap_or_default()))
    }

    pub fn of(source: &[u8]) -> Self {
        let source = String::from_utf8_lossy(source);
        let words = words(&source);
        let mut declared = Self::default();
        // For each open brace, this has the class that it opens, if any.
        let mut open = Vec::new();
        let mut next_class = None;
        let mut is_public = false;
        for (at, &word) in words.iter().enumerate() {
            let next = words.get(at + 1).copied();
            match word {
                "package" => {
                    let name = words[at + 1..].iter().take_while(|&&word| word != ";");
                    declared.package = name.step_by(2).map(|&part| part.into()).collect();
                }
                "public" if open.is_empty() => is_public = true,
                "class" | "interface" | "enum" | "record" if at == 0 || words[at - 1] != "." => {
                    next_class = next;
                    if open.is_empty() {
                        declared.classes.extend(next.map(String::from));
                    }
                    if std::mem::take(&mut is_public) {
                        declared.public = next.map(String::from);
                    }
                }
                "{" => open.push(next_class.take()),
                "}" => drop(open.pop()),
                "void" if next == Some("main") => {
                    let nested: Vec<_> = open.iter().flatten().copied().collect();
                    let is_in_public = nested.first().copied() == declared.public.as_deref();
                    let place =
                        if is_in_public && nested.len() == 1 { 0 } else { declared.mains.len() };
                    declared.mains.insert(place, declared.in_full(&nested.join("$")));
                }
                _ => {}
            }
        }
        declared
    }

    /// The name of `class` with the package before it.
    pub fn in_full(&self, class: &str) -> String {
        self.package.iter().map(|part| format!("{part}.")).collect::<String>() + class
    }

    /// The folder from which the packages count, if the file's `folder` is that of its package.
    /// For a file in `src/week1` that says `package week1;`, this is `src`.
    pub fn top_of_packages<'a>(&self, folder: &'a Path) -> Option<&'a Path> {
        let is_in_its_place = folder.ends_with(self.package.join("/"));
        folder.ancestors().nth(self.package.len()).filter(|_| is_in_its_place)
    }
}

/// The names and the single marks of `source`, without its comments and strings.
fn words(source: &str) -> Vec<&str> {
    let is_in_name = |c: char| c.is_alphanumeric() || c == '_' || c == '$';
    let (mut words, mut rest) = (Vec::new(), source);
    while let Some(first) = rest.chars().next() {
        let (length, is_word) = match first {
            '/' if rest.starts_with("//") => (enclosed_length(rest, "//", "\n"), false),
            '/' if rest.starts_with("/*") => (enclosed_length(rest, "/*", "*/"), false),
            '"' if rest.starts_with(BLOCK) => (enclosed_length(rest, BLOCK, BLOCK), false),
            '"' | '\'' => (quoted_length(rest, first), false),
            _ if is_in_name(first) => (rest.find(|c| !is_in_name(c)).unwrap_or(rest.len()), true),
            _ => (first.len_utf8(), !first.is_whitespace()),
        };
        if is_word {
            words.push(&rest[..length]);
        }
        rest = &rest[length..];
    }
    words
}

/// This opens and closes a string of several lines.
const BLOCK: &str = r#"""""#;

fn enclosed_length(text: &str, start: &str, end: &str) -> usize {
    text[start.len()..].find(end).map_or(text.len(), |at| start.len() + at + end.len())
}

/// A quote that is not closed on its line stands alone.
fn quoted_length(text: &str, quote: char) -> usize {
    let mut is_escaped = false;
    for (at, c) in text.char_indices().skip(1).take_while(|&(_, c)| c != '\n') {
        if c == quote && !is_escaped {
            return at + 1;
        }
        is_escaped = c == '\\' && !is_escaped;
    }
    1
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn classes_are_found_past_comments_strings_and_helpers() {
        let source = br#"package a.b; // public class No {
            class Io { char c = '{'; String s = "\" class Nor {"; Object o = Io.class;
                String t = """
                    } class Neither {"""; }
            /* void main( */ public final class Sum {
                static class In { public static void main (String[] a) {} } }"#;
        let Declarations { package, classes, public, mains } = Declarations::of(source);
        assert_eq!([package, classes], [["a", "b"], ["Io", "Sum"]]);
        assert_eq!([public.unwrap(), mains.join(" ")], ["Sum", "a.b.Sum$In"]);
        assert_eq!(Declarations::of(b"/*"), Declarations::default());
    }
}
