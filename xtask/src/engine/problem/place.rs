//! What `--data` names: a folder of problems, or one problem's folder, package or archive.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{ensure, Result};

use super::case::SUBMISSIONS;
use super::{archive, kattis, polygon, problem_toml};
use crate::commands::home::Home;
use crate::support::{files, text};

pub struct Place {
    /// As the user knows it, which may be an archive.
    pub(super) given: PathBuf,
    pub folder: PathBuf,
    /// The problem's name, if the folder is one problem's.
    pub lone: Option<String>,
    /// Folders of solutions. Any test files there are their authors' own, and no cases.
    pub hand_ins: Vec<PathBuf>,
}

/// Whose solution the cases are wanted for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    /// The workspace's, so each problem must have a binary.
    Binaries,
    /// Any other. It need solve only what the statement asks, so `extra/` is left out.
    Solution,
    /// Nobody's.
    Checking,
}

impl Place {
    /// Opens `data`, or else the workspace's own.
    pub fn open(data: Option<&Path>, purpose: Purpose, home: &Home) -> Result<Self> {
        let given = match data {
            Some(data) => data.to_owned(),
            None => home.workspace()?.data(),
        };
        let is_archive = archive::is_archive(&given);
        let folder = if is_archive {
            unwrapped(archive::unpack(&given, &home.cache)?, home)?
        } else {
            let shown = text::path(&given);
            ensure!(!given.is_file(), "{shown} is a file; expected a folder, a .zip or a .kpp");
            given.clone()
        };
        files::children(&folder)?;

        let full = fs::canonicalize(&given)?;
        let name = if is_archive { full.file_stem() } else { full.file_name() };
        let name = name.map_or("cases".into(), |name| name.to_string_lossy().into_owned());
        // For the workspace's binaries, any other folder is one of problems with slips in it.
        let is_surely_one = is_archive || is_package(&folder) || home.solves(&name);
        let may_be_one = purpose != Purpose::Binaries || is_surely_one;
        let is_lone = data.is_some() && may_be_one && !holds_problems(&folder, home);
        Ok(Self { given, folder, lone: is_lone.then_some(name), hand_ins: Vec::new() })
    }

    /// The folder of the problem `name`, which need not exist yet.
    pub fn of_problem(name: &str, folder: &Path) -> Self {
        let lone = Some(name.into());
        Self { given: folder.into(), folder: folder.into(), lone, hand_ins: Vec::new() }
    }

    pub fn is_archive(&self) -> bool {
        self.given != self.folder
    }
}

pub fn is_package(folder: &Path) -> bool {
    kattis::is_package(folder) || polygon::is_package(folder)
}

/// Whether `folder` holds problems, as opposed to being one.
pub fn holds_problems(folder: &Path, home: &Home) -> bool {
    let is_problem = |path: PathBuf| {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        path.is_dir() && (home.solves(&name) || is_package(&path))
    };
    let is_own_data = home.workspace().is_ok_and(|own| files::is_same(&own.data(), folder));
    let mut entries = fs::read_dir(folder).into_iter().flatten().flatten();
    !is_package(folder) && (is_own_data || entries.any(|entry| is_problem(entry.path())))
}

/// Many archives wrap all that they hold in one folder. It matters where that has settings.
fn unwrapped(folder: PathBuf, home: &Home) -> Result<PathBuf> {
    let is_problem = |inner: &Path| {
        let marks = [SUBMISSIONS, problem_toml::FILE_NAME];
        is_package(inner) || marks.iter().any(|mark| inner.join(mark).exists())
    };
    Ok(match &files::children(&folder)?[..] {
        [only] if is_problem(only) || holds_problems(only, home) => only.clone(),
        _ => folder,
    })
}
