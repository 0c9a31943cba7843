//! Finds the cases in a folder of problems. Nothing that looks like a case is passed over silently.

mod case;
mod filter;
mod names;
pub mod settings;

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{ensure, Context, Result};
use walkdir::WalkDir;

pub use self::case::Case;
use self::filter::Filters;
use self::names::{is_compiled, natural, Kind};
pub use self::names::{is_hidden, looks_like_a_case};
use self::settings::Settings;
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
                let name = Path::new(path.file_name().unwrap_or_default());
                let problem = name.to_string_lossy();
                match workspace.package_of(&problem) {
                    _ if !filters.reach(name) => {}
                    Ok(_) => data.add_problem(&problem, &path, &mut filters, workspace)?,
                    Err(_) if !path.is_file() && !filters.select(&[name.into()]) => {}
                    Err(error) if !path.is_file() => {
                        data.faults.push(format!("{}: {error}", text::path(&path)))
                    }
                    Err(_) if Kind::of(name).is_some() || problem == settings::FILE_NAME => {
                        data.faults
                            .push(format!("{}: belongs in a problem's folder", text::path(&path)));
                    }
                    Err(_) => data.others.push(path),
                }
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

    fn add_problem(
        &mut self,
        problem: &str,
        folder: &Path,
        filters: &mut Filters,
        workspace: &Workspace,
    ) -> Result<()> {
        let below = |path: &Path| path.strip_prefix(folder).unwrap_or(path).to_owned();
        let id = |path: &Path| Path::new(problem).join(below(path));
        let mut settings =
            BTreeMap::from([(folder.to_owned(), problem_settings(problem, folder, workspace)?)]);
        let mut stems = BTreeMap::<PathBuf, Vec<PathBuf>>::new();
        for entry in WalkDir::new(folder)
            .min_depth(1)
            .follow_links(true)
            .into_iter()
            .filter_entry(|entry| !is_hidden(entry.file_name()))
        {
            match entry {
                Ok(entry) if entry.file_type().is_dir() => {
                    let outer =
                        entry.path().parent().and_then(|outer| settings.get(outer)).cloned();
                    settings.insert(
                        entry.path().into(),
                        outer.unwrap_or_default().within(entry.path())?,
                    );
                }
                Ok(entry) if is_compiled(entry.path()) => {}
                Ok(entry) if entry.file_type().is_file() && Kind::of(entry.path()).is_some() => {
                    stems
                        .entry(entry.path().with_extension(""))
                        .or_default()
                        .push(entry.into_path());
                }
                Ok(entry) if entry.file_name() == settings::FILE_NAME => {}
                Ok(entry) => {
                    self.others.extend(filters.cover(&id(entry.path())).then(|| entry.into_path()))
                }
                Err(error) => {
                    let path = error.path().unwrap_or(folder);
                    if !path.file_name().is_some_and(is_hidden) && filters.select(&[id(path)]) {
                        self.faults.push(text::visible(error.to_string()));
                    }
                }
            }
        }
        let mut stems = Vec::from_iter(stems);
        stems.sort_by(|a, b| natural(&a.0, &b.0));
        for (stem, mut paths) in stems {
            paths.sort();
            let ids: Vec<_> = [&stem].into_iter().chain(&paths).map(|path| id(path)).collect();
            if filters.select(&ids) {
                let settings = stem.parent().and_then(|folder| settings.get(folder)).cloned();
                match Case::new(problem, below(&stem), &paths, settings.unwrap_or_default()) {
                    Ok(case) => self.cases.push(case),
                    Err(fault) => self.faults.push(format!("{fault:#}")),
                }
            }
        }
        Ok(())
    }
}

/// A problem's settings at the top of its `folder`, which start from those in the workspace.
pub fn problem_settings(problem: &str, folder: &Path, workspace: &Workspace) -> Result<Settings> {
    let mut settings = Settings::default().within(&workspace.data().join(problem))?;
    // A part of the workspace's data keeps the limits of the folders above it.
    let [data, full] =
        [&workspace.data(), folder].map(|path| fs::canonicalize(path).unwrap_or(path.into()));
    let above: Vec<_> = full
        .ancestors()
        .skip(1)
        .take_while(|outer| outer.starts_with(&data) && *outer != data)
        .collect();
    for outer in above.into_iter().rev() {
        settings = settings.within(outer)?;
    }
    settings.within(folder)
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
