//! One program before it is built: its language, the file that it starts in, and its other files.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::java::Declarations;
use super::language::Language;
use super::languages::Languages;
use super::place::Place;
use super::terms::{self, Included};
use crate::support::text;

/// All paths in it are absolute.
#[derive(Clone)]
pub struct Source {
    pub place: Place,
    pub language: Language,
    /// The file that the program starts in, unless a `driver` takes its place.
    pub main: PathBuf,
    /// The files that are handed to the compiler.
    pub(super) units: BTreeSet<PathBuf>,
    /// The other files that the compiler can read, such as headers.
    pub(super) code: BTreeSet<PathBuf>,
    /// The units that are in another language, each with the object that it was compiled to.
    pub(super) objects: BTreeMap<PathBuf, PathBuf>,
    /// The files that only a run finds. The modules of an interpreted program are among them.
    pub data: BTreeSet<PathBuf>,
    /// The folder that the compiler runs in.
    pub(super) build_folder: PathBuf,
    /// The folder that a run starts in.
    pub working_folder: PathBuf,
    pub(super) included: Included,
    /// The one of the `included` files that the program starts in.
    pub(super) driver: Option<PathBuf>,
    /// Whether it uses the crate that its language offers, as `gridcore` is offered to Rust.
    pub(super) uses_library: bool,
    /// What may explain why a run does not find a file.
    pub caveat: Option<String>,
    /// Why the problem does not accept a program in this language.
    pub(super) refusal: Option<String>,
    /// Which interpreter runs it and why, where a package has a choice.
    pub interpreter: Option<String>,
}

impl Source {
    /// The file `main` on its own.
    pub(super) fn new(
        main: &Path,
        language: &Language,
        place: &Place,
        languages: &Languages,
    ) -> Result<Self> {
        let folder = main.parent().unwrap_or(main);
        let packages = language.starts_in_a_class().then(|| Declarations::in_file(main));
        let top_of_packages = packages.and_then(|declared| declared.top_of_packages(folder));
        let included = place.terms.included(language)?;
        let (mut chosen, interpreter) = place.terms.choose(language, languages);
        if !place.terms.is_a_tool {
            // A solution that cannot start gets its verdict from its runs.
            chosen.starts.clear();
        }
        Ok(Self {
            place: place.clone(),
            language: chosen,
            main: main.into(),
            units: BTreeSet::from([main.into()]),
            code: BTreeSet::new(),
            objects: BTreeMap::new(),
            data: BTreeSet::new(),
            build_folder: top_of_packages.filter(|top| place.reaches(top)).unwrap_or(folder).into(),
            // A package's included files lie at the top of a solution, and are to be found there.
            working_folder: if included.is_empty() { folder } else { place.folder() }.into(),
            driver: terms::driver(&included, language).cloned(),
            included,
            uses_library: false,
            caveat: None,
            refusal: place.terms.refusal(language, languages),
            interpreter,
        })
    }

    /// Itself, and the same with each script that a package includes as the driver. Some older
    /// packages have a `grader.py` that imports the solution, where the format asks for a `main.py`.
    pub(super) fn with_each_driver(self) -> Vec<Self> {
        let is_settled = self.driver.is_some() || self.place.terms.entrypoint.is_some();
        let may_drive = |name: &&PathBuf| {
            !is_settled && self.language.is_interpreted() && self.language.has_source(name)
        };
        let with_driver = |name: &PathBuf| Self { driver: Some(name.clone()), ..self.clone() };
        let mut sources: Vec<_> = self.included.keys().filter(may_drive).map(with_driver).collect();
        sources.insert(0, self);
        sources
    }

    /// Itself or, if its Java file has several classes with a `main`, the same starting in each.
    pub(super) fn with_each_class(self) -> Vec<Self> {
        let is_open = self.language.starts_in_a_class()
            && self.driver.is_none()
            && self.place.terms.entrypoint.is_none();
        let classes = if is_open { Declarations::in_file(&self.main).mains } else { Vec::new() };
        if classes.len() < 2 {
            return vec![self];
        }
        let starting_in = |class| {
            let mut source = self.clone();
            source.place.terms.entrypoint = Some(class);
            source
        };
        classes.into_iter().map(starting_in).collect()
    }

    /// Gives its runs all the files that they could use.
    pub(super) fn add_belongings(&mut self, languages: &Languages) {
        let belongings = self.place.belongings(&self.language, languages);
        self.data.extend(belongings.files);
        if belongings.is_partial {
            let name = text::path(self.place.path.file_name().unwrap_or_default().as_ref());
            self.caveat = Some(format!(
                "the folder of {name} is large, so it gets only the nearest files there"
            ));
        }
        if self.place.path.is_dir() {
            self.working_folder = self.place.path.clone();
        }
    }

    /// All the files of its author's that it is given.
    pub fn files(&self) -> impl Iterator<Item = &PathBuf> {
        self.units.iter().chain(self.objects.keys()).chain(&self.code).chain(&self.data)
    }

    /// The source files that are known to be parts of it.
    pub fn parts(&self) -> BTreeSet<&PathBuf> {
        let modules = self.data.iter().filter(|file| self.language.has_source(file));
        self.units.iter().chain(self.objects.keys()).chain(modules).collect()
    }

    /// What reports call one of its files.
    pub fn name_of(&self, file: &Path) -> PathBuf {
        file.strip_prefix(self.place.top()).unwrap_or(file).into()
    }

    /// The files that it lacks, going by the `message` of a build or a run that has failed.
    pub fn lacking(&self, message: &[u8]) -> BTreeSet<PathBuf> {
        // Many C projects keep their headers apart. The table tells the compiler of these folders.
        let for_headers = ["include", "../include"].map(|name| self.build_folder.join(name));
        let mut folders: BTreeSet<_> = self.files().filter_map(|file| file.parent()).collect();
        folders.insert(&self.build_folder);
        folders.extend(for_headers.iter().map(PathBuf::as_path).filter(|it| it.is_dir()));

        let mut lacking = self.place.named_in(message, &folders, &self.language);
        let has_it = |file: &PathBuf| {
            // Only an interpreter finds the files that are there for a run.
            let is_for_a_run = self.language.is_interpreted() && self.data.contains(file);
            self.units.contains(file) || self.code.contains(file) || is_for_a_run
        };
        lacking.retain(|file| !has_it(file));
        lacking
    }
}
