//! Opens the place where the cases are, and decides whether it is one problem or holds several.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{ensure, Result};

use super::archive::Budget;
use super::data::{Data, SUBMISSIONS};
use super::filter::Filters;
use super::settings::Settings;
use super::{archive, dmoj, kattis, plain, polygon, problem_toml};
use crate::support::{files, text};

/// A folder of problems, or one problem's folder, package or archive.
pub struct DataSource {
    /// The path as the user knows it, which may be that of an archive.
    pub(super) given: PathBuf,
    /// The folder that is read. For an archive, this is the unpacked copy.
    pub folder: PathBuf,
    /// The problem's name, if the folder is one problem's and not a folder of problems.
    pub single_problem: Option<String>,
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
    /// The cases themselves are examined, as by `verify`. No particular solution runs on them.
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

#[derive(Clone)]
pub struct Surroundings {
    /// Archives are unpacked below this folder.
    pub cache: PathBuf,
    /// The workspace's own folder of problems, if there is a workspace.
    pub own_data: Option<PathBuf>,
    /// The problems that a binary of the workspace solves.
    pub solved: Vec<String>,
}

impl Surroundings {
    pub fn solves(&self, problem: &str) -> bool {
        self.solved.iter().any(|solved| solved == problem)
    }

    /// Whether `path` is a folder that is named after a binary.
    fn solves_folder(&self, path: &Path) -> bool {
        self.solves(&files::name(path)) && path.is_dir()
    }

    pub fn is_own_data(&self, folder: &Path) -> bool {
        self.own_data.as_ref().is_some_and(|own| files::is_same(own, folder))
    }
}

/// A folder that has one of these is laid out as a problem.
const PARTS_OF_A_PROBLEM: [&str; 3] = ["sample", "secret", SUBMISSIONS];

/// Whether `folder` holds problems, as opposed to being one.
pub fn holds_problems(folder: &Path, surroundings: &Surroundings) -> bool {
    if is_package(folder) {
        return false;
    }
    let is_named_after_a_binary = surroundings.solves_folder(&files::resolved(folder));
    is_for_binaries(folder, surroundings)
        || files::sub_folders(folder).unwrap_or_default().iter().any(|child| is_package(child))
        || (!is_named_after_a_binary && plain_problems_in(folder).len() >= 2)
}

/// Whether `folder` holds problems for the workspace's binaries. A sub-folder that names no binary
/// is then most likely misspelt.
pub fn is_for_binaries(folder: &Path, surroundings: &Surroundings) -> bool {
    let children = files::sub_folders(folder).unwrap_or_default();
    surroundings.is_own_data(folder) || children.iter().any(|it| surroundings.solves_folder(it))
}

/// The sub-folders of `folder` that are laid out as problems. One that has `points` is a group of
/// cases, and does not count.
pub fn plain_problems_in(folder: &Path) -> Vec<PathBuf> {
    let mut problems = Vec::new();
    for child in files::sub_folders(folder).unwrap_or_default() {
        let has_parts = PARTS_OF_A_PROBLEM.iter().any(|it| child.join(it).is_dir());
        if has_parts && !has_points(&child) {
            problems.push(child);
        }
    }
    problems
}

/// A fault in the `problem.toml` is reported later, when its cases are read.
fn has_points(folder: &Path) -> bool {
    matches!(problem_toml::apply(&mut Settings::default(), folder), Ok(Some(_)))
}

/// The table of package formats. To add a format, write a module that reads it, and add a row.
///
/// A folder belongs to the first format that claims it.
const FORMATS: &[Format] = &[
    Format {
        manifest: "problem.yaml",
        other_extensions: &["yaml", "ini"],
        is_package: kattis::is_package,
        read: |data, name, folder, filters, _cache| kattis::read(data, name, folder, filters),
    },
    Format {
        manifest: "problem.xml",
        other_extensions: &[],
        is_package: polygon::is_package,
        read: |data, name, folder, filters, _cache| polygon::read(data, name, folder, filters),
    },
    Format {
        manifest: dmoj::MANIFEST,
        other_extensions: &["zip", "txt"],
        is_package: dmoj::is_package,
        read: dmoj::read,
    },
];

pub struct Format {
    /// The name of the file that describes a package.
    manifest: &'static str,
    /// The extensions of the other files that the reader opens, apart from cases and programs.
    other_extensions: &'static [&'static str],
    is_package: fn(folder: &Path) -> bool,
    pub read: Reader,
}

/// Adds the package in `folder` to `data`, as one problem with the cases that `filters` select.
/// It may unpack archives below `cache`.
type Reader = fn(
    data: &mut Data,
    name: &str,
    folder: &Path,
    filters: &mut Filters,
    cache: &Path,
) -> Result<()>;

/// The format of the package in `folder`, or `None` if it is a plain folder.
pub fn format_of(folder: &Path) -> Option<&'static Format> {
    FORMATS.iter().find(|format| (format.is_package)(folder))
}

pub fn is_package(folder: &Path) -> bool {
    format_of(folder).is_some()
}

/// Whether `file` has the name of the file that describes a package, in any format.
pub fn is_manifest(file: &Path) -> bool {
    FORMATS.iter().any(|format| file.ends_with(format.manifest))
}

/// Whether a change to `file` may change a problem's cases or settings, to judge by its name.
pub fn is_case_or_setting(file: &Path) -> bool {
    let extension = file.extension().and_then(|extension| extension.to_str()).unwrap_or_default();
    plain::is_named_as_a_case(file)
        || file.ends_with(problem_toml::FILE_NAME)
        || is_manifest(file)
        || FORMATS.iter().any(|format| format.other_extensions.contains(&extension))
}
