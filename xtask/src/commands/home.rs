//! Finds out whether this program runs in a workspace or is installed alone, and picks its cache.

use std::env;
use std::path::{Path, PathBuf};

use anyhow::{bail, Result};

use crate::commands::workspace::Workspace;
use crate::engine::problem::Surroundings;
use crate::engine::program::Languages;

/// The crate that a loose Rust file may use.
const SHARED_LIBRARY: &str = "gridcore";

pub struct Home {
    /// This is `None` outside a workspace, and an error in one that cargo cannot read.
    workspace: Option<Result<Workspace, String>>,
    /// The folder for builds, unpacked archives and results. All of it may be deleted between runs.
    pub cache: PathBuf,
    /// How the user starts this program.
    pub command: &'static str,
}

impl Home {
    pub fn find() -> Self {
        let workspace = Workspace::around_here().map_err(|error| format!("{error:#}")).transpose();
        let is_started_in = |workspace: &&Workspace| {
            let target = workspace.scratch.parent().unwrap_or(Path::new(""));
            env::var_os("CARGO_MANIFEST_DIR").is_some()
                || env::current_exe().is_ok_and(|own| own.starts_with(target))
        };
        let (cache, command) = match workspace.iter().flatten().find(is_started_in) {
            Some(workspace) => (workspace.scratch.clone(), "cargo xtask"),
            None => (users_cache(), "xtask"),
        };
        Self { workspace, cache, command }
    }

    pub fn of(workspace: &Workspace) -> Self {
        let cache = workspace.scratch.clone();
        Self { workspace: Some(Ok(workspace.clone())), cache, command: "cargo xtask" }
    }

    pub fn is_in_a_workspace(&self) -> bool {
        self.workspace.is_some()
    }

    pub fn workspace(&self) -> Result<&Workspace> {
        match &self.workspace {
            Some(Ok(workspace)) => Ok(workspace),
            Some(Err(why)) => bail!("{why}"),
            None => bail!(
                "found no workspace; run this inside a Cargo workspace that has a judge-data folder"
            ),
        }
    }

    /// Where the cases are: in what `--data` names, or else in the workspace's `judge-data`, or
    /// else in the current folder.
    pub fn data_folder(&self, data: Option<&Path>) -> Result<PathBuf> {
        match data {
            Some(data) => Ok(data.into()),
            None if self.is_in_a_workspace() => Ok(self.workspace()?.data()),
            None => Ok(".".into()),
        }
    }

    /// What the engine must know to read a folder of cases.
    pub fn surroundings(&self) -> Surroundings {
        let workspace = self.workspace().ok();
        Surroundings {
            cache: self.cache.clone(),
            own_data: workspace.map(Workspace::data),
            solved: workspace.map(Workspace::binary_names).unwrap_or_default(),
        }
    }

    /// The table of languages, with the user's own changes.
    pub fn languages(&self) -> Result<Languages> {
        let workspace = self.workspace().ok();
        let mut languages = Languages::load(workspace.map(|workspace| workspace.root.as_path()))?;
        let packages = workspace.into_iter().flat_map(|workspace| &workspace.packages);
        let mut libraries = packages.filter_map(|package| package.library.as_ref());
        if let Some((name, root)) = libraries.find(|(name, _)| name == SHARED_LIBRARY) {
            languages.offer_rust_library(name, root);
        }
        Ok(languages)
    }

    /// Whether the workspace has a binary that solves `problem`.
    pub fn solves(&self, problem: &str) -> bool {
        self.workspace().is_ok_and(|workspace| workspace.package_of(problem).is_ok())
    }
}

fn users_cache() -> PathBuf {
    let folder = |variable| env::var_os(variable).map(PathBuf::from).filter(|it| it.is_absolute());
    let caches = folder("XDG_CACHE_HOME")
        .or_else(|| folder("LOCALAPPDATA"))
        .or_else(|| env::home_dir().map(|home| home.join(".cache")));
    caches.unwrap_or_else(env::temp_dir).join("xtask")
}
