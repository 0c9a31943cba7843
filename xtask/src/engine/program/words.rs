//! Takes a rough look at code in C, C++, Java or Rust: enough to find where a program starts, and
//! which functions and classes it defines and uses.

use std::collections::BTreeSet;

use memchr::memmem;

/// The names and the single marks of `source`, without its comments and strings.
pub fn words(source: &str) -> Vec<&str> {
    let is_in_name = |c: char| c.is_alphanumeric() || c == '_' || c == '$';
    let (mut words, mut rest) = (Vec::new(), source);
    while let Some(first) = rest.chars().next() {
        let (length, is_word) = match first {
            '/' if rest.starts_with("//") => (comment_length(rest, "\n"), false),
            '/' if rest.starts_with("/*") => (comment_length(rest, "*/"), false),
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

/// `text` starts with the two marks that open a comment.
fn comment_length(text: &str, end: &str) -> usize {
    match text[2..].find(end) {
        Some(at) => 2 + at + end.len(),
        None => text.len(),
    }
}

/// A quote that is not closed on its line, as in Rust's `'a`, stands alone.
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

/// Whether `source` defines the function `name`, as far as can be told.
pub fn defines(source: &str, name: &str) -> bool {
    plainly_defines(source, name)
        || words(source).windows(3).any(|three| three[0] != "." && three[1..] == [name, "("])
}

/// Finds the usual `int main(`, with no comment in the way, without going through all the words.
/// That matters in a folder of a thousand solutions.
fn plainly_defines(source: &str, name: &str) -> bool {
    let Some(at) = memmem::rfind(source.as_bytes(), format!(" {name}(").as_bytes()) else {
        return false;
    };
    let line = source[..at].rsplit('\n').next().unwrap_or_default();
    let is_plain = line.bytes().all(|byte| byte.is_ascii_alphanumeric() || b" \t".contains(&byte));
    is_plain && memmem::find(&source.as_bytes()[at..], b"*/").is_none()
}

/// The classes that `source` defines, and the functions outside any class.
pub fn defined_names(source: &str) -> BTreeSet<&str> {
    let words = words(source);
    let mut names = BTreeSet::new();
    let mut depth = 0_usize;
    // The function whose body may be about to open.
    let mut function = None;
    for pair in words.windows(2) {
        match *pair {
            ["class" | "interface" | "enum" | "record" | "struct", name] => names.extend([name]),
            [name, "("] if depth == 0 => function = function.or(Some(name)),
            // Without a body, it is only declared.
            [_, ";"] => function = None,
            [_, "{"] => {
                names.extend(function.take());
                depth += 1;
            }
            [_, "}"] => depth = depth.saturating_sub(1),
            _ => {}
        }
    }
    names.retain(|name| name.starts_with(|c: char| c.is_alphabetic() || c == '_'));
    names
}

/// The names in `source` that may be those of a function or a class: each that is followed by
/// `(` or `.`, and each that starts with a capital letter.
pub fn used_names(source: &str) -> BTreeSet<&str> {
    let mut names = BTreeSet::new();
    for pair in words(source).windows(2) {
        if matches!(pair[1], "(" | ".") || pair[0].starts_with(char::is_uppercase) {
            names.insert(pair[0]);
        }
    }
    names
}

/// What Java needs to know of a file, whatever that is called.
#[derive(Debug, Default, PartialEq)]
pub struct JavaClasses {
    /// The public class, after which the file has to be named.
    pub public: Option<String>,
    /// The class with `main`, with its package.
    pub main: Option<String>,
}

pub fn java_classes(source: &str) -> JavaClasses {
    let words = words(source);
    let mut classes = JavaClasses::default();
    // With its final dot.
    let mut package = String::new();
    // For each open brace, the class that it opens, if any.
    let mut open = Vec::new();
    let mut next_class = None;
    let mut is_public = false;
    for (at, &word) in words.iter().enumerate() {
        let next = words.get(at + 1).copied();
        match word {
            "package" => {
                let name = words[at + 1..].iter().take_while(|&&word| word != ";");
                package = name.copied().collect();
                package.push('.');
            }
            "public" if open.is_empty() => is_public = true,
            "class" | "interface" | "enum" | "record" if at == 0 || words[at - 1] != "." => {
                next_class = next;
                if is_public {
                    classes.public = next.map(String::from);
                }
                is_public = false;
            }
            "{" => open.push(next_class.take()),
            "}" => {
                open.pop();
            }
            "void" if next == Some("main") => {
                let names: Vec<_> = open.iter().flatten().copied().collect();
                if classes.main.is_none() || names.first().copied() == classes.public.as_deref() {
                    classes.main = Some(format!("{package}{}", names.join("$")));
                }
            }
            _ => {}
        }
    }
    classes
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn java_classes_are_found_past_comments_strings_and_helpers() {
        let source = r#"package a.b; // public class No {
            class Io { char c = '{'; String s = "\" class Nor {"; Object o = Io.class; }
            /* void main( */ public final class Sum {
                static class In { public static void main (String[] a) {} } }"#;
        let JavaClasses { public, main } = java_classes(source);
        assert_eq!((public.unwrap(), main.unwrap()), ("Sum".into(), "a.b.Sum$In".into()));
        assert_eq!(java_classes("/*"), JavaClasses::default());
    }

    #[test]
    fn a_function_is_not_defined_by_a_comment_or_a_call_of_a_method() {
        let source =
            "int add(int, int); struct P { int in() {} }; int mian() { if (add(1, 2)) {} }";
        assert_eq!(Vec::from_iter(defined_names(source)), ["P", "mian"]);
        assert!(defines("fn f<'a>() {}\nsigned main () {}", "main"));
        assert!(!defines("/*\nint main() {}\n*/", "main"));
        assert!(!defines("// int main()\nint domain() { Main.main(); }", "main"));
    }
}
