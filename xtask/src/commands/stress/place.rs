//! Finds the folder from which the settings are read, and in which a failure is saved.

use std::fs;
use std::path::Path;

use anyhow::{bail, ensure, Result};
use walkdir::WalkDir;

use crate::commands::cases;
use crate::commands::home::Home;
use crate::engine::problem::{holds_problems, is_package, looks_like_a_case, DataSource, Purpose};
use crate::support::{files, text};

/// Finds the problem's own folder, which need not exist yet.
pub fn find(problem: Option<&str>, data: Option<&Path>, home: &Home) -> Result<DataSource> {
    match problem {
        Some(problem) => by_name(problem, data, home),
        None => by_folder(&home.data_folder(data)?, home),
    }
}

fn by_folder(data: &Path, home: &Home) -> Result<DataSource> {
    if !data.exists() {
        let name = data.file_name().unwrap_or_default().to_string_lossy();
        return Ok(DataSource::of_problem(&name, data, home.surroundings()));
    }
    let source = DataSource::open(data, Purpose::Checking, home.surroundings())?;
    if source.single_problem.is_none() {
        let mut problems = files::children(&source.folder)?;
        problems.retain(|path| path.is_dir());
        let names = cases::names_of(&problems);
        bail!("{} holds several problems; name one of {names}", text::path(data));
    }
    ensure!(!source.is_archive(), "a case cannot be saved into an archive; unpack it first");
    Ok(source)
}

/// `data` holds the problem's folder or, if it has the problem's name, is that folder.
fn by_name(problem: &str, data: Option<&Path>, home: &Home) -> Result<DataSource> {
    ensure!(
        Path::new(problem).file_name() == Some(problem.as_ref()),
        "'{problem}' is no problem's name; give a folder with --data"
    );
    let root = home.data_folder(data)?;
    let own_folder = root.join(problem);
    if !holds_problems(&root, &home.surroundings()) {
        if fs::canonicalize(&root).is_ok_and(|full| full.ends_with(problem)) {
            return Ok(DataSource::of_problem(problem, &root, home.surroundings()));
        }
        ensure!(
            !root.is_file() && !is_package(&root) && !has_cases_outside(&root, &own_folder),
            "{} holds cases itself; leave out '{problem}', or name a folder for {problem}/ to \
             go in",
            text::path(&root)
        );
    }
    Ok(DataSource::of_problem(problem, &own_folder, home.surroundings()))
}

fn has_cases_outside(root: &Path, own_folder: &Path) -> bool {
    let mut entries = WalkDir::new(root).max_depth(2).into_iter().flatten();
    entries.any(|entry| looks_like_a_case(entry.path()) && !entry.path().starts_with(own_folder))
}
