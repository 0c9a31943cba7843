//! Decides which folder a problem goes in, and what the user should run on it next.

use std::path::{Path, PathBuf};

use anyhow::{ensure, Result};

use super::folder::{ProblemFolder, SAMPLE};
use crate::commands::crate_name::check_crate_name;
use crate::commands::home::Home;
use crate::engine::problem::{holds_problems, is_package, looks_like_a_case};
use crate::support::shell::{flag, quote};
use crate::support::{files, text};

/// The folder of problems, which need not exist yet.
pub struct Destination<'a> {
    pub root: PathBuf,
    /// Whether the root is the workspace's own, and so needs no `--data`.
    is_own_data: bool,
    home: &'a Home,
}

impl<'a> Destination<'a> {
    pub fn new(data: Option<&Path>, home: &'a Home) -> Result<Self> {
        let root = home.data_folder(data)?;
        ensure!(!root.is_file(), "{} is a file; expected a folder of problems", text::path(&root));
        let is_own_data = home.surroundings().is_own_data(&root);
        Ok(Self { root, is_own_data, home })
    }

    /// Reads the cases that the problem has so far. This writes nothing.
    pub fn open(&self, name: &str) -> Result<ProblemFolder> {
        let path = self.folder_of(name)?;
        let needs_mark = self.is_own_data && !self.home.solves(name) && !path.exists();
        ProblemFolder::read(name, path, needs_mark, self.home)
    }

    /// As for `judge`, `--data` may also be the problem's own folder.
    fn folder_of(&self, name: &str) -> Result<PathBuf> {
        let (root, inner) = (&self.root, self.root.join(name));
        if holds_problems(root, &self.home.surroundings()) {
            return Ok(inner);
        }
        if files::resolved(root).ends_with(name) && root.exists() && !inner.exists() {
            return Ok(root.clone());
        }
        let has_cases = |part: &str| {
            let paths = files::children(&root.join(part)).unwrap_or_default();
            paths.iter().any(|path| looks_like_a_case(path))
        };
        ensure!(
            !is_package(root) && !["", SAMPLE, "secret"].into_iter().any(has_cases),
            "{} is one problem's folder, and not that of '{name}'; give --data a folder of problems",
            text::path(root)
        );
        Ok(inner)
    }

    pub fn next_command(&self, folder: &ProblemFolder) -> String {
        let Self { is_own_data, home, .. } = *self;
        let (xtask, name) = (home.command, &folder.name);
        let can_be_crate = home.workspace().is_ok_and(|it| check_crate_name(name, it).is_ok());
        if is_own_data && can_be_crate {
            return format!("{xtask} new {name}");
        }
        let cases =
            if is_own_data { format!(" {}", quote(name)) } else { flag("data", &folder.path) };
        let solution = if home.solves(name) { "" } else { " --source YOUR_SOLUTION" };
        format!("{xtask} judge{cases}{solution}")
    }
}
