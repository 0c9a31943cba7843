//! Tells the programs in a folder apart, and from what tools have left there.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::imports::{imported, parts, read};
use super::language::{Language, Languages};
use super::words::{defined_names, defines, words};
use crate::files;

pub struct SourceFile<'a> {
    /// Absolute.
    pub path: PathBuf,
    pub language: &'a Language,
    text: String,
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
        let is_work = |path: &PathBuf| {
            path.ancestors()
                .take_while(|part| *part != folder)
                .all(|part| by_product(part).is_none())
        };
        let source = |path: PathBuf| {
            Some(SourceFile { language: languages.of(&path)?, text: read(&path), path })
        };
        let paths = files::below(&folder)?.into_iter().filter(|path| languages.of(path).is_some());
        let files: Vec<_> = paths.filter(is_work).filter_map(source).collect();
        let imported = files.iter().flat_map(|file| imported(&file.path, &file.text)).collect();
        Ok(Self { files, imported })
    }

    /// The files in which a program could start.
    pub fn starts(&self) -> impl Iterator<Item = &SourceFile<'a>> {
        self.files.iter().filter(|file| {
            let has_entry =
                file.language.entry.as_ref().is_none_or(|entry| defines(&file.text, entry));
            has_entry && !self.imported.contains(&file.path) && !file.path.ends_with("__init__.py")
        })
    }

    /// Whether its files are the parts of one program, and not a program each.
    ///
    /// A hand-in that is empty or broken has no start either, so each part must be needed.
    pub fn is_one_program(&self) -> bool {
        let [main] = self.starts().take(2).collect::<Vec<_>>()[..] else { return false };
        let needed = parts(std::slice::from_ref(&main.path)).files;
        let is_part = |file: &SourceFile| {
            let is_needed = needed.contains(&file.path)
                || file.path.ends_with("__init__.py")
                || self.defines_a_used_name(file);
            is_needed && file.language.name == main.language.name
        };
        self.files.len() > 1 && self.files.iter().all(is_part)
    }

    /// Whether another file uses a function or a class that only this one defines.
    fn defines_a_used_name(&self, file: &SourceFile) -> bool {
        let others = || self.files.iter().filter(|other| other.path != file.path);
        let mut names = defined_names(&file.text);
        for other in others() {
            names = &names - &defined_names(&other.text);
        }
        file.language.entry.is_some()
            && others().any(|other| words(&other.text).iter().any(|word| names.contains(word)))
    }
}

/// What `path` is, if it is no part of a solution though it has source files.
pub fn by_product(path: &Path) -> Option<&'static str> {
    const MARKS: [&str; 3] = ["pyvenv.cfg", "CACHEDIR.TAG", "CMakeDirectoryInformation.cmake"];
    const NAMES: [&str; 4] =
        ["CMakeFiles", "node_modules", "module-info.java", "package-info.java"];
    const FRAMEWORKS: [&str; 3] = ["unittest", "pytest", "junit"];
    let stem = path.file_stem()?.to_string_lossy();
    let is_named_as_a_test =
        stem.starts_with("test_") || stem.ends_with("_test") || stem.ends_with("Test");
    // A student may call a solution anything, so the name is not enough.
    let tests_something = || {
        let text = read(path);
        let is_python = path.extension().is_some_and(|extension| extension == "py");
        FRAMEWORKS.iter().any(|name| text.contains(name))
            || (is_python && !imported(path, &text).is_empty())
    };
    if NAMES.iter().any(|name| path.ends_with(name))
        || MARKS.iter().any(|mark| path.join(mark).exists())
    {
        Some("made by a tool")
    } else if path.ends_with("src/test") || (is_named_as_a_test && tests_something()) {
        Some("tests")
    } else {
        None
    }
}
