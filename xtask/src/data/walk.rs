//! Sorts the files below a folder into cases, faults and others.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::Result;
use walkdir::WalkDir;

use super::filter::Filters;
use super::names::{is_compiled, is_hidden, natural, Kind};
use super::settings::{self, Settings};
use super::{Case, Data};
use crate::text;
use crate::workspace::Workspace;

impl Data {
    /// Adds what lies at `path`, directly in a data root.
    pub(super) fn add_root_entry(
        &mut self,
        path: PathBuf,
        filters: &mut Filters,
        workspace: &Workspace,
    ) -> Result<()> {
        let name = Path::new(path.file_name().unwrap_or_default());
        if !filters.reach(name) {
            return Ok(());
        }
        let (problem, shown) = (name.to_string_lossy(), text::path(&path));
        if !path.is_file() {
            match workspace.package_of(&problem) {
                Ok(_) => self.add_problem(&problem, &path, filters, workspace)?,
                Err(error) if filters.select(&[name.into()]) => {
                    self.faults.push(format!("{shown}: {error}"))
                }
                Err(_) => {}
            }
        } else if Kind::of(name).is_some() || problem == settings::FILE_NAME {
            self.faults.push(format!("{shown}: belongs in a problem's folder"));
        } else {
            self.others.push(path);
        }
        Ok(())
    }

    pub(super) fn add_problem(
        &mut self,
        problem: &str,
        folder: &Path,
        filters: &mut Filters,
        workspace: &Workspace,
    ) -> Result<()> {
        let below = |path: &Path| path.strip_prefix(folder).unwrap_or(path).to_owned();
        let id = |path: &Path| Path::new(problem).join(below(path));
        let mut settings = ByFolder::default();
        settings.0.insert(folder.into(), Settings::of(problem, folder, workspace)?);
        let mut stems = BTreeMap::<PathBuf, Vec<PathBuf>>::new();

        let entries = WalkDir::new(folder).min_depth(1).follow_links(true).into_iter();
        for entry in entries.filter_entry(|entry| !is_hidden(entry.file_name())) {
            let (kind, path) = match entry {
                Ok(entry) => (entry.file_type(), entry.into_path()),
                Err(error) => {
                    let path = error.path().unwrap_or(folder);
                    if !path.file_name().is_some_and(is_hidden) && filters.select(&[id(path)]) {
                        self.faults.push(text::visible(error.to_string()));
                    }
                    continue;
                }
            };
            if kind.is_dir() {
                let own = settings.around(&path).within(&path)?;
                settings.0.insert(path, own);
            } else if is_compiled(&path) || path.ends_with(settings::FILE_NAME) {
                continue;
            } else if kind.is_file() && Kind::of(&path).is_some() {
                stems.entry(path.with_extension("")).or_default().push(path);
            } else if filters.cover(&id(&path)) {
                self.others.push(path);
            }
        }

        let mut stems = Vec::from_iter(stems);
        stems.sort_by(|a, b| natural(&a.0, &b.0));
        for (stem, mut paths) in stems {
            paths.sort();
            let ids: Vec<_> = [&stem].into_iter().chain(&paths).map(|path| id(path)).collect();
            if filters.select(&ids) {
                match Case::new(problem, below(&stem), &paths, settings.around(&stem)) {
                    Ok(case) => self.cases.push(case),
                    Err(fault) => self.faults.push(format!("{fault:#}")),
                }
            }
        }
        Ok(())
    }
}

#[derive(Default)]
struct ByFolder(BTreeMap<PathBuf, Settings>);

impl ByFolder {
    /// The settings of the folder that `path` lies in.
    fn around(&self, path: &Path) -> Settings {
        path.parent().and_then(|folder| self.0.get(folder)).cloned().unwrap_or_default()
    }
}
