//! Tells the programs in a folder apart, and from what tools have left there.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::imports::{imported, parts, read};
use super::language::{Language, Languages};
use super::words::{defined_names, defines, words};
use crate::support::files;

pub struct SourceFile<'a> {
    /// Absolute.
    pub path: PathBuf,
    pub language: &'a Language,
    text: String,
}

impl SourceFile<'_> {
    /// Such a file is run when its folder is imported, though nothing names it.
    fn opens_a_python_package(&self) -> bool {
        self.path.ends_with("__init__.py")
    }

    fn could_start(&self) -> bool {
        let has_entry = self.language.entry.as_ref().is_none_or(|entry| defines(&self.text, entry));
        has_entry && !self.opens_a_python_package()
    }
}

/// The source files at any depth in a folder.
pub struct Project<'a> {
    pub files: Vec<SourceFile<'a>>,
    /// Those that another one includes or imports.
    pub imported: BTreeSet<PathBuf>,
}

impl<'a> Project<'a> {
    pub fn read(folder: &Path, languages: &'a Languages) -> Result<Self> {
        let folder = fs::canonicalize(folder)?;
        let mut project = Self { files: Vec::new(), imported: BTreeSet::new() };
        for path in files::below(&folder)? {
            let Some(language) = languages.of(&path) else { continue };
            let mut way_up = path.ancestors().take_while(|part| *part != folder);
            if way_up.any(|part| by_product(part).is_some()) {
                continue;
            }
            let text = read(&path);
            project.imported.extend(imported(&path, &text));
            project.files.push(SourceFile { path, language, text });
        }
        Ok(project)
    }

    /// The files in which a program could start.
    pub fn starts(&self) -> impl Iterator<Item = &SourceFile<'a>> {
        self.files.iter().filter(|file| file.could_start() && !self.imported.contains(&file.path))
    }

    /// Whether its files are the parts of one program, and not a program each.
    ///
    /// A hand-in that is empty or broken has no start either, so each part must be needed.
    pub fn is_one_program(&self) -> bool {
        let mut starts = self.starts();
        let (Some(main), None) = (starts.next(), starts.next()) else { return false };
        let needed = parts(std::slice::from_ref(&main.path)).files;
        let is_part = |file: &SourceFile| {
            let is_needed = needed.contains(&file.path)
                || file.opens_a_python_package()
                || self.defines_a_used_name(file);
            is_needed && file.language.name == main.language.name
        };
        self.files.len() > 1 && self.files.iter().all(is_part)
    }

    /// Whether another file uses a function or a class that only this one defines.
    fn defines_a_used_name(&self, file: &SourceFile) -> bool {
        if file.language.entry.is_none() {
            return false;
        }
        let others: Vec<_> = self.files.iter().filter(|other| other.path != file.path).collect();
        let mut names = defined_names(&file.text);
        for other in &others {
            names = &names - &defined_names(&other.text);
        }
        others.iter().flat_map(|other| words(&other.text)).any(|word| names.contains(word))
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

fn is_made_by_a_tool(path: &Path) -> bool {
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
        || (is_python && !imported(path, &text).is_empty())
}
