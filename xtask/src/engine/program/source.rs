//! The files that make up one program.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{bail, Context, Result};

use super::imports::{parts, read, Parts};
use super::language::{self, Language, Languages};
use super::project::{Project, SourceFile};
use super::words::defines;
use crate::support::{files, text};

#[derive(Clone)]
pub struct Source {
    /// The file or folder, as the user knows it.
    pub path: PathBuf,
    pub language: Language,
    /// The file that the program starts in. It and the other files are absolute.
    pub main: PathBuf,
    /// The files that are handed to the compiler.
    pub units: Vec<PathBuf>,
    /// Those, and all that they include or import.
    pub files: Vec<PathBuf>,
}

impl Source {
    /// A source file, or a folder that holds one program.
    pub fn at(path: &Path, languages: &Languages) -> Result<Self> {
        let shown = text::path(path);
        let full = fs::canonicalize(path).with_context(|| format!("cannot read {shown}"))?;
        if full.is_dir() {
            return Self::in_folder(path, languages);
        }
        let Some(language) = languages.of(path) else {
            bail!(
                "{shown} is in no known language; the extensions are {}, and {} can add more",
                languages.extensions(),
                language::FILE_NAME
            );
        };
        let main = files::located(path).unwrap_or(full);
        Ok(Self::of(path, language.clone(), main.clone(), &[main]))
    }

    /// As [`Source::at`], but a folder may also have scripts to `build` and `run` it.
    pub fn of_tool(path: &Path, languages: &Languages) -> Result<Self> {
        let has_build = path.join("build").is_file();
        if has_build || path.join("run").is_file() {
            let full = fs::canonicalize(path)?;
            let language = Language::of_scripts(has_build);
            return Ok(Self::of(path, language, full.join("run"), &files::below(&full)?));
        }
        let mut source = Self::at(path, languages)?;
        if path.is_dir() {
            // It may read data that lies beside its sources.
            source.files.extend(files::below(&fs::canonicalize(path)?)?);
            source.files.sort();
            source.files.dedup();
        }
        Ok(source)
    }

    fn in_folder(path: &Path, languages: &Languages) -> Result<Self> {
        let project = Project::read(path, languages)?;
        let main = main_file(&project, path)?;
        let mut units = Vec::new();
        for file in project.files.iter().filter(|file| file.language.name == main.language.name) {
            // What is included must not be compiled a second time.
            let is_included =
                file.language.entry.is_some() && project.imported.contains(&file.path);
            if file.path == main.path || !is_included {
                units.push(file.path.clone());
            }
        }
        Ok(Self::of(path, main.language.clone(), main.path.clone(), &units))
    }

    fn of(path: &Path, language: Language, main: PathBuf, units: &[PathBuf]) -> Self {
        let Parts { units, files } = parts(units);
        Self {
            path: path.into(),
            language,
            main,
            units: Vec::from_iter(units),
            files: Vec::from_iter(files),
        }
    }

    /// Whether it can start a program, as far as can be told.
    pub fn has_entry(&self) -> bool {
        self.language.entry.as_ref().is_none_or(|entry| defines(&read(&self.main), entry))
    }
}

/// The file in which the project in `folder` starts. Of several, one with a usual name is taken.
fn main_file<'a>(project: &'a Project, folder: &Path) -> Result<&'a SourceFile<'a>> {
    let mut starts: Vec<_> = project.starts().collect();
    for usual in ["__main__", "main", "Main"] {
        let is_usual = |file: &&SourceFile| file.path.file_stem() == Some(usual.as_ref());
        if starts.iter().any(is_usual) {
            starts.retain(is_usual);
        }
    }
    let shown = text::path(folder);
    if starts.len() > 1 {
        let names = text::some_of(starts.iter().map(|file| text::path(&file.path)));
        bail!("{shown} holds more than one program: {names}");
    }
    // With no start, the compiler is the one to say what is wrong.
    let main = starts.first().copied().or(project.files.first());
    main.with_context(|| format!("{shown} holds no source in a known language"))
}
