//! Recognises source files that are no solution: unit tests, and what build tools leave behind.

use std::path::Path;

use super::imports::{imported, read};
use super::words::defines;

/// What `path` is, if it is no part of a solution though it has source files.
pub fn by_product(path: &Path) -> Option<&'static str> {
    // A path such as `..` has no name to go by.
    path.file_name()?;
    if is_made_by_a_tool(path) {
        Some("made by a tool")
    } else if path.ends_with("src/test") || is_test_file(path) {
        Some("tests")
    } else {
        None
    }
}

pub fn is_made_by_a_tool(path: &Path) -> bool {
    const MARKS: [&str; 3] = ["pyvenv.cfg", "CACHEDIR.TAG", "CMakeDirectoryInformation.cmake"];
    const NAMES: [&str; 5] =
        ["CMakeFiles", "node_modules", "site-packages", "module-info.java", "package-info.java"];
    NAMES.iter().any(|name| path.ends_with(name))
        || MARKS.iter().any(|mark| path.join(mark).exists())
}

/// Whether the file at `path` says that it can be run, as `if __name__ == "__main__"` does.
///
/// Being imported does not make such a file a helper, since a student's test imports the solution.
pub fn starts_itself(path: &Path) -> bool {
    match extension(path).as_str() {
        "py" | "py2" | "py3" => read(path).contains("__main__"),
        "js" => read(path).contains("require.main"),
        _ => defines(&read(path), "main"),
    }
}

/// A student may call a solution anything, so a name such as `test.py` is not enough. The file must
/// also use a test framework, or import the program that it tests.
fn is_test_file(path: &Path) -> bool {
    const FRAMEWORKS: [&str; 3] = ["unittest", "pytest", "junit"];
    const ENDINGS: [&str; 5] = ["_test", "_tests", "Test", "Tests", ".test"];
    let stem = path.file_stem().unwrap_or_default().to_string_lossy();
    if !(stem.starts_with("test") || ENDINGS.iter().any(|ending| stem.ends_with(ending))) {
        return false;
    }
    let text = read(path);
    let folder = path.parent().unwrap_or(path);
    let is_in_tests = folder.ends_with("test") || folder.ends_with("tests");
    let top = folder.parent().filter(|_| is_in_tests).unwrap_or(folder);
    let imports = imported(path, &text, top);
    // Test runners look for these names, and a module that they test need not be able to start.
    let is_named_for_a_runner = match extension(path).as_str() {
        "py" => stem.starts_with("test_") || stem.ends_with("_test"),
        "js" => stem.ends_with(".test"),
        _ => false,
    };
    FRAMEWORKS.iter().any(|name| text.contains(name))
        || imports.iter().any(|import| is_named_for_a_runner || starts_itself(&import.file))
}

fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_ascii_lowercase()
}
