//! Opens the place where the cases are, and decides whether it is one problem or holds several.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{ensure, Result};

use super::archive::{self, Budget};
use super::case::SUBMISSIONS;
use super::format::is_package;
use super::problem_toml;
use super::several::holds_problems;
use super::surroundings::Surroundings;
use crate::support::{files, text};

/// A folder of problems, or one problem's folder, package or archive.
pub struct DataSource {
    /// The path as the user knows it, which may be that of an archive.
    pub(super) given: PathBuf,
    /// The folder that is read. For an archive, this is the unpacked copy.
    pub folder: PathBuf,
    /// The problem's name, if the folder is one problem's and not a folder of problems.
    pub single_problem: Option<String>,
    /// Folders of solutions. Test files in them belong to their authors, and are not cases.
    pub hand_ins: Vec<PathBuf>,
    pub(super) purpose: Purpose,
    pub(super) surroundings: Surroundings,
    /// What the user should know about the unpacking.
    pub(super) notes: Vec<String>,
}

/// What the cases are wanted for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    /// The workspace's binaries will run on them, so each problem must have a binary.
    Binaries,
    /// Some other solution will run on them. It need solve only what the statement asks, so the
    /// cases in `extra/` are left out.
    Solution,
    /// The cases are wanted for no one solution, as when they are verified.
    Checking,
}

impl DataSource {
    pub fn open(given: &Path, purpose: Purpose, surroundings: Surroundings) -> Result<Self> {
        let is_archive = archive::is_archive(given);
        let (folder, notes) = if is_archive {
            let unpacked = archive::unpack(given, &surroundings.cache, &mut Budget::default())?;
            (without_wrapper(unpacked.folder, &surroundings)?, unpacked.notes)
        } else {
            let shown = text::path(given);
            ensure!(!given.is_file(), "{shown} is a file; expected a folder, a .zip or a .kpp");
            (given.to_owned(), Vec::new())
        };
        // This fails, with a clear message, if the folder cannot be read.
        files::sub_folders(&folder)?;

        let full = fs::canonicalize(given)?;
        let name = if is_archive { full.file_stem() } else { full.file_name() };
        let name = name.map_or("cases".into(), |name| name.to_string_lossy().into_owned());
        // The workspace's binaries are found by the names of folders. So when they are judged, a
        // folder that names none of them is taken to hold problems, whose names are then checked.
        let is_surely_one = is_archive || is_package(&folder) || surroundings.solves(&name);
        let may_be_one = purpose != Purpose::Binaries || is_surely_one;
        let is_one = may_be_one && !holds_problems(&folder, &surroundings);
        Ok(Self {
            given: given.into(),
            folder,
            single_problem: is_one.then_some(name),
            hand_ins: Vec::new(),
            purpose,
            surroundings,
            notes,
        })
    }

    /// The folder of the problem `name`, with all its cases. The folder need not exist yet.
    pub fn of_problem(name: &str, folder: &Path, surroundings: Surroundings) -> Self {
        Self {
            given: folder.into(),
            folder: folder.into(),
            single_problem: Some(name.into()),
            hand_ins: Vec::new(),
            purpose: Purpose::Checking,
            surroundings,
            notes: Vec::new(),
        }
    }

    pub fn is_archive(&self) -> bool {
        self.given != self.folder
    }
}

/// Many archives wrap all that they hold in one folder. This steps into such a folder if it has
/// settings, solutions or problems, since those count only at the top.
fn without_wrapper(folder: PathBuf, surroundings: &Surroundings) -> Result<PathBuf> {
    let is_problem = |inner: &Path| {
        let marks = [SUBMISSIONS, problem_toml::FILE_NAME];
        is_package(inner) || marks.iter().any(|mark| inner.join(mark).exists())
    };
    Ok(match &files::children(&folder)?[..] {
        [only] if is_problem(only) || holds_problems(only, surroundings) => only.clone(),
        _ => folder,
    })
}
