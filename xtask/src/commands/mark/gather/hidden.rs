//! Finds the source files and archives that the search does not see, since a name on their path
//! starts with a dot. They are not marked, but they are listed: one may be somebody's hand-in.

use std::fs;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use super::zips::is_other_archive;
use crate::engine::problem::archive::is_archive;
use crate::engine::program::{by_product, Languages};

/// Each such file below `top`, or hidden folder that holds one, and why it is passed over.
pub fn sources_below(top: &Path, languages: &Languages) -> Vec<(PathBuf, &'static str)> {
    let may_be_a_hand_in =
        |path: &Path| languages.of(path).is_some() || is_archive(path) || is_other_archive(path);
    let mut found = Vec::new();
    let mut walk =
        WalkDir::new(top).min_depth(1).follow_links(true).sort_by_file_name().into_iter();
    while let Some(entry) = walk.next() {
        let Ok(entry) = entry else { continue };
        let name = entry.file_name().to_string_lossy();
        let is_hidden = name.starts_with('.');
        // macOS writes a `._a.py` beside each `a.py` in an archive.
        let is_clutter =
            name == ".git" || name.starts_with("._") || by_product(entry.path()).is_some();
        if entry.file_type().is_dir() && (is_hidden || is_clutter) {
            walk.skip_current_dir();
        }
        let mut inner = WalkDir::new(entry.path()).into_iter().flatten();
        if is_hidden && !is_clutter && inner.any(|file| may_be_a_hand_in(file.path())) {
            found.push((entry.path().into(), "its name starts with a dot"));
        }
    }
    found
}

/// Why the search found nothing in `folder`.
pub fn why_empty(folder: &Path) -> &'static str {
    if fs::read_dir(folder).is_ok_and(|mut entries| entries.next().is_some()) {
        "it has only hidden files"
    } else {
        "an empty folder"
    }
}
