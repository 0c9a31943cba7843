//! Says which of the files that belong to no case look as if they should. That only decides what
//! the user is told, and never what is judged.

use std::path::Path;

use super::layout::{is_named_as_a_case, lower_case};

/// Whether `path` has the extension of a program, a document or a picture.
pub fn is_never_a_case(path: &Path) -> bool {
    const EXTENSIONS: &[&str] = &[
        "c", "cc", "cpp", "h", "hpp", "java", "js", "py", "rs", "sh", "md", "pdf", "html", "png",
        "jpg", "svg", "toml", "yaml", "desc", "zip",
    ];
    let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
    EXTENSIONS.iter().any(|never| extension == *never)
}

/// Whether `path` is named like a case, as `test3.txt`, `big_input.dat` and `answers/x` are.
pub fn may_be_a_case(path: &Path) -> bool {
    const WORDS: &[&str] = &[
        "in", "inp", "input", "inputs", "out", "output", "outputs", "ans", "answer", "answers",
        "expected",
    ];
    if is_never_a_case(path) {
        return false;
    }
    let text = lower_case(path);
    let name = text.rsplit('/').next().unwrap_or_default();
    let is_data = name.ends_with(".txt") || name.ends_with(".dat");
    is_named_as_a_case(path)
        || (is_data && name.contains(|c: char| c.is_ascii_digit()))
        || text.split(|c: char| !c.is_alphabetic()).any(|word| WORDS.contains(&word))
}
