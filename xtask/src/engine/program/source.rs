//! A program before it is built: its language, the file that it starts in, and its other files.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{bail, ensure, Context, Result};

use super::imports::{imported, imports_module, named_above, read};
use super::installed::provides;
use super::language::Language;
use super::languages::{self, Languages};
use super::project::Project;
use super::script;
use super::terms::{self, Included, Terms};
use super::words::defines;
use crate::support::{files, text};

/// Which files a program gets, beyond its own source files.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Reach {
    /// It is a folder, and gets all that is in it.
    Folder,
    /// It is a file, and gets the files beside it.
    Beside,
    /// It is a file among other people's, and gets only the source files that it cannot do without.
    Alone,
}

#[derive(Clone)]
pub struct Source {
    /// The file or folder, as the user knows it.
    pub path: PathBuf,
    pub reach: Reach,
    pub language: Language,
    /// The folder itself, or the one that the file lies in. This and the paths below are absolute.
    pub(super) top: PathBuf,
    /// The file that the program starts in, unless a package's driver takes its place.
    pub main: PathBuf,
    /// The files that are handed to the compiler.
    pub(super) units: BTreeSet<PathBuf>,
    /// The units, and all that they are seen to include or import.
    pub files: BTreeSet<PathBuf>,
    pub(super) terms: Terms,
    pub(super) included: Included,
    /// Why the problem does not accept a program in this language.
    pub(super) refusal: Option<String>,
    /// Which interpreter runs it and why, where a package has a choice.
    pub interpreter: Option<String>,
}

impl Source {
    /// A folder that holds one program, or a source file with the files beside it.
    pub fn at(path: &Path, languages: &Languages, terms: Terms) -> Result<Self> {
        if path.is_dir() {
            return Self::of_folder(path, languages, terms);
        }
        Self::of_file(path, Reach::Beside, languages, terms)
    }

    /// As [`Source::at`], but a file stands alone.
    pub fn alone(path: &Path, languages: &Languages, terms: Terms) -> Result<Self> {
        if path.is_dir() {
            return Self::of_folder(path, languages, terms);
        }
        Self::of_file(path, Reach::Alone, languages, terms)
    }

    /// As [`Source::at`], but a folder may also have scripts to `build` and `run` it.
    pub fn of_tool(path: &Path, languages: &Languages, terms: Terms) -> Result<Self> {
        let Some(language) = script::language_of_folder(path) else {
            return Self::at(path, languages, terms);
        };
        let top = fs::canonicalize(path)?;
        Ok(Self::new(path, Reach::Folder, language, top.join("run"), top, terms))
    }

    /// A binary or a script, which needs no compiler.
    pub(super) fn ready_made(path: &Path, terms: Terms) -> Result<Self> {
        let (main, top) = locate(path)?;
        ensure!(
            script::can_be_run(&main),
            "it does not start: it is in no known language, has no #! line, and is not executable"
        );
        let language = script::language_of(&main);
        let source = Self::new(path, Reach::Beside, language, main.clone(), top, terms);
        Ok(source.with_units([main]))
    }

    fn of_file(path: &Path, reach: Reach, languages: &Languages, terms: Terms) -> Result<Self> {
        let (main, top) = locate(path)?;
        let Some(language) = terms.stated(languages)?.or(languages.of(path)) else {
            bail!(
                "{} is in no known language; the extensions are {}, and {} can add more",
                text::path(path),
                languages.extensions(),
                languages::FILE_NAME
            );
        };
        let source = Self::new(path, reach, language.clone(), main.clone(), top, terms);
        Ok(source.follow_terms(languages)?.with_units([main]))
    }

    fn of_folder(path: &Path, languages: &Languages, terms: Terms) -> Result<Self> {
        let top = fs::canonicalize(path)?;
        let project = Project::read(path, languages, terms.stated(languages)?)?;
        let shown = text::path(path);
        let starts = project.likeliest_starts();
        // With no start, the compiler is the one to say what is wrong.
        let Some(first) = starts.first().copied().or(project.files.first()) else {
            bail!("{shown} holds no source in a known language");
        };
        let paths: Vec<_> = project.files.iter().map(|file| file.path.clone()).collect();
        let stated = terms.entry_file(&top, &paths, first.language).context(shown.clone())?;
        let main = project.files.iter().find(|it| Some(&it.path) == stated.as_ref());
        let main = main.unwrap_or(first);

        let language = main.language.clone();
        let source = Self::new(path, Reach::Folder, language, main.path.clone(), top, terms);
        let source = source.follow_terms(languages)?;
        if starts.len() > 1 && source.terms.entrypoint.is_none() && source.driver().is_none() {
            let names = text::some_of(starts.iter().map(|file| text::path(&file.path)));
            bail!("{shown} holds more than one program: {names}");
        }
        Ok(source.with_units(project.units(main)))
    }

    fn new(
        path: &Path,
        reach: Reach,
        language: Language,
        main: PathBuf,
        top: PathBuf,
        terms: Terms,
    ) -> Self {
        Self {
            path: path.into(),
            reach,
            language,
            top,
            main,
            units: BTreeSet::new(),
            files: BTreeSet::new(),
            terms,
            included: Included::new(),
            refusal: None,
            interpreter: None,
        }
    }

    fn follow_terms(mut self, languages: &Languages) -> Result<Self> {
        self.included = self.terms.included(&self.language)?;
        self.refusal = self.terms.refusal(&self.language, languages);
        (self.language, self.interpreter) = self.terms.choose(&self.language, languages);
        Ok(self)
    }

    /// Adds files for the compiler, and all that they include or import, however indirectly.
    pub fn with_units(mut self, units: impl IntoIterator<Item = PathBuf>) -> Self {
        self.units.extend(units);
        let mut waiting = Vec::from_iter(self.units.iter().cloned());
        while let Some(file) = waiting.pop() {
            if !self.files.insert(file.clone()) {
                continue;
            }
            let text = read(&file);
            for import in imported(&file, &text, &self.top) {
                // A classmate's `statistics.py` is not what `import statistics` means.
                if self.reach != Reach::Alone || !provides(&self.language, &import.name) {
                    waiting.push(import.file);
                }
            }
            if self.reach == Reach::Beside {
                waiting.extend(named_above(&file, &text));
            }
        }
        self
    }

    /// The name of the package's file in which the program starts, if there is one. Some older
    /// packages do not name it as the format says, but have a `grader.py` that imports the solution.
    pub(super) fn driver(&self) -> Option<&PathBuf> {
        let named = terms::driver(&self.included, &self.language);
        if named.is_some() || self.terms.entrypoint.is_some() {
            return named;
        }
        let mut sources = self.included.iter().filter(|(name, _)| self.language.has_source(name));
        let (name, _) = sources.find(|(_, file)| imports_module(file, &self.main))?;
        Some(name)
    }

    /// Whether it can start a program, as far as its text tells.
    pub fn has_entry(&self) -> bool {
        self.language.entry.as_ref().is_none_or(|entry| defines(&read(&self.main), entry))
    }
}

/// The absolute path of a file, and that of its folder. A link counts as being where it lies.
fn locate(path: &Path) -> Result<(PathBuf, PathBuf)> {
    let full =
        fs::canonicalize(path).with_context(|| format!("cannot read {}", text::path(path)))?;
    let file = files::located(path).unwrap_or(full);
    let folder = file.parent().unwrap_or(&file).to_owned();
    Ok((file, folder))
}
