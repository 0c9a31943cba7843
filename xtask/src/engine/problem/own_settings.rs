//! Finds our own settings in a package, where they have no effect. They are easily left behind when
//! a plain folder of cases is made into a package.

use std::path::Path;

use super::problem_toml::{self, FILE_NAME};
use super::settings::Settings;
use crate::support::{files, text};

/// A note on each of them. `cases` is the sub-folder of `package` that holds its cases.
pub fn unused(package: &Path, cases: &str) -> Vec<String> {
    let mut notes = Vec::new();
    if let Ok(Some(_points)) = problem_toml::apply(&mut Settings::default(), package) {
        let file = text::path(&package.join(FILE_NAME));
        notes.push(format!("{file}: points: this key has no effect, as a package scores itself"));
    }
    let paths = files::walk(&package.join(cases)).flatten().map(|entry| entry.into_path());
    let mut paths: Vec<_> = paths.filter(|path| path.ends_with(FILE_NAME)).collect();
    paths.sort();
    if !paths.is_empty() {
        notes.push(format!(
            "only a {FILE_NAME} at the top of a package is read, so the points and settings in {} \
             have no effect",
            text::some_of(paths.iter().map(|path| text::path(path)))
        ));
    }
    notes
}
