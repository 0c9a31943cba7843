//! Lists what a folder holds.

use std::cmp;
use std::ffi::OsStr;
use std::fs::{self, DirEntry};
use std::path::{Path, PathBuf};

use anyhow::{anyhow, Context, Result};
use walkdir::WalkDir;

use crate::support::text;

/// What lies directly in `folder`, in natural order, apart from what is hidden.
pub fn children(folder: &Path) -> Result<Vec<PathBuf>> {
    children_where(folder, |_| true)
}

/// The folders among the [`children`]. This is much quicker where there are thousands of files.
pub fn sub_folders(folder: &Path) -> Result<Vec<PathBuf>> {
    // The type of an entry is known without a call to the system, unless the entry is a link.
    let is_plain_file = |entry: &DirEntry| entry.file_type().is_ok_and(|kind| kind.is_file());
    children_where(folder, |entry| !is_plain_file(entry) && entry.path().is_dir())
}

fn children_where(folder: &Path, is_wanted: impl Fn(&DirEntry) -> bool) -> Result<Vec<PathBuf>> {
    let entries = fs::read_dir(folder).and_then(Iterator::collect::<Result<Vec<_>, _>>);
    let mut entries =
        entries.with_context(|| format!("cannot read the folder {}", text::path(folder)))?;
    entries.retain(|entry| is_wanted(entry) && !is_hidden(&entry.file_name()));
    let mut paths: Vec<_> = entries.iter().map(DirEntry::path).collect();
    paths.sort_by(|a, b| natural(a, b));
    Ok(paths)
}

/// The files at any depth below `folder`, in natural order, apart from what is hidden.
pub fn below(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut paths = Vec::new();
    for entry in walk(folder) {
        let entry = entry.map_err(|error| anyhow!(walk_fault(&error)))?;
        if entry.file_type().is_file() {
            paths.push(entry.into_path());
        }
    }
    paths.sort_by(|a, b| natural(a, b));
    Ok(paths)
}

/// All below `folder` that is not hidden, each folder before what it holds.
pub fn walk(folder: &Path) -> impl Iterator<Item = Result<walkdir::DirEntry, walkdir::Error>> {
    let entries = WalkDir::new(folder).min_depth(1).follow_links(true).into_iter();
    // A broken link is an error before it can be filtered.
    let is_hidden_error = |error: &walkdir::Error| {
        error.depth() > 0 && error.path().and_then(Path::file_name).is_some_and(is_hidden)
    };
    (entries.filter_entry(|entry| !is_hidden(entry.file_name())))
        .filter(move |entry| !entry.as_ref().is_err_and(is_hidden_error))
}

/// What went wrong in a [`walk`], with the system's reason.
pub fn walk_fault(error: &walkdir::Error) -> String {
    let path = error.path().map_or("a folder".into(), text::path);
    match error.io_error() {
        Some(reason) => format!("cannot read {path}: {reason}"),
        None => format!("cannot read {path}: it is a link to a folder above it"),
    }
}

/// Whether `name` is one that editors, file managers and interpreters give to their own files.
pub fn is_hidden(name: &OsStr) -> bool {
    name.as_encoded_bytes().starts_with(b".") || name == "__MACOSX" || name == "__pycache__"
}

/// Orders two paths folder by folder, with 2 before 10.
pub fn natural(a: &Path, b: &Path) -> cmp::Ordering {
    match a.iter().zip(b).find(|(a, b)| a != b) {
        Some((a, b)) => alphanumeric_sort::compare_os_str(a, b).then(a.cmp(b)),
        None => a.cmp(b),
    }
}
