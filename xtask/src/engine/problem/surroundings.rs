//! The facts about this machine that bear on how a folder of cases is read.

use std::path::{Path, PathBuf};

use crate::support::files;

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
    pub fn solves_folder(&self, path: &Path) -> bool {
        self.solves(&path.file_name().unwrap_or_default().to_string_lossy()) && path.is_dir()
    }

    pub fn is_own_data(&self, folder: &Path) -> bool {
        self.own_data.as_ref().is_some_and(|own| files::is_same(own, folder))
    }
}
