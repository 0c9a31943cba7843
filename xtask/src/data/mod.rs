//! Finds the cases in a folder of problems. Nothing that looks like a case is passed over silently.

mod case;
mod filter;
mod names;
pub mod settings;
mod walk;

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{ensure, Context, Result};

pub use self::case::Case;
use self::filter::Filters;
use self::names::natural;
pub use self::names::{is_hidden, looks_like_a_case};
use crate::shell::CommandLine;
use crate::text;
use crate::workspace::Workspace;

#[derive(clap::Args, Default)]
pub struct Selection {
    /// A problem, or a path prefix such as PROBLEM/sample [default: all]
    #[arg(value_name = "FILTER")]
    pub filters: Vec<PathBuf>,
    /// Where the cases are [default: the workspace's judge-data]
    #[arg(long, value_name = "DIR")]
    pub data: Option<PathBuf>,
}

#[derive(Default)]
pub struct Data {
    /// In natural order.
    pub cases: Vec<Case>,
    /// What keeps selected files from being judged.
    pub faults: Vec<String>,
    /// Selected files that are no part of a case.
    pub others: Vec<PathBuf>,
}

impl Selection {
    pub fn root(&self, workspace: &Workspace) -> PathBuf {
        self.data.clone().unwrap_or_else(|| workspace.data())
    }

    /// With a `command` to judge, the root may be one problem's folder, and `extra` is left out.
    pub fn discover(&self, workspace: &Workspace, command: Option<&CommandLine>) -> Result<Data> {
        let root = &self.root(workspace);
        let mut data = Data::default();
        let lone =
            command.filter(|_| !is_root(root, workspace)).map(|_| folder_name(root)).transpose()?;
        let prefix = Path::new(lone.as_deref().unwrap_or(""));
        let mut filters = Filters::new(&self.filters, root, prefix, command.is_some());
        if let Some(problem) = &lone {
            data.add_problem(problem, root, &mut filters, workspace)?;
        } else {
            for path in children(root)? {
                data.add_root_entry(path, &mut filters, workspace)?;
            }
        }
        filters.check_all_matched(root)?;
        ensure!(
            data.cases.len() + data.faults.len() > 0,
            "there are no cases in {}",
            text::path(root)
        );
        Ok(data)
    }
}

impl Data {
    /// The problems that have cases, in order.
    pub fn problems(&self) -> Vec<&str> {
        self.cases
            .chunk_by(|a, b| a.problem == b.problem)
            .map(|cases| cases[0].problem.as_str())
            .collect()
    }
}

/// Whether `folder` holds problems, as opposed to being one.
pub fn is_root(folder: &Path, workspace: &Workspace) -> bool {
    workspace
        .packages
        .iter()
        .flat_map(|package| package.binaries.keys())
        .any(|name| folder.join(name).is_dir())
}

fn folder_name(folder: &Path) -> Result<String> {
    children(folder)?;
    Ok(fs::canonicalize(folder)?
        .file_name()
        .map_or("cases".into(), |name| name.to_string_lossy().into()))
}

fn children(folder: &Path) -> Result<Vec<PathBuf>> {
    let entries = fs::read_dir(folder).and_then(Iterator::collect::<Result<Vec<_>, _>>);
    let entries =
        entries.with_context(|| format!("cannot read the folder {}", text::path(folder)))?;
    let mut paths: Vec<_> = entries
        .iter()
        .filter(|entry| !is_hidden(&entry.file_name()))
        .map(|entry| entry.path())
        .collect();
    paths.sort_by(|a, b| natural(a, b));
    Ok(paths)
}
