//! Finds the folder from which the settings are read, and in which a failure is saved.

use std::path::Path;

use anyhow::{bail, ensure, Result};

use crate::commands::cases;
use crate::commands::home::Home;
use crate::engine::problem::{DataSource, Purpose};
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
    let folder = cases::folder_of_problem(problem, &home.data_folder(data)?, home)?;
    Ok(DataSource::of_problem(problem, &folder, home.surroundings()))
}
