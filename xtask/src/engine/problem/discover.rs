//! Finds the problems and cases of a [`DataSource`], and tells the user about the files that did
//! not become cases. Nothing that looks like a case is passed over in silence.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{bail, ensure, Result};

use super::data::{Answer, Data, DataFault, STRESS, SUBMISSIONS};
use super::data_source::{format_of, is_manifest, is_package, DataSource, Purpose};
use super::filter::Filters;
use super::plain::Listing;
use super::{data_source, plain, problem_toml};
use crate::support::{files, text};

/// A file of this name says that its problem has no binary yet, and is not misspelt.
pub const UNSOLVED: &str = ".unsolved";

pub struct Discovery {
    pub data: Data,
    pub mismatches: Vec<Mismatch>,
}

/// A way in which the folders differ from what the user seems to expect. The advice for each names
/// a flag, which the engine does not know, so the caller puts it into words.
pub enum Mismatch {
    /// The source is one problem, and no binary solves it. Nothing was read.
    NoBinary { source: PathBuf },
    /// A folder among the problems has a name that no binary has. It was not read.
    UnknownName { folder: PathBuf, name: String },
    /// The source lies inside a package, whose limits and checker therefore do not count.
    PartOfPackage { source: PathBuf, package: PathBuf },
    /// A plain folder holds a package, whose cases would be judged without their checker. The
    /// folder was not read.
    HoldsPackage { package: PathBuf },
    /// Somewhere in a plain folder, `folder` holds several problems. Nothing of them was read.
    HoldsProblems { folder: PathBuf, problems: Vec<PathBuf> },
}

impl DataSource {
    /// Finds all that `filters` select, which may be nothing.
    pub fn discover(&self, filters: &[PathBuf]) -> Result<Discovery> {
        let prefix = Path::new(self.single_problem.as_deref().unwrap_or(""));
        let skip_extra = self.purpose == Purpose::Solution;
        let mut finder = CaseFinder {
            source: self,
            filters: Filters::new(filters, &self.folder, prefix, skip_extra),
            data: Data::default(),
            mismatches: Vec::new(),
        };
        finder.data.notes.extend(self.notes.iter().cloned());
        if let Some(name) = &self.single_problem {
            finder.add_single_problem(name)?;
        } else {
            let is_for_binaries = data_source::is_for_binaries(&self.folder, &self.surroundings);
            for path in files::children(&self.folder)? {
                finder.add_entry(&path, is_for_binaries)?;
            }
        }
        finder.filters.check_all_matched(&self.given)?;

        let CaseFinder { mut data, mismatches, .. } = finder;
        if self.is_archive() {
            // An answer would be written to the unpacked copy, and be lost.
            for case in &mut data.cases {
                if case.answer_place().is_some() && case.unanswered().is_some() {
                    case.answer = Answer::Withheld("the archive has none".into());
                }
            }
        }
        Ok(Discovery { data, mismatches })
    }
}

struct CaseFinder<'a> {
    source: &'a DataSource,
    filters: Filters,
    data: Data,
    mismatches: Vec<Mismatch>,
}

impl CaseFinder<'_> {
    fn add_single_problem(&mut self, name: &str) -> Result<()> {
        let DataSource { given, folder, purpose, surroundings, .. } = self.source;
        if *purpose == Purpose::Binaries && !surroundings.solves(name) {
            self.give_up(name, Mismatch::NoBinary { source: given.clone() });
            return Ok(());
        }
        let full = fs::canonicalize(folder).unwrap_or_default();
        if let Some(package) = full.ancestors().skip(1).find(|above| is_package(above)) {
            let (source, package) = (given.clone(), package.into());
            self.mismatches.push(Mismatch::PartOfPackage { source, package });
        }
        self.add_problem(name, folder)
    }

    /// Adds what lies at `path`, directly in a folder of problems.
    fn add_entry(&mut self, path: &Path, is_for_binaries: bool) -> Result<()> {
        let file_name = Path::new(path.file_name().unwrap_or_default());
        let (name, shown) = (file_name.to_string_lossy(), text::path(path));
        if !self.filters.may_select_in(file_name) {
            if name == problem_toml::FILE_NAME {
                self.data
                    .notes
                    .push(format!("{shown} is not read; it belongs in a problem's folder"));
            }
            return Ok(());
        }
        if path.is_file() {
            if name == problem_toml::FILE_NAME || plain::looks_like_a_case(file_name) {
                let message = format!("{shown}: belongs in a problem's folder");
                self.data.faults.push(DataFault::outside_problems(message));
            } else {
                self.data.others.push(path.into());
            }
            return Ok(());
        }

        // A folder that names no binary is most likely misspelt, unless it has one of these signs.
        let has = |part: &str| path.join(part).exists();
        let is_meant = is_package(path) || has(SUBMISSIONS) || has(STRESS) || has(UNSOLVED);
        let is_wanted = match self.source.purpose {
            Purpose::Binaries => false,
            Purpose::Solution => true,
            Purpose::Checking => is_meant || !is_for_binaries,
        };
        if is_wanted || self.source.surroundings.solves(&name) {
            self.add_problem(&name, path)?;
        } else if is_meant && self.filters.is_empty() {
            self.data.notes.push(format!("{shown} is passed over, as no binary solves it"));
        } else {
            self.give_up(
                &name,
                Mismatch::UnknownName { folder: path.into(), name: name.to_string() },
            );
        }
        Ok(())
    }

    fn add_problem(&mut self, name: &str, folder: &Path) -> Result<()> {
        let Some(format) = format_of(folder) else { return self.add_plain_folder(name, folder) };
        let Self { source, data, filters, .. } = self;
        (format.read)(data, name, folder, filters, &source.surroundings.cache)?;
        // No package format has a place for what `stress` finds, so that is read as a plain folder.
        if !folder.join(STRESS).is_dir() {
            return Ok(());
        }
        if let Some(problem) = data.problems.last() {
            let listing = Listing::of(folder, Path::new(STRESS), problem.settings.clone())?;
            plain::add_cases(data, name, &listing, filters);
        }
        Ok(())
    }

    fn add_plain_folder(&mut self, name: &str, folder: &Path) -> Result<()> {
        let own_data = self.source.surroundings.own_data.as_deref();
        let settings = problem_toml::inherited(name, folder, own_data)?;
        let listing = Listing::of(folder, Path::new(""), settings)?;
        // A binary's name settles that its folder is one problem, however that is divided.
        if !self.source.surroundings.solves(name) {
            for part in listing.folders_outside_groups() {
                let problems = data_source::plain_problems_in(&part);
                if problems.len() >= 2 {
                    self.give_up(name, Mismatch::HoldsProblems { folder: part, problems });
                    return Ok(());
                }
            }
        }
        for manifest in listing.files.iter().filter(|file| is_manifest(file)) {
            let manifest = folder.join(manifest);
            if let Some(package) = manifest.parent().filter(|around| is_package(around)) {
                self.give_up(name, Mismatch::HoldsPackage { package: package.into() });
                return Ok(());
            }
            let shown = text::path(&manifest);
            self.data.notes.push(format!("{shown} is not read, as its folder is no package"));
        }
        plain::read(&mut self.data, name, &listing, &mut self.filters);
        Ok(())
    }

    /// Records why `problem` is not read. A filter that names one of its cases counts as matched,
    /// so that the user is told this reason and not that the filter is wrong.
    fn give_up(&mut self, problem: &str, why: Mismatch) {
        self.filters.match_unread(Path::new(problem));
        self.mismatches.push(why);
    }
}

/// A longer list would bury the report.
const MOST_NAMED: usize = 100;

impl DataSource {
    /// Fails if `data` has no cases. Otherwise this adds a note about what did not pair.
    pub fn require_cases(&self, data: &mut Data, filters: &[PathBuf]) -> Result<()> {
        let given = text::path(&self.given);
        let others = text::some_of(data.others.iter().map(|path| text::path(self.inner(path))));
        let advice = format!("these names would pair:{}", plain::examples());
        if data.cases.is_empty() && data.faults.is_empty() {
            let notes: String = data.notes.iter().map(|note| format!("\n{note}")).collect();
            ensure!(!data.others.is_empty(), "there are no cases in {given}{notes}");
            bail!("there are no cases in {given}: nothing pairs among {others}\n{advice}{notes}");
        }

        let has_pairs = data.has_pairs || data.cases.iter().any(|case| case.unanswered().is_none());
        let has_unpaired = !data.others.is_empty() || !data.faults.is_empty();
        let has_plain_folder = data.problems.iter().any(|problem| problem.package.is_none());
        if !has_pairs && has_unpaired && has_plain_folder && filters.is_empty() {
            let also = if others.is_empty() { others } else { format!("; also found {others}") };
            data.notes.push(format!("nothing pairs in {given}{also}\n{advice}"));
        } else if self.purpose != Purpose::Checking {
            // A check of the cases names every such file itself.
            if let Some(note) = self.note_on_unpaired(data) {
                data.notes.insert(0, note);
            }
        }
        Ok(())
    }

    fn note_on_unpaired(&self, data: &Data) -> Option<String> {
        let mut names = Vec::new();
        for problem in &data.problems {
            let is_tool =
                |path: &Path| problem.settings.tools().any(|it| path.starts_with(&it.path));
            for path in &data.others {
                if path.strip_prefix(&problem.folder).is_ok_and(plain::may_be_a_case)
                    && !is_tool(path)
                {
                    names.push(text::path(self.inner(path)));
                }
            }
        }
        if names.is_empty() {
            return None;
        }
        if names.len() > MOST_NAMED {
            let more = names.split_off(MOST_NAMED).len();
            names.push(format!("and {more} more"));
        }
        let given = text::path(&self.given);
        Some(format!("not judged, as nothing in {given} pairs with them: {}", names.join(", ")))
    }

    /// `path` as the user would find it in the folder or the archive.
    fn inner<'a>(&self, path: &'a Path) -> &'a Path {
        path.strip_prefix(&self.folder).unwrap_or(path)
    }
}
