//! Reads the source files in a folder, to tell one program from several.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{anyhow, Result};

use super::by_products::{by_product, starts_itself};
use super::imports::{imported, read};
use super::language::Language;
use super::languages::Languages;
use super::words::defines;
use crate::support::files;

/// What a program's first file is usually called, with the surest name first.
const USUAL_NAMES: [&str; 3] = ["__main__", "main", "Main"];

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

    fn is_called(&self, name: &str) -> bool {
        self.path.file_stem() == Some(name.as_ref())
    }
}

/// The source files at any depth in a folder.
pub struct Project<'a> {
    pub files: Vec<SourceFile<'a>>,
    /// The files that another one includes or imports.
    imported: BTreeSet<PathBuf>,
    /// The sub-folder `src`, which need not exist.
    src: PathBuf,
}

impl<'a> Project<'a> {
    /// If a language is `stated`, only its files are read.
    pub fn read(
        folder: &Path,
        languages: &'a Languages,
        stated: Option<&'a Language>,
    ) -> Result<Self> {
        let folder = fs::canonicalize(folder)?;
        let mut project =
            Self { files: Vec::new(), imported: BTreeSet::new(), src: folder.join("src") };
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

    /// The imported files that could be run as well. Each is a helper, or a solution under test.
    fn imported_starts(&self) -> Vec<&SourceFile<'a>> {
        self.files.iter().filter(|it| self.imports(&it.path) && starts_itself(&it.path)).collect()
    }

    /// The imported files that may be the real program. A start with a usual name leaves no doubt.
    pub fn rivals(&self) -> Vec<&SourceFile<'a>> {
        let is_usual = |file: &&SourceFile| USUAL_NAMES.iter().any(|name| file.is_called(name));
        if self.likeliest_starts().iter().any(is_usual) {
            return Vec::new();
        }
        self.imported_starts()
    }

    /// Whether one program lies in `src/`, and all others beside it, as `tools/gen.py` would. The
    /// whole folder then belongs to the one in `src/`.
    pub fn has_scripts_beside_src(&self) -> bool {
        let is_in_src = |file: &&SourceFile| file.path.starts_with(&self.src);
        let (inside, beside): (Vec<_>, Vec<_>) = self.starts().into_iter().partition(is_in_src);
        inside.len() == 1 && !beside.is_empty() && self.likeliest_starts().iter().all(is_in_src)
    }

    /// Narrows the starts down to those with a usual name, such as `main.py`, and then to those in
    /// `src/`. A step that would leave none is skipped.
    pub(super) fn likeliest_starts(&self) -> Vec<&SourceFile<'a>> {
        let all = self.starts_by_name();
        let mut in_src = all.clone();
        in_src.retain(|file| file.path.starts_with(&self.src));
        if in_src.is_empty() {
            all
        } else {
            in_src
        }
    }

    fn starts_by_name(&self) -> Vec<&SourceFile<'a>> {
        for candidates in [self.starts(), self.imported_starts()] {
            for name in USUAL_NAMES {
                let mut called_so = candidates.clone();
                called_so.retain(|file| file.is_called(name));
                if !called_so.is_empty() {
                    return called_so;
                }
            }
        }
        self.starts()
    }

    /// The files to hand to the compiler, for a program that starts in `main`.
    pub(super) fn units(&self, main: &SourceFile) -> Vec<PathBuf> {
        let mut units = Vec::new();
        for file in self.files.iter().filter(|file| file.language.name == main.language.name) {
            let is_imported = self.imported.contains(&file.path);
            let is_unit = if file.language.entry.is_some() {
                // What is included must not be compiled a second time, and a program beside `src/`
                // would bring a second `main`.
                let is_beside =
                    main.path.starts_with(&self.src) && !file.path.starts_with(&self.src);
                let is_another_program = is_beside && file.has_entry;
                !is_imported && !is_another_program
            } else {
                // A syntax error in a script that nothing imports does the program no harm.
                is_imported
            };
            if file.path == main.path || is_unit {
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
