//! Reads a problem that is a plain folder of cases.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{anyhow, bail, Result};

use super::case::{Answer, Case, STRESS, SUBMISSIONS};
use super::data::{Data, Problem};
use super::expectation::Expectations;
use super::filter::Filters;
use super::layout::looks_like_a_case;
use super::pairing::{pair, CaseFiles, Pairing};
use super::problem_toml;
use super::scoring::{Group, Scoring};
use super::settings::Settings;
use crate::files::{self, natural};
use crate::{shell, text};

/// The files below a folder, and the settings of each folder there. Paths count from it.
pub struct Listing {
    pub files: Vec<PathBuf>,
    settings: BTreeMap<PathBuf, Settings>,
    points: Vec<(PathBuf, f64)>,
    /// What could not be read, and why.
    faults: Vec<(PathBuf, String)>,
}

impl Listing {
    /// Lists the sub-folder `part` of `folder`, which starts from `settings`.
    pub fn of(folder: &Path, part: &Path, mut settings: Settings) -> Result<Self> {
        let below = |path: &Path| path.strip_prefix(folder).unwrap_or(path).to_owned();
        let top = &if part == Path::new("") { folder.into() } else { folder.join(part) };
        let points = problem_toml::apply(&mut settings, top)?.map(|points| (part.into(), points));
        let mut listing = Self {
            files: Vec::new(),
            settings: [(part.into(), settings)].into(),
            points: points.into_iter().collect(),
            faults: Vec::new(),
        };
        // `stress` may be about to make the folder.
        for entry in files::walk(top).filter(|entry| entry.is_ok() || top.exists()) {
            let (kind, path) = match entry {
                Ok(entry) => (entry.file_type(), entry.into_path()),
                Err(error) => {
                    listing
                        .faults
                        .push((below(error.path().unwrap_or(top)), files::walk_fault(&error)));
                    continue;
                }
            };
            if kind.is_dir() {
                let mut own = listing.settings_of(&below(&path));
                listing
                    .points
                    .extend(problem_toml::apply(&mut own, &path)?.map(|it| (below(&path), it)));
                listing.settings.insert(below(&path), own);
            } else if !kind.is_file() && looks_like_a_case(&path) {
                listing
                    .faults
                    .push((below(&path), format!("{}: expected a plain file", text::path(&path))));
            } else if kind.is_file()
                && !is_compiled(&path)
                && !path.ends_with(problem_toml::FILE_NAME)
            {
                listing.files.push(below(&path));
            }
        }
        listing.files.sort();
        // Test files among solutions are their authors' own. But a folder of nothing else has
        // always been one of cases, whatever its name.
        let mut inside = listing.files.iter().filter(|file| file.starts_with(SUBMISSIONS));
        if !inside.all(|file| looks_like_a_case(file)) {
            listing.leave_out(Path::new(SUBMISSIONS));
        }
        Ok(listing)
    }

    pub fn leave_out(&mut self, part: &Path) {
        self.files.retain(|file| !file.starts_with(part));
        self.faults.retain(|(path, _)| !path.starts_with(part));
    }

    /// The settings of the folder that `path` lies in.
    fn settings_of(&self, path: &Path) -> Settings {
        path.parent().and_then(|folder| self.settings.get(folder)).cloned().unwrap_or_default()
    }

    /// Adds the selected cases, and what is wrong with the selected files.
    pub fn add_to(&self, data: &mut Data, problem: &str, folder: &Path, filters: &mut Filters) {
        let id = |path: &Path| Path::new(problem).join(path);
        for (path, fault) in &self.faults {
            if filters.select(&[id(path)]) || filters.reach_below(&id(path)) {
                data.faults.push(fault.clone());
            }
        }
        let mut pairing = pair(&self.files);
        pairing.cases.sort_by(|a, b| natural(&a.name, &b.name));
        data.has_pairs |= pairing.has_pairs;
        let mut claims = BTreeMap::<&Path, Vec<&PathBuf>>::new();
        for case in pairing.cases.iter().filter(|case| case.answer_place.is_some()) {
            case.answers
                .iter()
                .for_each(|answer| claims.entry(answer).or_default().extend(&case.inputs));
        }
        for files in &pairing.cases {
            let ids: Vec<_> =
                [&files.name].into_iter().chain(files.all()).map(|path| id(path)).collect();
            if !filters.select(&ids) {
                continue;
            }
            let shown = |path: &Path| text::path(&folder.join(path));
            if let Some((answer, [a, b, ..])) =
                files.answers.first().and_then(|it| Some((it, &claims.get(&**it)?[..])))
            {
                let (answer, a, b) = (shown(answer), shown(a), shown(b));
                data.faults.push(format!("{answer} pairs with both {a} and {b}; keep one"));
                continue;
            }
            if let Some((rival, answer)) = files.rival.as_ref().zip(files.answers.first()) {
                data.notes.push(format!(
                    "{} is the answer, and not {}",
                    shown(answer),
                    shown(rival)
                ));
            }
            match self.case(problem, folder, files, &pairing) {
                Ok(case) => data.cases.push(case),
                Err(fault) => data.faults.push(format!("{fault:#}")),
            }
        }
        let others = pairing.others.iter();
        data.others
            .extend(others.filter(|path| filters.cover(&id(path))).map(|path| folder.join(path)));
    }

    /// Makes a case of `files`, or says what is wrong with them.
    fn case(
        &self,
        problem: &str,
        folder: &Path,
        files: &CaseFiles,
        pairing: &Pairing,
    ) -> Result<Case> {
        let shown = |path: &PathBuf| text::path(&folder.join(path));
        let one = |paths: &[PathBuf]| match paths {
            [a, b, ..] => bail!("both {} and {} fit the same case; keep one", shown(a), shown(b)),
            _ => Ok(paths.first().map(|path| folder.join(path))),
        };
        let Some(input) = one(&files.inputs)? else {
            bail!(
                "{}: no input file goes with it",
                Vec::from_iter(files.all().map(shown)).join(", ")
            );
        };
        let answer = match one(&files.answers)? {
            Some(path) => Answer::Stored(path),
            None => pairing.lacking_answer(files, folder),
        };
        let mut case = Case::plain(
            problem,
            files.name.clone(),
            input,
            answer,
            self.settings_of(&files.inputs[0]),
        );
        case.complaints = one(&files.errors)?.map(|path| files::read_text(&path)).transpose()?;
        if let Some(path) = one(&files.args)? {
            case.args = shell::split(&files::read_text(&path)?)
                .map_err(|why| anyhow!("{}: {why}", text::path(&path)))?;
        }
        Ok(case)
    }
}

/// Adds the problem whose folder has this `listing`.
pub fn read(data: &mut Data, name: &str, folder: &Path, listing: &Listing, filters: &mut Filters) {
    let first = data.cases.len();
    listing.add_to(data, name, folder, filters);
    let scored = || data.cases[first..].iter().filter(|case| !case.is_in(STRESS));
    let group = |(part, points): &(PathBuf, f64)| {
        let cases = scored().filter(|case| case.input.starts_with(folder.join(part)));
        let group =
            Group::all_or_nothing(part.clone(), *points, cases.map(|case| case.name.clone()));
        Some(group).filter(|group| !group.cases.is_empty())
    };
    let mut groups: Vec<_> = listing.points.iter().filter_map(group).collect();
    groups.sort_by(|a, b| natural(&a.name, &b.name));
    let scoring =
        if groups.is_empty() { Scoring::Share } else { Scoring::Groups(Group::sum_of(groups)) };
    let top = |part: &str| listing.settings.get(Path::new(part)).cloned();
    data.problems.push(Problem {
        name: name.into(),
        folder: folder.into(),
        settings: top(STRESS).or(top("")).unwrap_or_default(),
        scoring,
        expectations: Expectations::standard(),
        package: None,
    });
}

/// A compiler's `a.out` is no answer file.
fn is_compiled(path: &Path) -> bool {
    let magic: [&[u8]; 2] = [b"\x7FELF", b"\xCF\xFA\xED\xFE"];
    path.ends_with("a.out")
        && fs::read(path).is_ok_and(|bytes| magic.iter().any(|it| bytes.starts_with(it)))
}
