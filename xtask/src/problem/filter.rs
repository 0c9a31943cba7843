//! Which files a command line selects. A file's id is its path from the problem's name on.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{bail, Result};

use super::case::EXTRA;
use crate::text;

pub struct Filters {
    filters: Vec<Filter>,
    skip_extra: bool,
}

struct Filter {
    typed: PathBuf,
    /// The id prefixes that it may mean.
    readings: Vec<PathBuf>,
    has_matched: bool,
}

impl Filter {
    fn covers(&self, id: &Path, must_name_extra: bool) -> bool {
        let mut readings =
            self.readings.iter().filter(|reading| !must_name_extra || names_extra(reading));
        readings.any(|reading| id.starts_with(reading))
    }
}

impl Filters {
    /// `root` is the folder that was given, and `prefix` its id: empty, or a lone problem's name.
    pub fn new(typed: &[PathBuf], root: &Path, prefix: &Path, skip_extra: bool) -> Self {
        // What tab completion gives is a path from the current folder.
        let as_file = |typed: &Path| {
            let folder = fs::canonicalize(Path::new(".").join(typed.parent()?)).ok()?;
            let below = folder
                .join(typed.file_name()?)
                .strip_prefix(fs::canonicalize(root).ok()?)
                .ok()?
                .to_owned();
            Some(prefix.join(below))
        };
        let filters = typed.iter().map(|typed| {
            let readings =
                [typed.clone(), prefix.join(typed)].into_iter().chain(as_file(typed)).collect();
            Filter { typed: typed.clone(), readings, has_matched: false }
        });
        Self { filters: filters.collect(), skip_extra }
    }

    /// Whether any file of `problem` could be selected.
    pub fn reach(&self, problem: &Path) -> bool {
        let mut readings = self.filters.iter().flat_map(|filter| &filter.readings);
        self.filters.is_empty()
            || readings.any(|reading| reading.starts_with(problem) || problem.starts_with(reading))
    }

    pub fn is_empty(&self) -> bool {
        self.filters.is_empty()
    }

    /// Whether a filter names something in a `folder` that cannot be read. It has then matched.
    pub fn reach_below(&mut self, folder: &Path) -> bool {
        let mut reaches = false;
        for filter in &mut self.filters {
            let is_akin =
                |reading: &PathBuf| reading.starts_with(folder) || folder.starts_with(reading);
            if filter.readings.iter().any(is_akin) {
                (filter.has_matched, reaches) = (true, true);
            }
        }
        reaches
    }

    /// Whether the case with one of these `ids` is selected. The filters that say so have matched.
    pub fn select(&mut self, ids: &[PathBuf]) -> bool {
        let is_skipped = self.skip_extra && is_extra(&ids[0]);
        for filter in &mut self.filters {
            filter.has_matched |= ids.iter().any(|id| filter.covers(id, is_skipped));
        }
        ids.iter().any(|id| self.cover(id))
    }

    /// Whether a file is within the selection.
    pub fn cover(&self, id: &Path) -> bool {
        let is_skipped = self.skip_extra && is_extra(id);
        (self.filters.is_empty() && !is_skipped)
            || self.filters.iter().any(|filter| filter.covers(id, is_skipped))
    }

    pub fn check_all_matched(&self, root: &Path) -> Result<()> {
        if let Some(idle) = self.filters.iter().find(|filter| !filter.has_matched) {
            bail!("the filter '{}' matches no case in {}", idle.typed.display(), text::path(root));
        }
        Ok(())
    }
}

/// Whether `id` lies in its problem's `extra` folder.
fn is_extra(id: &Path) -> bool {
    id.parent().is_some_and(names_extra)
}

fn names_extra(id: &Path) -> bool {
    id.iter().nth(1).is_some_and(|folder| folder == EXTRA)
}
