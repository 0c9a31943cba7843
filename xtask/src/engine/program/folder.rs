//! Lists the files that a person has put into a folder, without those that their tools have made.

use std::collections::{BTreeSet, VecDeque};
use std::fs;
use std::path::{Path, PathBuf};

use crate::support::files;

/// The most files and folders that are looked at in one folder.
pub const MOST_FILES: usize = 5000;
/// The most that a program is given.
pub const MOST_BYTES: u64 = 64 << 20;

/// The folders that tools make. Each row has a name, and the files of which the folder must hold
/// one. A name that ends in `*` stands for all that start so. A row with no files needs none.
///
/// A student may well call a folder `out` or `target`, so those names are not enough.
const TOOLS_FOLDERS: &[(&str, &[&str])] = &[
    ("*", &["CACHEDIR.TAG", "CMakeCache.txt", "pyvenv.cfg", "conda-meta"]),
    // This is the log in a folder of feedback texts.
    ("*", &[".written"]),
    ("CMakeFiles", &[]),
    ("cmake-build-*", &[]),
    ("node_modules", &[]),
    ("site-packages", &[]),
    ("venv", &[]),
    ("out", &["production", "test", "artifacts", "build"]),
    ("target", &["classes", "maven-status", "debug", "release"]),
    ("__MACOSX", &[]),
    ("__pycache__", &[]),
    (".git", &[]),
    (".gradle", &[]),
    (".history", &[]),
    (".idea", &[]),
    (".ipynb_checkpoints", &[]),
    (".mvn", &[]),
    (".venv", &[]),
    (".vs*", &[]),
];

pub fn is_made_by_a_tool(folder: &Path) -> bool {
    let name = files::name(&folder);
    let is_its_row = |(pattern, markers): &(&str, &[&str])| {
        let has_the_name = match pattern.strip_suffix('*') {
            Some(start) => name.starts_with(start),
            None => name == *pattern,
        };
        has_the_name && (markers.is_empty() || markers.iter().any(|it| folder.join(it).exists()))
    };
    // Maven and Gradle keep a project's unit tests in `src/test`.
    TOOLS_FOLDERS.iter().any(is_its_row) || folder.ends_with("src/test/java")
}

#[derive(Default)]
pub struct Listing {
    /// The files in the folder itself come first, then those one level down, and so on.
    pub files: Vec<PathBuf>,
    /// The files and folders whose names start with a dot, and that no tool has made.
    pub hidden: Vec<PathBuf>,
    /// The folders and files that cannot be read, each with the system's reason.
    pub unreadable: Vec<(PathBuf, String)>,
    /// Whether the listing stopped at [`MOST_FILES`].
    pub is_partial: bool,
}

impl Listing {
    /// All below `folder`, apart from the folders that tools have made.
    pub fn of(folder: &Path) -> Self {
        Self::entering(folder, |inner| !is_made_by_a_tool(inner))
    }

    /// All below `folder`, in those sub-folders that the caller wants to `enter`.
    pub fn entering(folder: &Path, enter: impl Fn(&Path) -> bool) -> Self {
        let mut listing = Self::default();
        let mut waiting = VecDeque::from([folder.to_owned()]);
        // A link may lead back to a folder above it.
        let mut seen = BTreeSet::new();
        while let Some(folder) = waiting.pop_front() {
            if !seen.insert(files::resolved(&folder)) {
                continue;
            }
            for path in listing.entries(&folder) {
                if listing.files.len() + seen.len() + waiting.len() > MOST_FILES {
                    listing.is_partial = true;
                    return listing;
                }
                let is_folder = path.is_dir();
                if is_folder && !enter(&path) {
                    continue;
                }
                if files::is_hidden(path.file_name().unwrap_or_default()) {
                    listing.hidden.push(path);
                } else if is_folder {
                    waiting.push_back(path);
                } else if path.is_file() {
                    listing.files.push(path);
                } else if let Err(error) = path.metadata() {
                    listing.unreadable.push((path, error.to_string()));
                }
            }
        }
        listing
    }

    fn entries(&mut self, folder: &Path) -> Vec<PathBuf> {
        let mut paths = Vec::new();
        match fs::read_dir(folder) {
            Ok(entries) => paths.extend(entries.flatten().map(|entry| entry.path())),
            Err(error) => self.unreadable.push((folder.into(), error.to_string())),
        }
        paths.sort_by(|a, b| a.as_os_str().cmp(b.as_os_str()));
        paths
    }
}
