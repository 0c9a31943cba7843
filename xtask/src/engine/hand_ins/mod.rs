//! Finds the hand-ins at some paths, from names alone. It builds nothing, and reads no source.
//!
//! Each entry in a folder that is named is one hand-in. An entry is a source file, a folder or a
//! zip. Hand-ins never share files.

mod contest;
mod kinds;
mod places;

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{ensure, Context, Result};

pub use self::contest::{bare_name, is_same_name, Author, Class};
use self::kinds::Kind;
pub use self::places::{place_of_solution, place_of_tool};
use crate::engine::doubt::Doubt;
use crate::engine::problem::archive::{is_archive, unpack, Budget};
use crate::engine::problem::{Problem, Rule, SUBMISSIONS};
use crate::engine::program::{is_made_by_a_tool, Languages, Listing, Reach};
use crate::support::{files, text};

/// A zip can be made to hold itself, so the depth needs a limit.
const DEEPEST_ZIP: usize = 4;

#[derive(Clone, Default)]
pub struct HandIn {
    /// What reports call it, such as `ada.zip`.
    pub name: PathBuf,
    /// Where the user keeps it. This tells it from another hand-in of the same name.
    pub origin: PathBuf,
    /// Where its programs are looked for. A zip within a folder is a part of its own.
    pub parts: Vec<Part>,
    /// What it holds that could be the solution, but cannot be tried.
    pub untried: Vec<Doubt>,
    /// The files in it that are no code, or that are hidden.
    pub others: Vec<PassedOver>,
    /// Whether it is one of the problem's own solutions, which follow the rules of its format.
    pub is_own: bool,
    /// What one of those is expected to get.
    pub rules: Vec<Rule>,
}

/// A file or a folder of a hand-in.
#[derive(Clone)]
pub struct Part {
    pub name: PathBuf,
    /// For a zip, this is its unpacked copy.
    pub path: PathBuf,
    pub reach: Reach,
}

/// A file that was not marked.
#[derive(Clone)]
pub struct PassedOver {
    pub name: PathBuf,
    pub path: PathBuf,
    pub why: Why,
}

#[derive(Clone)]
pub enum Why {
    NoSource,
    Hidden,
    MadeByATool,
    HoldsTheCases,
    /// It is a program in a hand-in, but not the solution.
    PassesNoCase,
    DoesNotCompile,
    NamedAfterNoProblem,
    InNoAuthorsFolder,
    /// It is one of a problem's own solutions, for a machine that has other languages than this.
    Foreign(Doubt),
}

impl PassedOver {
    pub fn new(name: &Path, path: &Path, why: Why) -> Self {
        Self { name: name.into(), path: files::located(path).unwrap_or(path.into()), why }
    }
}

#[derive(Default)]
pub struct Found {
    pub hand_ins: Vec<HandIn>,
    pub passed_over: Vec<PassedOver>,
}

pub struct Finder<'a> {
    languages: &'a Languages,
    cache: &'a Path,
    /// The limits on unpacking count over all zips together.
    budget: Budget,
    /// What the user should know about the unpacking.
    pub notes: Vec<String>,
}

impl<'a> Finder<'a> {
    pub fn new(languages: &'a Languages, cache: &'a Path) -> Self {
        Self { languages, cache, budget: Budget::default(), notes: Vec::new() }
    }

    /// The hand-ins at `paths`. A file is one, and a folder or a zip holds one for each entry.
    pub fn at(&mut self, paths: &[PathBuf], problem: &Problem) -> Result<Found> {
        let mut found = Found::default();
        for path in paths {
            fs::metadata(path).with_context(|| format!("cannot read {}", text::path(path)))?;
            let origin = files::located(path).unwrap_or_else(|| files::resolved(path));
            let is_one_of_its_own = own_name(path, problem).is_some_and(|it| it.iter().count() > 1);
            if is_one_of_its_own || !(path.is_dir() || is_archive(path)) {
                self.add_entry(path, path, origin, problem, &mut found);
                continue;
            }
            // With several paths, an entry's own name would not tell where it lies.
            let name = if paths.len() == 1 { Path::new("") } else { path };
            for entry in self.entries(path, name, &mut found.passed_over)? {
                let own_name = entry.file_name().unwrap_or_default();
                self.add_entry(
                    &entry,
                    &name.join(own_name),
                    origin.join(own_name),
                    problem,
                    &mut found,
                );
            }
        }
        Ok(found)
    }

    /// The solutions that come with `problem`.
    pub fn of_problem(&mut self, problem: &Problem) -> Result<Found> {
        let folder = own_folder(problem);
        let mut found = Found::default();
        match problem.package.as_ref().and_then(|package| package.solutions.as_ref()) {
            Some(listed) => {
                for path in listed {
                    let name = path.strip_prefix(&folder).unwrap_or(path);
                    self.add_entry(path, name, files::resolved(path), problem, &mut found);
                }
            }
            None if folder.is_dir() => found = self.at(&[folder], problem)?,
            None => {}
        }
        Ok(found)
    }

    /// The file or the folder that the user names as the one solution.
    pub fn named(&mut self, path: &Path, is_alone: bool, problem: &Problem) -> Result<HandIn> {
        fs::metadata(path).with_context(|| format!("cannot read {}", text::path(path)))?;
        let reach = if is_alone { Reach::Alone } else { Reach::Beside };
        let mut hand_in = HandIn { name: path.into(), ..HandIn::default() };
        // What is expected of it is no concern of a report that shows every case.
        hand_in.is_own = own_name(path, problem).is_some() && problem.package.is_some();
        self.add_part(&mut hand_in, path, path, reach, 0);
        Ok(hand_in)
    }

    /// The entries of a folder or a zip that holds hand-ins, apart from those that are hidden.
    ///
    /// Zipping a folder puts that folder into the zip. So a zip that holds one folder, and no source
    /// or zip beside it, counts as that folder.
    fn entries(
        &mut self,
        path: &Path,
        name: &Path,
        passed: &mut Vec<PassedOver>,
    ) -> Result<Vec<PathBuf>> {
        let name_of = |file: &Path| name.join(file.file_name().unwrap_or_default());
        let mut folder = path.to_owned();
        if is_archive(path) {
            folder = self.unpack(path, 0)?;
            let (holders, rest): (Vec<_>, Vec<_>) =
                files::children(&folder)?.into_iter().partition(|it| self.may_hold_a_solution(it));
            if holders.len() == 1 && holders[0].is_dir() {
                folder = holders[0].clone();
                passed
                    .extend(rest.iter().map(|it| PassedOver::new(&name_of(it), it, Why::NoSource)));
            }
        }
        let listing =
            Listing::entering(&folder, |inner| !is_made_by_a_tool(inner) && is_hidden(inner));
        for hidden in listing.hidden.iter().filter(|it| self.hides_a_solution(it)) {
            passed.push(PassedOver::new(&name_of(hidden), hidden, Why::Hidden));
        }
        files::children(&folder)
    }

    /// Opens a zip that holds several problems, and gives the entries for those.
    pub fn entries_of_contest(&mut self, path: &Path) -> Result<Vec<PathBuf>> {
        self.entries(path, Path::new(""), &mut Vec::new())
    }

    fn add_entry(
        &mut self,
        path: &Path,
        name: &Path,
        origin: PathBuf,
        problem: &Problem,
        found: &mut Found,
    ) {
        let own_name = own_name(path, problem);
        let rules = own_name.as_ref().map(|it| problem.expectations.of(it)).unwrap_or_default();
        let is_own = own_name.is_some() && (problem.package.is_some() || !rules.is_empty());
        let is_a_category =
            is_own && path.is_dir() && own_name.is_some_and(|it| it.iter().count() == 1);
        // By Kattis's rule, whatever lies directly in `accepted/` and its like is one solution.
        if let Some(Ok(entries)) = is_a_category.then(|| files::children(path)) {
            for entry in entries {
                let own = entry.file_name().unwrap_or_default();
                self.add_entry(&entry, &name.join(own), origin.join(own), problem, found);
            }
            return;
        }

        let why = if path.is_dir() && !is_own && is_made_by_a_tool(path) {
            Some(Why::MadeByATool)
        } else if !is_own && self.holds_the_cases(path, problem) {
            Some(Why::HoldsTheCases)
        } else {
            (!self.may_hold_a_solution(path)).then_some(Why::NoSource)
        };
        if let Some(why) = why {
            let is_of_the_format = is_own && path.ends_with("submissions.yaml");
            if !is_of_the_format && Kind::of(path, self.languages) != Kind::Clutter {
                found.passed_over.push(PassedOver::new(name, path, why));
            }
            return;
        }
        let rules = rules.into_iter().cloned().collect();
        let mut hand_in = HandIn { name: name.into(), origin, is_own, rules, ..HandIn::default() };
        self.add_part(
            &mut hand_in,
            path,
            name,
            if is_own { Reach::Beside } else { Reach::Alone },
            0,
        );
        found.hand_ins.push(hand_in);
    }

    fn holds_the_cases(&mut self, path: &Path, problem: &Problem) -> bool {
        // The zip that the cases come from is unpacked already, so this look is not charged for.
        let folder = match is_archive(path) && problem.folder.starts_with(self.cache) {
            true => unpack(path, self.cache, &mut Budget::default()).map(|it| it.folder).ok(),
            false => path.is_dir().then(|| path.to_owned()),
        };
        folder.is_some_and(|it| files::resolved(&problem.folder).starts_with(files::resolved(&it)))
    }

    /// Adds the file, folder or zip at `path` to a hand-in. It lies within `depth` zips. A file gets
    /// the `reach`, and so does a folder if that is the reach of a folder above it.
    fn add_part(
        &mut self,
        hand_in: &mut HandIn,
        path: &Path,
        name: &Path,
        reach: Reach,
        depth: usize,
    ) {
        if matches!(Kind::of(path, self.languages), Kind::Archive) {
            return match self.unpack(path, depth) {
                Ok(folder) => self.add_part(hand_in, &folder, name, Reach::Alone, depth + 1),
                Err(error) => hand_in.untried.push(unopened(name, &error)),
            };
        }
        if !path.is_dir() {
            return hand_in.parts.push(Part { name: name.into(), path: path.into(), reach });
        }

        let folder = files::resolved(path);
        let top = if let Reach::Folder(top) = reach { top } else { folder.clone() };
        let reach = Reach::Folder(top.clone());
        hand_in.parts.push(Part { name: name.into(), path: path.into(), reach: reach.clone() });
        let name_of = |file: &Path| name.join(file.strip_prefix(&folder).unwrap_or(file));
        let listing = self.list(&folder, name, &mut hand_in.untried, &mut hand_in.others);
        for file in listing {
            let kind = Kind::of(&file, self.languages);
            // A hand-in must not bring in an answer or a classmate's work by a link to it.
            if kind != Kind::Clutter && !hand_in.is_own && !files::resolved(&file).starts_with(&top)
            {
                hand_in.untried.push(Doubt::LeadsOutside(name_of(&file)));
                continue;
            }
            match kind {
                Kind::Archive => {
                    self.add_part(hand_in, &file, &name_of(&file), reach.clone(), depth)
                }
                Kind::UnknownSource => hand_in.untried.push(Doubt::UnknownLanguage(name_of(&file))),
                Kind::Data | Kind::Document => {
                    hand_in.others.push(PassedOver::new(&name_of(&file), &file, Why::NoSource));
                }
                Kind::Source | Kind::Header | Kind::Clutter => {}
            }
        }
    }

    /// The files in one person's `folder`, which reports call `name`. Notes what could not be listed.
    fn list(
        &self,
        folder: &Path,
        name: &Path,
        untried: &mut Vec<Doubt>,
        others: &mut Vec<PassedOver>,
    ) -> Vec<PathBuf> {
        let name_of = |file: &Path| name.join(file.strip_prefix(folder).unwrap_or(file));
        let listing = Listing::of(folder);
        untried.extend(listing.is_partial.then_some(Doubt::TooLarge));
        untried.extend(
            listing.unreadable.into_iter().map(|(it, why)| Doubt::Unopened(name_of(&it), why)),
        );
        for hidden in listing.hidden.iter().filter(|it| self.hides_a_solution(it)) {
            untried.push(Doubt::Hidden(name_of(hidden)));
            others.push(PassedOver::new(&name_of(hidden), hidden, Why::Hidden));
        }
        listing.files
    }

    fn may_hold_a_solution(&self, path: &Path) -> bool {
        // A link that leads nowhere may have led to anything.
        path.is_dir() || !path.exists() || Kind::of(path, self.languages).may_be_a_solution()
    }

    fn hides_a_solution(&self, hidden: &Path) -> bool {
        let inner = if hidden.is_dir() { Listing::of(hidden).files } else { vec![hidden.into()] };
        inner.iter().any(|file| Kind::of(file, self.languages).may_be_a_solution())
    }

    /// Returns the folder with the contents of `zip`, which lies within `depth` other zips.
    fn unpack(&mut self, zip: &Path, depth: usize) -> Result<PathBuf> {
        ensure!(is_archive(zip), "only zips are opened; unpack it");
        ensure!(depth < DEEPEST_ZIP, "it lies within {DEEPEST_ZIP} other zips");
        let unpacked = unpack(zip, self.cache, &mut self.budget)?;
        self.notes.extend(unpacked.notes);
        Ok(unpacked.folder)
    }
}

fn is_hidden(path: &Path) -> bool {
    files::is_hidden(path.file_name().unwrap_or_default())
}

fn unopened(name: &Path, error: &anyhow::Error) -> Doubt {
    // The outermost message names the zip by its path, which may be one in the cache.
    let causes: Vec<_> = error.chain().map(ToString::to_string).collect();
    Doubt::Unopened(name.into(), causes.get(1).unwrap_or(&causes[0]).clone())
}

/// The folder from which the rules of `problem` name its solutions.
pub fn own_folder(problem: &Problem) -> PathBuf {
    let lists_its_own = problem.package.as_ref().is_some_and(|it| it.solutions.is_some());
    if lists_its_own {
        problem.folder.clone()
    } else {
        problem.folder.join(SUBMISSIONS)
    }
}

/// The name by which the rules of `problem` know `path`, if that lies among its own solutions.
fn own_name(path: &Path, problem: &Problem) -> Option<PathBuf> {
    files::path_below(path, &own_folder(problem))
}
