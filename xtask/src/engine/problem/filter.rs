//! Selects cases by the filters on the command line, such as `sum/secret`.
//!
//! A file's id is its path from the problem's name on.

use std::path::{Path, PathBuf};

use anyhow::{bail, Result};

use super::data::EXTRA;
use crate::support::{files, text};

pub struct Filters {
    filters: Vec<Filter>,
    skip_extra: bool,
}

struct Filter {
    typed: PathBuf,
    /// The ids that the typed text may stand for. For example, `sample` may mean `sum/sample`.
    meanings: Vec<PathBuf>,
    has_matched: bool,
}

impl Filter {
    fn covers(&self, id: &Path, must_name_extra: bool) -> bool {
        let counts = |meaning: &Path| !must_name_extra || names_extra(meaning);
        self.meanings.iter().any(|meaning| counts(meaning) && id.starts_with(meaning))
    }

    /// Whether this filter could cover anything in `folder`.
    fn reaches(&self, folder: &Path) -> bool {
        self.meanings.iter().any(|it| it.starts_with(folder) || folder.starts_with(it))
    }
}

impl Filters {
    /// `root` is the folder that was given. `prefix` is its name if it is one problem, or else empty.
    pub fn new(typed: &[PathBuf], root: &Path, prefix: &Path, skip_extra: bool) -> Self {
        let mut filters = Vec::new();
        for typed in typed {
            let mut meanings = vec![typed.clone(), prefix.join(typed)];
            // What tab completion gives is a path from the current folder.
            if let Some(below) = files::path_within(typed, root) {
                meanings.push(prefix.join(below));
            }
            filters.push(Filter { typed: typed.clone(), meanings, has_matched: false });
        }
        Self { filters, skip_extra }
    }

    /// Whether any file of `problem` could be selected.
    pub fn may_select_in(&self, problem: &Path) -> bool {
        self.filters.is_empty() || self.filters.iter().any(|filter| filter.reaches(problem))
    }

    pub fn is_empty(&self) -> bool {
        self.filters.is_empty()
    }

    /// Counts each filter that points into `folder` as matched, since the folder is not read and
    /// the filter may be right. Returns whether there was such a filter.
    pub fn match_unread(&mut self, folder: &Path) -> bool {
        let mut reaches = false;
        for filter in &mut self.filters {
            if filter.reaches(folder) {
                filter.has_matched = true;
                reaches = true;
            }
        }
        reaches
    }

    /// Whether the case that goes by these `ids` is selected. Each filter that selects it is
    /// counted as matched.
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
