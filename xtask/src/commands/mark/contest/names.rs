//! Compares the names of files with those of problems and authors.

use std::path::Path;

use unicode_normalization::UnicodeNormalization;

/// A folder's whole name, or a file's name without its extension.
pub fn bare_name(path: &Path) -> String {
    let name = if path.is_dir() { path.file_name() } else { path.file_stem() };
    let name = name.unwrap_or_default().to_string_lossy();
    // macOS stores `ö` as an `o` and a separate accent. This joins the two, as other systems do.
    name.strip_suffix(".tar").unwrap_or(&name).nfc().collect()
}

pub fn is_same_name(a: &str, b: &str) -> bool {
    a.to_lowercase() == b.to_lowercase()
}

/// The index of the problem that `path` is named after.
pub fn problem_named(path: &Path, problems: &[String]) -> Option<usize> {
    let name = bare_name(path);
    problems.iter().position(|problem| is_same_name(problem, &name))
}
