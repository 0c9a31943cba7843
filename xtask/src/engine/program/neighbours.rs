//! Lists the files that a program gets besides its sources: its whole folder, or its neighbours.
//!
//! Hidden files never come along, and nor do folders that a tool has made, such as a `venv`.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::path::{Path, PathBuf};

use anyhow::{bail, Result};
use walkdir::WalkDir;

use super::by_products::is_made_by_a_tool;
use super::imports::read;
use super::java_packages::files_of_imported_packages;
use super::source::Source;
use crate::support::{files, text};

#[derive(Clone, Copy)]
struct Size {
    /// Files and folders.
    entries: usize,
    bytes: u64,
}

/// The most that any program gets.
const LARGEST: Size = Size { entries: 5000, bytes: 64 << 20 };
/// The most that comes along without being named. Every run checks each file that it was given.
const SMALL: Size = Size { entries: 100, bytes: 16 << 20 };

/// All the files of a program that is a folder.
pub fn whole_folder(source: &Source, cache: &Path) -> Result<Vec<PathBuf>> {
    match all_below(&source.top, LARGEST, Some(cache)) {
        Some(files) => Ok(files),
        None => bail!(
            "{} is too large: a program's folder may hold {} files and {} MiB",
            text::path(&source.path),
            LARGEST.entries,
            LARGEST.bytes >> 20
        ),
    }
}

#[derive(Default)]
pub struct Neighbours {
    pub files: Vec<PathBuf>,
    /// Whether the folder was too large to come along whole.
    pub is_partial: bool,
}

/// The files beside and below a source file.
///
/// A small folder comes along whole. From a large one come only the files and folders whose names
/// the program's code has: `words` brings `words.txt`, and `lib` brings `lib/`. The same rule then
/// applies within `lib/`.
pub fn beside(source: &Source, cache: Option<&Path>) -> Neighbours {
    let mut neighbours = match all_below(&source.top, SMALL, cache) {
        Some(files) => Neighbours { files, is_partial: false },
        None => Neighbours { files: named_by(source, cache), is_partial: true },
    };
    neighbours.files.retain(|file| !is_a_case_file(source, file));
    neighbours
}

/// The name of a file such as `input.txt` in a program's `folder`, if its code has that name.
/// Many solutions read such a file in place of standard input if they find one.
pub fn own_case_file(source: &Source, folder: &[PathBuf]) -> Option<String> {
    let is_in_code = |name: &&str| source.files.iter().any(|file| read(file).contains(name));
    let case_files = folder.iter().filter(|file| is_a_case_file(source, file));
    case_files.filter_map(|file| file.file_name()?.to_str()).find(is_in_code).map(String::from)
}

fn is_a_case_file(source: &Source, file: &Path) -> bool {
    let name = file.strip_prefix(&source.top).unwrap_or(file);
    !source.language.has_code(file) && source.terms.is_left_behind.is_some_and(|is_it| is_it(name))
}

/// Whether `file` is a compiled program that the compiler could take for a header. Editors compile
/// `queue.cpp` to `queue`, and `#include <queue>` would find that. Such a file is added to a
/// program's folder only after the build.
pub fn may_hide_a_header(source: &Source, file: &Path) -> bool {
    !source.language.headers.is_empty() && file.extension().is_none() && files::is_compiled(file)
}

/// The source files that a program may be made of, which are worth watching for a change.
pub fn code_files(source: &Source) -> Vec<PathBuf> {
    let mut files = beside(source, None).files;
    files.extend(files_of_imported_packages(source));
    files.retain(|file| source.language.has_code(file));
    files.extend(source.files.iter().chain(source.included.values()).cloned());
    files
}

fn named_by(source: &Source, cache: Option<&Path>) -> Vec<PathBuf> {
    let mut words = BTreeSet::new();
    // Headers are not read. One such as `testlib.h` has nearly every word.
    for file in
        source.files.iter().filter(|it| **it == source.main || source.language.has_source(it))
    {
        words.extend(words_of(&read(file)).map(String::from));
    }
    let mut waiting = children(&source.top, cache);
    let mut taken = Vec::new();
    let mut bytes = 0;
    loop {
        let is_named = |path: &PathBuf| {
            let stem = path.file_stem().unwrap_or_default().to_string_lossy();
            let is_named = words_of(&stem).all(|word| words.contains(word));
            is_named || (path.ends_with("node_modules") && source.language.name == "javascript")
        };
        let named: Vec<_>;
        (named, waiting) = waiting.into_iter().partition(is_named);
        if named.is_empty() {
            return taken;
        }
        for path in named {
            let Some(files) = all_below(&path, if path.is_dir() { SMALL } else { LARGEST }, cache)
            else {
                waiting.extend(children(&path, cache));
                continue;
            };
            for file in files {
                bytes += files::length(&file);
                if bytes > LARGEST.bytes || taken.len() == LARGEST.entries {
                    return taken;
                }
                if source.language.has_source(&file) {
                    words.extend(words_of(&read(&file)).map(String::from));
                }
                taken.push(file);
            }
        }
    }
}

fn words_of(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| !word.is_empty())
}

/// What lies directly in `folder`, in order. A link to a folder is left out, as it may lead back up.
fn children(folder: &Path, cache: Option<&Path>) -> Vec<PathBuf> {
    let mut paths = Vec::new();
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        let (path, Ok(kind)) = (entry.path(), entry.file_type()) else { continue };
        let is_linked_folder = kind.is_symlink() && path.is_dir();
        if !is_linked_folder && !is_skipped(&path, kind.is_dir(), cache) {
            paths.push(path);
        }
    }
    paths.sort();
    paths
}

/// The files at or below `top`, in order. It gives up with `None` as soon as they pass `limit`.
fn all_below(top: &Path, limit: Size, cache: Option<&Path>) -> Option<Vec<PathBuf>> {
    let walk = WalkDir::new(top).follow_links(true).into_iter().filter_entry(|entry| {
        entry.depth() == 0 || !is_skipped(entry.path(), entry.file_type().is_dir(), cache)
    });
    let mut paths = Vec::new();
    let mut bytes = 0;
    // What cannot be read, such as a link that leads nowhere, is of no use to a program either.
    for (count, entry) in walk.flatten().enumerate() {
        if entry.file_type().is_file() && File::open(entry.path()).is_ok() {
            bytes += files::length(entry.path());
            paths.push(entry.into_path());
        }
        if count > limit.entries || bytes > limit.bytes {
            return None;
        }
    }
    paths.sort();
    Some(paths)
}

fn is_skipped(path: &Path, is_folder: bool, cache: Option<&Path>) -> bool {
    if files::is_hidden(path.file_name().unwrap_or_default()) {
        return true;
    }
    // A Node program needs its `node_modules` as it runs.
    let is_leftover = || is_made_by_a_tool(path) && !path.ends_with("node_modules");
    is_folder && (is_leftover() || cache.is_some_and(|cache| files::is_same(path, cache)))
}
