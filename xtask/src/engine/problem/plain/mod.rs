//! Reads a problem that is a plain folder of cases, and not a package.
//!
//! This file lists the files and reads the settings. [`pairing`] sorts the files into cases, with the
//! table of names in [`layout`], and explains those that are left over.

mod layout;
mod pairing;

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::{Path, PathBuf};

use anyhow::{anyhow, bail, Result};
use walkdir::DirEntry;

pub use self::layout::{examples, is_named_as_a_case, looks_like_a_case};
pub use self::pairing::may_be_a_case;
use self::pairing::{pair, CaseFiles, Pairing};
use crate::engine::problem::data::{Answer, Case, Data, DataFault, Problem, STRESS, SUBMISSIONS};
use crate::engine::problem::expectation::Expectations;
use crate::engine::problem::filter::Filters;
use crate::engine::problem::problem_toml;
use crate::engine::problem::scoring::{Group, Scoring};
use crate::engine::problem::settings::Settings;
use crate::support::files::natural;
use crate::support::{files, shell, text};

/// Adds the problem whose folder has this `listing`.
pub fn read(data: &mut Data, name: &str, listing: &Listing, filters: &mut Filters) {
    let first = data.cases.len();
    add_cases(data, name, listing, filters);
    // The problem's own settings are used for new cases, and `stress` saves those in its folder.
    let settings = listing.settings.get(Path::new(STRESS)).or(listing.settings.get(Path::new("")));
    data.problems.push(Problem {
        name: name.into(),
        folder: listing.folder.clone(),
        settings: settings.cloned().unwrap_or_default(),
        scoring: scoring(listing, &data.cases[first..]),
        expectations: Expectations::standard(),
        package: None,
    });
}

/// Each sub-folder that has points is a group.
fn scoring(listing: &Listing, cases: &[Case]) -> Scoring {
    let mut groups = Vec::new();
    for (part, &points) in &listing.points {
        let folder = listing.folder.join(part);
        let is_scored = |case: &&Case| case.input.starts_with(&folder) && !case.is_in(STRESS);
        let names: Vec<_> = cases.iter().filter(is_scored).map(|case| case.name.clone()).collect();
        if !names.is_empty() {
            groups.push(Group::all_or_nothing(part.clone(), points, names));
        }
    }
    if groups.is_empty() {
        return Scoring::Share;
    }
    groups.sort_by(|a, b| natural(&a.name, &b.name));
    Scoring::Groups(Group::sum_of(groups))
}

/// Adds the selected cases of `listing`, and what is wrong with the selected files.
pub fn add_cases(data: &mut Data, problem: &str, listing: &Listing, filters: &mut Filters) {
    let pairing = pair(&listing.files);
    data.has_pairs |= pairing.has_pairs;
    let reader = Reader { problem, listing, pairing: &pairing };

    for unreadable in &listing.unreadable {
        let id = reader.id(&unreadable.path);
        if filters.select(std::slice::from_ref(&id)) || filters.match_unread(&id) {
            data.faults.push(DataFault::in_problem(problem, unreadable.message.clone()));
        }
    }
    for files in &pairing.cases {
        let mut ids = vec![reader.id(&files.name)];
        ids.extend(files.all().map(|path| reader.id(path)));
        if filters.select(&ids) {
            reader.add_case(data, files);
        }
    }
    for path in &pairing.others {
        if filters.cover(&reader.id(path)) {
            data.others.push(listing.folder.join(path));
        }
    }
}

struct Reader<'a> {
    problem: &'a str,
    listing: &'a Listing,
    pairing: &'a Pairing,
}

impl Reader<'_> {
    /// Adds the case that `files` make, or what is wrong with them.
    fn add_case(&self, data: &mut Data, files: &CaseFiles) {
        if let Some(answer) = files.answers.first() {
            if let [a, b, ..] = self.pairing.inputs_claiming(answer) {
                let [shown, a, b] = [answer, a, b].map(|path| self.shown(path));
                let message = format!("{shown} pairs with both {a} and {b}; keep one");
                data.faults.push(DataFault::in_problem(self.problem, message));
                return;
            }
            if let Some(rival) = &files.rival {
                let [shown, rival] = [answer, rival].map(|path| self.shown(path));
                data.notes.push(format!("{shown} is the answer, and not {rival}"));
            }
        }
        match self.case(files) {
            Ok(case) => data.cases.push(case),
            Err(fault) => {
                data.faults.push(DataFault::in_problem(self.problem, format!("{fault:#}")))
            }
        }
    }

    fn case(&self, files: &CaseFiles) -> Result<Case> {
        let Some(input) = self.at_most_one(&files.inputs)? else {
            let strays: Vec<_> = files.all().map(|path| self.shown(path)).collect();
            bail!("{}: no input file goes with it", strays.join(", "));
        };
        let answer = match self.at_most_one(&files.answers)? {
            Some(path) => Answer::Stored(path),
            None => pairing::missing_answer(files, self.pairing, &self.listing.folder),
        };
        let settings = self.listing.settings_of(&files.inputs[0]);
        let mut case = Case::plain(self.problem, files.name.clone(), input, answer, settings);
        if let Some(path) = self.at_most_one(&files.errors)? {
            case.complaints = Some(files::read_text(&path)?);
        }
        if let Some(path) = self.at_most_one(&files.args)? {
            let args = shell::split_as_sh(&files::read_text(&path)?);
            case.args = args.map_err(|why| anyhow!("{}: {why}", text::path(&path)))?;
        }
        Ok(case)
    }

    /// The whole path of a case's file of one kind.
    fn at_most_one(&self, paths: &[PathBuf]) -> Result<Option<PathBuf>> {
        if let [a, b, ..] = paths {
            bail!("both {} and {} fit the same case; keep one", self.shown(a), self.shown(b));
        }
        Ok(paths.first().map(|path| self.listing.folder.join(path)))
    }

    /// The path by which a filter names this file.
    fn id(&self, path: &Path) -> PathBuf {
        Path::new(self.problem).join(path)
    }

    fn shown(&self, path: &Path) -> String {
        text::path(&self.listing.folder.join(path))
    }
}

/// What lies below a problem's folder.
#[derive(Default)]
pub struct Listing {
    /// The problem's folder. All other paths here are relative to it.
    pub folder: PathBuf,
    pub files: Vec<PathBuf>,
    /// The settings of each sub-folder.
    pub settings: HashMap<PathBuf, Settings>,
    /// The points of each sub-folder that is worth any.
    pub points: BTreeMap<PathBuf, f64>,
    pub unreadable: Vec<Unreadable>,
}

pub struct Unreadable {
    pub path: PathBuf,
    pub message: String,
}

impl Listing {
    /// Lists the sub-folder `part` of `folder`, which starts from `settings`.
    pub fn of(folder: &Path, part: &Path, settings: Settings) -> Result<Self> {
        let top = if part == Path::new("") { folder.into() } else { folder.join(part) };
        let mut listing = Self { folder: folder.into(), ..Self::default() };
        listing.add_folder(&top, settings)?;
        for entry in files::walk(&top) {
            match entry {
                Ok(entry) => listing.add_entry(&entry)?,
                // `stress` may be about to make the folder.
                Err(_) if !top.exists() => {}
                Err(error) => {
                    listing.add_unreadable(error.path().unwrap_or(&top), files::walk_fault(&error));
                }
            }
        }
        listing.files.sort();
        // Test files that lie among solutions belong to their authors, and are not cases. But if
        // `submissions/` holds only test files, it is a folder of cases like any other.
        let mut submitted = listing.files.iter().filter(|file| file.starts_with(SUBMISSIONS));
        if !submitted.all(|file| looks_like_a_case(file)) {
            listing.leave_out(Path::new(SUBMISSIONS));
        }
        Ok(listing)
    }

    fn leave_out(&mut self, part: &Path) {
        self.files.retain(|file| !file.starts_with(part));
        self.unreadable.retain(|unreadable| !unreadable.path.starts_with(part));
    }

    /// The whole path of each folder that has files below it, and is not in a group with points.
    pub fn folders_outside_groups(&self) -> Vec<PathBuf> {
        let mut parts: BTreeSet<_> =
            self.files.iter().flat_map(|it| it.ancestors().skip(1)).collect();
        parts.retain(|part| !self.points.keys().any(|group| part.starts_with(group)));
        parts.into_iter().map(|part| self.folder.join(part).components().collect()).collect()
    }

    /// The settings of the folder that `path` lies in.
    pub fn settings_of(&self, path: &Path) -> Settings {
        path.parent().and_then(|folder| self.settings.get(folder)).cloned().unwrap_or_default()
    }

    fn add_entry(&mut self, entry: &DirEntry) -> Result<()> {
        let path = entry.path();
        if entry.file_type().is_dir() {
            self.add_folder(path, self.settings_of(&self.relative(path)))?;
        } else if entry.file_type().is_file() {
            if !is_compilers_output(path) && !path.ends_with(problem_toml::FILE_NAME) {
                self.files.push(self.relative(path));
            }
        } else if looks_like_a_case(path) {
            self.add_unreadable(path, format!("{}: expected a plain file", text::path(path)));
        }
        Ok(())
    }

    /// Reads the settings of the folder at `path`, which inherits `settings`.
    fn add_folder(&mut self, path: &Path, mut settings: Settings) -> Result<()> {
        if let Some(points) = problem_toml::apply(&mut settings, path)? {
            self.points.insert(self.relative(path), points);
        }
        self.settings.insert(self.relative(path), settings);
        Ok(())
    }

    fn add_unreadable(&mut self, path: &Path, message: String) {
        self.unreadable.push(Unreadable { path: self.relative(path), message });
    }

    fn relative(&self, path: &Path) -> PathBuf {
        path.strip_prefix(&self.folder).unwrap_or(path).to_owned()
    }
}

/// A compiler's `a.out` is no answer file.
fn is_compilers_output(path: &Path) -> bool {
    path.ends_with("a.out") && files::is_compiled(path)
}
