//! Reads the source files in a folder, to tell one program from several, and both from what
//! editors and build tools have left there.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{anyhow, Result};

use super::imports::{imported, read};
use super::language::Language;
use super::languages::Languages;
use super::words::defines;
use crate::support::files;

pub struct SourceFile<'a> {
    /// The path is absolute.
    pub path: PathBuf,
    pub language: &'a Language,
    /// Whether it has the function that a program starts in, or its language needs none.
    has_entry: bool,
}

impl SourceFile<'_> {
    /// Such a file is run when its folder is imported, though nothing names it.
    pub fn opens_a_python_package(&self) -> bool {
        self.path.ends_with("__init__.py")
    }
}

/// The source files at any depth in a folder.
pub struct Project<'a> {
    pub files: Vec<SourceFile<'a>>,
    /// The files that another one includes or imports.
    imported: BTreeSet<PathBuf>,
}

impl<'a> Project<'a> {
    /// If a language is `stated`, only its files are read.
    pub fn read(
        folder: &Path,
        languages: &'a Languages,
        stated: Option<&'a Language>,
    ) -> Result<Self> {
        let folder = fs::canonicalize(folder)?;
        let mut project = Self { files: Vec::new(), imported: BTreeSet::new() };
        for entry in files::walk(&folder) {
            let path = entry.map_err(|error| anyhow!(files::walk_fault(&error)))?.into_path();
            let language = match stated {
                Some(stated) => stated.has_source(&path).then_some(stated),
                None => languages.of(&path),
            };
            let Some(language) = language.filter(|_| path.is_file()) else { continue };
            let mut way_up = path.ancestors().take_while(|part| *part != folder);
            if way_up.any(|part| by_product(part).is_some()) {
                continue;
            }
            let text = read(&path);
            project.imported.extend(imported(&path, &text, &folder).into_iter().map(|it| it.file));
            let has_entry = language.entry.as_ref().is_none_or(|entry| defines(&text, entry));
            project.files.push(SourceFile { path, language, has_entry });
        }
        project.files.sort_by(|a, b| files::natural(&a.path, &b.path));
        Ok(project)
    }

    /// The files in which a program could start.
    pub fn starts(&self) -> Vec<&SourceFile<'a>> {
        let could_start = |file: &&SourceFile| {
            file.has_entry && !file.opens_a_python_package() && !self.imported.contains(&file.path)
        };
        self.files.iter().filter(could_start).collect()
    }

    /// The starts that have a usual name, such as `main.py`, or all of them if none has.
    pub(super) fn likeliest_starts(&self) -> Vec<&SourceFile<'a>> {
        let mut starts = self.starts();
        for usual in ["__main__", "main", "Main"] {
            let is_usual = |file: &&SourceFile| file.path.file_stem() == Some(usual.as_ref());
            if starts.iter().any(is_usual) {
                starts.retain(is_usual);
            }
        }
        starts
    }

    /// The files to hand to the compiler, for a program that starts in `main`.
    pub(super) fn units(&self, main: &SourceFile) -> Vec<PathBuf> {
        let mut units = Vec::new();
        for file in self.files.iter().filter(|file| file.language.name == main.language.name) {
            // What is included must not be compiled a second time.
            let is_included = file.language.entry.is_some() && self.imported.contains(&file.path);
            if file.path == main.path || !is_included {
                units.push(file.path.clone());
            }
        }
        units
    }

    /// Whether another of its files includes or imports `path`.
    pub fn imports(&self, path: &Path) -> bool {
        self.imported.contains(path)
    }
}

/// What `path` is, if it is no part of a solution though it has source files.
pub fn by_product(path: &Path) -> Option<&'static str> {
    // A path such as `..` has no name to go by.
    path.file_name()?;
    if is_made_by_a_tool(path) {
        Some("made by a tool")
    } else if path.ends_with("src/test") || is_test_file(path) {
        Some("tests")
    } else {
        None
    }
}

pub fn is_made_by_a_tool(path: &Path) -> bool {
    const MARKS: [&str; 3] = ["pyvenv.cfg", "CACHEDIR.TAG", "CMakeDirectoryInformation.cmake"];
    const NAMES: [&str; 5] =
        ["CMakeFiles", "node_modules", "site-packages", "module-info.java", "package-info.java"];
    NAMES.iter().any(|name| path.ends_with(name))
        || MARKS.iter().any(|mark| path.join(mark).exists())
}

fn is_test_file(path: &Path) -> bool {
    const FRAMEWORKS: [&str; 3] = ["unittest", "pytest", "junit"];
    let stem = path.file_stem().unwrap_or_default().to_string_lossy();
    if !(stem.starts_with("test_") || stem.ends_with("_test") || stem.ends_with("Test")) {
        return false;
    }
    // A student may call a solution anything, so the name is not enough.
    let text = read(path);
    let is_python = path.extension().is_some_and(|extension| extension == "py");
    FRAMEWORKS.iter().any(|name| text.contains(name))
        || (is_python && !imported(path, &text, path.parent().unwrap_or(path)).is_empty())
}
