//! Finds the problems and cases in a place. Nothing that looks like a case is passed over silently.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{bail, ensure, Result};

use super::case::{Answer, STRESS, SUBMISSIONS};
use super::data::Data;
use super::filter::Filters;
use super::listing::Listing;
use super::place::{is_package, Place, Purpose};
use super::{folder, kattis, layout, polygon, problem_toml};
use crate::commands::home::Home;
use crate::support::{files, text};

const NAME_A_SOLUTION: &str = "name a solution with --source or --cmd";

impl Place {
    /// The cases that `filters` select. It is an error if there are none.
    pub fn discover(&self, filters: &[PathBuf], purpose: Purpose, home: &Home) -> Result<Data> {
        let mut data = self.survey(filters, purpose, home)?;
        let given = text::path(&self.given);
        let below = |path: &PathBuf| text::path(path.strip_prefix(&self.folder).unwrap_or(path));
        let others = text::some_of(data.others.iter().map(below));
        let advice = format!("these names would pair:{}", layout::examples());
        if data.cases.is_empty() && data.faults.is_empty() {
            ensure!(!data.others.is_empty(), "there are no cases in {given}");
            bail!("there are no cases in {given}: nothing pairs among {others}\n{advice}");
        }

        let has_pairs = data.has_pairs || data.cases.iter().any(|case| case.unanswered().is_none());
        let has_strays = !data.others.is_empty() || !data.faults.is_empty();
        let has_layouts = data.problems.iter().any(|problem| problem.package.is_none());
        if !has_pairs && has_strays && has_layouts && filters.is_empty() {
            let also = if others.is_empty() { others } else { format!("; also found {others}") };
            data.notes.push(format!("nothing pairs in {given}{also}\n{advice}"));
        }
        Ok(data)
    }

    /// All that `filters` select, which may be nothing.
    pub fn survey(&self, filters: &[PathBuf], purpose: Purpose, home: &Home) -> Result<Data> {
        let prefix = Path::new(self.lone.as_deref().unwrap_or(""));
        let filters = Filters::new(filters, &self.folder, prefix, purpose == Purpose::Solution);
        let mut survey = Survey { data: Data::default(), filters, place: self, purpose, home };
        if let Some(name) = &self.lone {
            survey.add_lone_problem(name)?;
        } else {
            for path in files::children(&self.folder)? {
                survey.add_entry(&path)?;
            }
        }
        survey.filters.check_all_matched(&self.given)?;

        let mut data = survey.data;
        if self.is_archive() {
            // An answer would be written to the unpacked copy, and be lost.
            for case in &mut data.cases {
                if case.answer_place().is_some() && case.unanswered().is_some() {
                    case.answer = Answer::Withheld("the archive has none".into());
                }
            }
        }
        Ok(data)
    }
}

struct Survey<'a> {
    data: Data,
    filters: Filters,
    place: &'a Place,
    purpose: Purpose,
    home: &'a Home,
}

impl Survey<'_> {
    fn add_lone_problem(&mut self, name: &str) -> Result<()> {
        let (folder, shown) = (&self.place.folder, text::path(&self.place.given));
        if self.purpose == Purpose::Binaries && !self.home.solves(name) {
            bail!("no binary of the workspace solves {shown}; {NAME_A_SOLUTION}");
        }
        let full = fs::canonicalize(folder).unwrap_or_default();
        if let Some(package) = full.ancestors().skip(1).find(|above| is_package(above)) {
            self.data.notes.push(format!(
                "{shown} is part of the package {}, whose limits and checker count only if --data \
                 names it",
                text::path(package)
            ));
        }
        self.add_problem(name, folder)
    }

    /// Adds what lies at `path`, directly in a folder of problems.
    fn add_entry(&mut self, path: &Path) -> Result<()> {
        let name = Path::new(path.file_name().unwrap_or_default());
        if !self.filters.reach(name) {
            return Ok(());
        }
        let (problem, shown) = (name.to_string_lossy(), text::path(path));
        if path.is_file() {
            if problem == problem_toml::FILE_NAME || layout::looks_like_a_case(name) {
                self.data.faults.push(format!("{shown}: belongs in a problem's folder"));
            } else {
                self.data.others.push(path.into());
            }
            return Ok(());
        }

        // Otherwise a folder that names no binary is more likely a slip of the pen.
        let has = |part: &str| path.join(part).is_dir();
        let is_meant = is_package(path) || has(SUBMISSIONS) || has(STRESS);
        let is_wanted = match self.purpose {
            Purpose::Binaries => false,
            Purpose::Solution => true,
            Purpose::Checking => is_meant,
        };
        if is_wanted || self.home.solves(&problem) {
            self.add_problem(&problem, path)?;
        } else if is_meant && self.filters.is_empty() {
            self.data.notes.push(format!("{shown} is passed over, as no binary solves it"));
        } else if let Err(error) = self.home.workspace()?.package_of(&problem) {
            self.filters.reach_below(name);
            self.data.faults.push(format!("{shown}: {error}; or {NAME_A_SOLUTION}"));
        }
        Ok(())
    }

    fn add_problem(&mut self, name: &str, folder: &Path) -> Result<()> {
        let Self { data, filters, .. } = self;
        if kattis::is_package(folder) {
            kattis::read(data, name, folder, filters)?;
        } else if polygon::is_package(folder) {
            polygon::read(data, name, folder, filters)?;
        } else {
            return self.add_plain_folder(name, folder);
        }
        // No package format has a place for what `stress` finds.
        if !folder.join(STRESS).is_dir() {
            return Ok(());
        }
        if let Some(problem) = data.problems.last() {
            let listing = Listing::of(folder, Path::new(STRESS), problem.settings.clone())?;
            folder::add_cases(data, name, &listing, filters);
        }
        Ok(())
    }

    fn add_plain_folder(&mut self, name: &str, folder: &Path) -> Result<()> {
        let settings = problem_toml::inherited(name, folder, self.home)?;
        let mut listing = Listing::of(folder, Path::new(""), settings)?;
        for part in self.place.hand_ins.iter().filter_map(|path| files::path_below(path, folder)) {
            listing.leave_out(&part);
        }
        for file in &listing.files {
            if file.ends_with("problem.yaml") || file.ends_with("problem.xml") {
                self.note_stray_manifest(&folder.join(file))?;
            }
        }
        folder::read(&mut self.data, name, &listing, &mut self.filters);
        Ok(())
    }

    /// Fails if it is a package's, whose cases would be judged without their checker.
    fn note_stray_manifest(&mut self, file: &Path) -> Result<()> {
        if let Some(package) = file.parent().filter(|around| is_package(around)) {
            bail!("{} is a package; name it with --data", text::path(package));
        }
        let shown = text::path(file);
        self.data.notes.push(format!("{shown} is not read, as its folder is no package"));
        Ok(())
    }
}
