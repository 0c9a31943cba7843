//! Lists the files of a plain folder of cases, and reads each `problem.toml` there.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use anyhow::Result;
use walkdir::DirEntry;

use super::layout::looks_like_a_case;
use crate::engine::problem::case::SUBMISSIONS;
use crate::engine::problem::problem_toml;
use crate::engine::problem::settings::Settings;
use crate::support::{files, text};

/// What lies below a problem's folder.
#[derive(Default)]
pub struct Listing {
    /// The problem's folder. All other paths here are relative to it.
    pub folder: PathBuf,
    pub files: Vec<PathBuf>,
    /// The settings of each sub-folder.
    pub settings: BTreeMap<PathBuf, Settings>,
    /// The points of each sub-folder that is worth any.
    pub points: BTreeMap<PathBuf, f64>,
    pub unreadable: Vec<Unreadable>,
}

pub struct Unreadable {
    pub path: PathBuf,
    pub message: String,
}

impl Listing {
    /// Lists the sub-folder `part` of `folder`, which starts from `settings`.
    pub fn of(folder: &Path, part: &Path, settings: Settings) -> Result<Self> {
        let top = if part == Path::new("") { folder.into() } else { folder.join(part) };
        let mut listing = Self { folder: folder.into(), ..Self::default() };
        listing.add_folder(&top, settings)?;
        for entry in files::walk(&top) {
            match entry {
                Ok(entry) => listing.add_entry(&entry)?,
                // `stress` may be about to make the folder.
                Err(_) if !top.exists() => {}
                Err(error) => {
                    listing.add_unreadable(error.path().unwrap_or(&top), files::walk_fault(&error));
                }
            }
        }
        listing.files.sort();
        // Test files that lie among solutions belong to their authors, and are not cases. But if
        // `submissions/` holds only test files, it is a folder of cases like any other.
        let mut submitted = listing.files.iter().filter(|file| file.starts_with(SUBMISSIONS));
        if !submitted.all(|file| looks_like_a_case(file)) {
            listing.leave_out(Path::new(SUBMISSIONS));
        }
        Ok(listing)
    }

    fn leave_out(&mut self, part: &Path) {
        self.files.retain(|file| !file.starts_with(part));
        self.unreadable.retain(|unreadable| !unreadable.path.starts_with(part));
    }

    /// The whole path of each folder that has files below it, and is not in a group with points.
    pub fn folders_outside_groups(&self) -> Vec<PathBuf> {
        let mut parts: BTreeSet<_> =
            self.files.iter().flat_map(|it| it.ancestors().skip(1)).collect();
        parts.retain(|part| !self.points.keys().any(|group| part.starts_with(group)));
        parts.into_iter().map(|part| self.folder.join(part).components().collect()).collect()
    }

    /// The settings of the folder that `path` lies in.
    pub fn settings_of(&self, path: &Path) -> Settings {
        path.parent().and_then(|folder| self.settings.get(folder)).cloned().unwrap_or_default()
    }

    fn add_entry(&mut self, entry: &DirEntry) -> Result<()> {
        let path = entry.path();
        if entry.file_type().is_dir() {
            self.add_folder(path, self.settings_of(&self.relative(path)))?;
        } else if entry.file_type().is_file() {
            if !is_compilers_output(path) && !path.ends_with(problem_toml::FILE_NAME) {
                self.files.push(self.relative(path));
            }
        } else if looks_like_a_case(path) {
            self.add_unreadable(path, format!("{}: expected a plain file", text::path(path)));
        }
        Ok(())
    }

    /// Reads the settings of the folder at `path`, which inherits `settings`.
    fn add_folder(&mut self, path: &Path, mut settings: Settings) -> Result<()> {
        if let Some(points) = problem_toml::apply(&mut settings, path)? {
            self.points.insert(self.relative(path), points);
        }
        self.settings.insert(self.relative(path), settings);
        Ok(())
    }

    fn add_unreadable(&mut self, path: &Path, message: String) {
        self.unreadable.push(Unreadable { path: self.relative(path), message });
    }

    fn relative(&self, path: &Path) -> PathBuf {
        path.strip_prefix(&self.folder).unwrap_or(path).to_owned()
    }
}

/// A compiler's `a.out` is no answer file.
fn is_compilers_output(path: &Path) -> bool {
    path.ends_with("a.out") && files::is_compiled(path)
}
