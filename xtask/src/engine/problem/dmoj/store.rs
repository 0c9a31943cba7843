//! The files of the cases, in the form in which DMOJ gives them to programs.

use std::path::{Component, Path, PathBuf};

use anyhow::{Context, Result};
use memchr::memchr;

use crate::support::cache::mark_as_used;
use crate::support::hash::Hasher;
use crate::support::{files, text};

pub struct Store<'a> {
    pub folder: &'a Path,
    /// The folder into which the problem's archive has been unpacked.
    pub unpacked: Option<PathBuf>,
    pub cache: &'a Path,
}

impl Store<'_> {
    /// The names of the files in the archive. `None` if there is no archive.
    pub fn archived_names(&self) -> Result<Option<Vec<String>>> {
        let Some(unpacked) = &self.unpacked else { return Ok(None) };
        let mut names = Vec::new();
        for path in files::below(unpacked)? {
            names.push(text::slashed(path.strip_prefix(unpacked)?));
        }
        Ok(Some(names))
    }

    /// Finds the file `name`, first in the problem's folder and then in its archive.
    ///
    /// Unless the data `is_binary`, DMOJ ends each line with LF, even the last. Where that changes
    /// the file, or there is no `name`, the result is a file in the cache.
    pub fn file(&self, name: Option<&str>, is_binary: bool) -> Result<PathBuf> {
        let Some(name) = name else { return self.keep(b"") };
        let folders = [Some(self.folder), self.unpacked.as_deref()].into_iter().flatten();
        let path = folders.filter_map(|folder| path_inside(folder, name)).find(|it| it.is_file());
        let path =
            path.with_context(|| format!("the problem has no file {}", text::visible(name)))?;
        if is_binary {
            return Ok(path);
        }
        let stored = files::read(&path)?;
        if memchr(b'\r', &stored).is_none() && stored.last().is_none_or(|&last| last == b'\n') {
            return Ok(path);
        }
        self.keep(&with_lf_after_each_line(stored))
    }

    fn keep(&self, contents: &[u8]) -> Result<PathBuf> {
        let path = self.cache.join("normalised").join(Hasher::default().add(contents).finish());
        if !path.is_file() {
            files::replace(&path, contents)?;
        }
        mark_as_used(&path);
        Ok(path)
    }
}

fn with_lf_after_each_line(mut stored: Vec<u8>) -> Vec<u8> {
    // `normalise` drops empty lines at the very end, and this last byte protects them.
    stored.push(b'.');
    let mut text = text::normalise(&stored).into_owned();
    text.pop();
    if !text.ends_with(b"\n") {
        text.push(b'\n');
    }
    text
}

/// Joins `name` to `folder`, unless it would lead out of it.
pub fn path_inside(folder: &Path, name: &str) -> Option<PathBuf> {
    let is_plain = |part| matches!(part, Component::Normal(_) | Component::CurDir);
    Path::new(name).components().all(is_plain).then(|| folder.join(name))
}
