//! Tells whether a line of a trace names one of the user's own files, and quotes that file.
//!
//! The whole path must fit. A user's `random.py` is not Python's own `/usr/lib/python3/random.py`.

use std::path::{self, Component, Path, PathBuf};

use super::SourceLine;
use crate::engine::program::layout::SOURCES;
use crate::support::{files, text};

pub struct OwnFile {
    /// The file's name within the program.
    pub name: PathBuf,
    /// Where the user keeps it.
    pub path: PathBuf,
    /// Its path among the copied sources, or else its `path`. A Java file may have been renamed.
    pub built_as: PathBuf,
}

#[derive(Default)]
pub struct OwnFiles {
    files: Vec<OwnFile>,
    /// The folders from which a relative path in a trace may count.
    bases: Vec<PathBuf>,
    /// The folder that holds the files as they were built.
    sources: PathBuf,
    /// The cache, with and without its links resolved. All copies of the sources lie in it.
    cache: Vec<PathBuf>,
}

/// The index of a file, and a line's number.
pub type Place = (usize, usize);

impl OwnFiles {
    /// The files of a build, whose copies lie in `sources`. `base` counts from there.
    pub fn copied(files: Vec<OwnFile>, base: &Path, sources: PathBuf, cache: &Path) -> Self {
        let cache = vec![files::resolved(cache), path::absolute(cache).unwrap_or(cache.into())];
        Self { files, bases: vec![base.into()], sources, cache }
    }

    /// The files at `paths`, which another tool has built where they lie, from the folder `top`.
    pub fn in_place(paths: Vec<PathBuf>, top: &Path) -> Self {
        let own_file = |path: PathBuf| OwnFile {
            name: path.strip_prefix(top).unwrap_or(&path).into(),
            built_as: path.clone(),
            path,
        };
        // Rust's backtrace shortens the paths that lie below the current folder.
        let bases = vec![top.into(), std::env::current_dir().unwrap_or_default()];
        Self { files: paths.into_iter().map(own_file).collect(), bases, ..Self::default() }
    }

    /// The place that `line` names as `FILE:12`, or as Python's `"FILE", line 12`.
    pub(super) fn named_in(&self, line: &str) -> Option<Place> {
        for (index, file) in self.files.iter().enumerate() {
            let name = files::name(&file.built_as);
            for (at, _) in line.match_indices(name.as_ref()) {
                let (before, after) = line.split_at(at + name.len());
                match line_number(after) {
                    Some(number) if self.ends_with_path_of(file, before) => {
                        return Some((index, number));
                    }
                    _ => {}
                }
            }
        }
        None
    }

    fn ends_with_path_of(&self, file: &OwnFile, text: &str) -> bool {
        // Java names no folder, as in `at Main.main(Main.java:3)`.
        if file.built_as.extension().is_some_and(|extension| extension == "java") {
            let name = files::name(&file.built_as);
            let is_library = ["at java.", "at jdk.", "at sun."].iter().any(|it| text.contains(it));
            if text.ends_with(&format!("({name}")) {
                return !is_library;
            }
        }
        // A path may have spaces in it, so each place where one could start is tried.
        let starts = text.match_indices([' ', '(', '"']).map(|(at, _)| at + 1);
        [0].into_iter().chain(starts).any(|start| {
            let path = text[start..].strip_prefix("file://").unwrap_or(&text[start..]);
            self.is_path_of(file, Path::new(path))
        })
    }

    fn is_path_of(&self, file: &OwnFile, path: &Path) -> bool {
        if let Some(in_cache) = self.cache.iter().find_map(|cache| path.strip_prefix(cache).ok()) {
            let in_sources = in_cache.iter().skip_while(|part| *part != SOURCES).skip(1);
            return without_dots(&in_sources.collect::<PathBuf>()) == file.built_as;
        }
        self.bases.iter().any(|base| without_dots(&base.join(path)) == file.built_as)
    }

    /// Gives `None` if the file has no such line, as after a `#line` directive.
    pub(super) fn line(&self, (index, number): Place) -> Option<SourceLine> {
        let OwnFile { name, path, built_as } = &self.files[index];
        let contents = files::read(&self.sources.join(built_as)).ok()?;
        let text = text::lines(&text::normalise(&contents)).nth(number.checked_sub(1)?)?.into();
        Some(SourceLine { name: name.clone(), path: path.clone(), number, text })
    }
}

/// Reads the number at the start of `:12:5` or of `", line 12`.
fn line_number(text: &str) -> Option<usize> {
    let text = text.strip_prefix(':').or(text.strip_prefix("\", line "))?;
    text.split(|c: char| !c.is_ascii_digit()).next()?.parse().ok()
}

/// Turns `a/./b/../c` into `a/c`. It does not look at the disk, since the folders may be gone.
fn without_dots(path: &Path) -> PathBuf {
    let mut plain = PathBuf::new();
    for part in path.components() {
        match part {
            Component::CurDir => {}
            Component::ParentDir if plain.file_name().is_some() => {
                plain.pop();
            }
            _ => plain.push(part),
        }
    }
    plain
}
