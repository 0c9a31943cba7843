//! Reads a problem that is a plain folder of cases, and not a package.
//!
//! [`listing`] lists the files and reads the settings. [`pairing`] sorts the files into cases, with
//! the table of names in [`layout`]. [`unpaired`] explains the files that are left over.

mod layout;
mod listing;
mod pairing;
mod unpaired;

use std::path::{Path, PathBuf};

use anyhow::{anyhow, bail, Result};

pub use self::layout::{examples, is_named_as_a_case, looks_like_a_case};
pub use self::listing::Listing;
use self::pairing::{pair, CaseFiles, Pairing};
pub use self::unpaired::may_be_a_case;
use super::case::{Answer, Case, STRESS};
use super::data::{Data, DataFault, Problem};
use super::expectation::Expectations;
use super::filter::Filters;
use super::scoring::{Group, Scoring};
use crate::support::files::{self, natural};
use crate::support::{shell, text};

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
            None => unpaired::missing_answer(files, self.pairing, &self.listing.folder),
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
