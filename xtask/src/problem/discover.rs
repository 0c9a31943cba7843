//! Finds the problems and cases that a command line names. Nothing that looks like a case is
//! passed over silently.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{bail, ensure, Result};

use super::case::{Answer, Case, STRESS, SUBMISSIONS};
use super::data::Data;
use super::filter::Filters;
use super::folder::{self, Listing};
use super::{archive, kattis, layout, polygon, problem_toml};
use crate::home::Home;
use crate::{files, text};

/// Where to look: a folder of problems, or one problem's own folder.
pub struct Place {
    /// As the user knows it, which may be an archive.
    given: PathBuf,
    pub folder: PathBuf,
    /// The problem's name, if the folder is one problem's.
    pub lone: Option<String>,
}

/// Whose solution the cases are wanted for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    /// The workspace's, so each problem must have a binary.
    Binaries,
    /// Any other. It need solve only what the statement asks, so `extra/` is left out.
    Solution,
    /// Nobody's.
    Checking,
}

impl Place {
    /// Opens `data`, or else the workspace's own.
    pub fn open(data: Option<&Path>, purpose: Purpose, home: &Home) -> Result<Self> {
        let given = match data {
            Some(data) => data.to_owned(),
            None => home.workspace()?.data(),
        };
        let is_archive = archive::is_archive(&given);
        ensure!(
            is_archive || !given.is_file(),
            "{} is a file; expected a folder, a .zip or a .kpp",
            text::path(&given)
        );
        let folder = match is_archive {
            true => unwrapped(archive::unpack(&given, &home.cache)?)?,
            false => given.clone(),
        };
        files::children(&folder)?;
        let full = fs::canonicalize(&given)?;
        let name = if is_archive { full.file_stem() } else { full.file_name() };
        let name = name.map_or("cases".into(), |name| name.to_string_lossy().into_owned());
        let is_lone = data.is_some()
            && !holds_problems(&folder, home)
            && (purpose != Purpose::Binaries
                || is_archive
                || is_package(&folder)
                || home.solves(&name));
        Ok(Self { given, folder, lone: is_lone.then_some(name) })
    }

    /// The folder of the problem `name`, which need not exist yet.
    pub fn of_problem(name: &str, folder: &Path) -> Self {
        Self { given: folder.into(), folder: folder.into(), lone: Some(name.into()) }
    }

    pub fn is_archive(&self) -> bool {
        self.given != self.folder
    }

    /// The cases that `filters` select. It is an error if there are none.
    pub fn discover(&self, filters: &[PathBuf], purpose: Purpose, home: &Home) -> Result<Data> {
        let mut data = self.survey(filters, purpose, home)?;
        let is_paired = |case: &Case| case.unanswered().is_none();
        let (given, examples) = (text::path(&self.given), layout::examples());
        let found = text::some_of(
            data.others
                .iter()
                .map(|path| text::path(path.strip_prefix(&self.folder).unwrap_or(path))),
        );
        if data.cases.is_empty() && data.faults.is_empty() {
            ensure!(!data.others.is_empty(), "there are no cases in {given}");
            bail!("there are no cases in {given}: nothing pairs among {found}\nthese names would pair:{examples}");
        }
        let has_strays = !data.others.is_empty() || !data.faults.is_empty();
        if has_strays
            && filters.is_empty()
            && !data.cases.iter().any(is_paired)
            && data.problems.iter().any(|it| it.package.is_none())
        {
            let found = if found.is_empty() { found } else { format!("; also found {found}") };
            data.notes.push(format!(
                "nothing pairs in {given}{found}\nthese names would pair:{examples}"
            ));
        }
        Ok(data)
    }

    /// All that `filters` select, which may be nothing.
    pub fn survey(&self, filters: &[PathBuf], purpose: Purpose, home: &Home) -> Result<Data> {
        let prefix = Path::new(self.lone.as_deref().unwrap_or(""));
        let mut filters = Filters::new(filters, &self.folder, prefix, purpose == Purpose::Solution);
        let mut data = Data::default();
        match &self.lone {
            Some(name) => {
                ensure!(
                    purpose != Purpose::Binaries || home.solves(name),
                    "{} is one problem, which no binary of the workspace solves; name a solution with --source or --cmd",
                    text::path(&self.given)
                );
                add_problem(&mut data, name, &self.folder, &mut filters, home)?;
                data.notes.extend(package_above(&self.folder));
            }
            None => {
                for path in files::children(&self.folder)? {
                    add_entry(&mut data, path, &mut filters, purpose, home)?;
                }
            }
        }
        filters.check_all_matched(&self.given)?;
        for case in data.cases.iter_mut().filter(|_| self.is_archive()) {
            if matches!(case.answer, Answer::Missing(_)) && case.unanswered().is_some() {
                case.answer = Answer::Withheld("the archive has none".into());
            }
        }
        Ok(data)
    }
}

/// Adds what lies at `path`, directly in a folder of problems.
fn add_entry(
    data: &mut Data,
    path: PathBuf,
    filters: &mut Filters,
    purpose: Purpose,
    home: &Home,
) -> Result<()> {
    let name = Path::new(path.file_name().unwrap_or_default());
    if !filters.reach(name) {
        return Ok(());
    }
    let (problem, shown) = (name.to_string_lossy(), text::path(&path));
    if path.is_file() {
        if problem == problem_toml::FILE_NAME || layout::looks_like_a_case(name) {
            let advice = if purpose == Purpose::Binaries {
                ", unless you name a solution with --source or --cmd"
            } else {
                ""
            };
            data.faults.push(format!("{shown}: belongs in a problem's folder{advice}"));
        } else {
            data.others.push(path);
        }
        return Ok(());
    }
    // Otherwise a folder that names no binary is more likely a slip of the pen.
    let is_meant =
        is_package(&path) || [SUBMISSIONS, STRESS].iter().any(|part| path.join(part).is_dir());
    let is_wanted = match purpose {
        Purpose::Binaries => false,
        Purpose::Solution => true,
        Purpose::Checking => is_meant,
    };
    if is_wanted || home.solves(&problem) {
        add_problem(data, &problem, &path, filters, home)?;
    } else if is_meant && filters.is_empty() {
        data.notes.push(format!("{shown} is passed over, as no binary of the workspace solves it"));
    } else if let Err(error) = home.workspace()?.package_of(&problem) {
        filters.reach_below(name);
        data.faults
            .push(format!("{shown}: {error}; to judge another solution, use --source or --cmd"));
    }
    Ok(())
}

fn add_problem(
    data: &mut Data,
    name: &str,
    folder: &Path,
    filters: &mut Filters,
    home: &Home,
) -> Result<()> {
    if kattis::is_package(folder) {
        kattis::read(data, name, folder, filters)?;
    } else if polygon::is_package(folder) {
        polygon::read(data, name, folder, filters)?;
    } else {
        let listing =
            Listing::of(folder, Path::new(""), problem_toml::inherited(name, folder, home)?)?;
        for file in listing
            .files
            .iter()
            .filter(|file| file.ends_with("problem.yaml") || file.ends_with("problem.xml"))
        {
            let file = folder.join(file);
            let around = file.parent().unwrap_or(folder);
            // Its cases would be judged without its checker.
            ensure!(
                !is_package(around),
                "{} is a package; name it with --data",
                text::path(around)
            );
            data.notes.push(format!(
                "{} is not read, as its folder is no Kattis or Polygon package",
                text::path(&file)
            ));
        }
        folder::read(data, name, folder, &listing, filters);
        return Ok(());
    }
    // No package format has a place for what `stress` finds.
    if let Some(problem) = data.problems.last().filter(|_| folder.join(STRESS).is_dir()) {
        Listing::of(folder, Path::new(STRESS), problem.settings.clone())?
            .add_to(data, name, folder, filters);
    }
    Ok(())
}

pub fn is_package(folder: &Path) -> bool {
    kattis::is_package(folder) || polygon::is_package(folder)
}

/// Whether `folder` holds problems, as opposed to being one.
pub fn holds_problems(folder: &Path, home: &Home) -> bool {
    let is_problem = |path: &PathBuf| {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        path.is_dir() && (home.solves(&name) || is_package(path))
    };
    let is_own_data = || {
        let own =
            home.workspace().ok().and_then(|workspace| fs::canonicalize(workspace.data()).ok());
        own.is_some() && own == fs::canonicalize(folder).ok()
    };
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    !is_package(folder)
        && (entries.map(|entry| entry.path()).any(|path| is_problem(&path)) || is_own_data())
}

/// Many archives wrap all that they hold in one folder.
fn unwrapped(folder: PathBuf) -> Result<PathBuf> {
    Ok(match &files::children(&folder)?[..] {
        [only]
            if only.is_dir()
                && (is_package(only)
                    || only.join(SUBMISSIONS).is_dir()
                    || only.join(problem_toml::FILE_NAME).exists()) =>
        {
            only.clone()
        }
        _ => folder,
    })
}

fn package_above(folder: &Path) -> Option<String> {
    let full = fs::canonicalize(folder).ok()?;
    let package = full.ancestors().skip(1).find(|above| is_package(above))?;
    Some(format!(
        "{} is part of the package {}, whose limits and checker count only if --data names it",
        text::path(folder),
        text::path(package)
    ))
}
