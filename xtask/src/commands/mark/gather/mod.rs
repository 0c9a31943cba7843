//! Finds the solutions among the files that people hand in.
//!
//! - A folder that holds one program is one solution, and that program gets the whole folder.
//! - In a sub-folder with several programs, each is a solution, and gets the files beside it.
//! - Loose files, in a folder that was named to `mark`, may be anybody's. Each stands alone.
//! - A zip counts as a folder.

mod found;
mod hidden;
mod parts;
mod search;
mod zips;

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

pub use self::found::{Entrant, Gathered};
pub use self::hidden::{sources_below as hidden_sources_below, why_empty};
use self::search::{Search, Within};
pub use self::zips::{inside_wrapper, is_other_archive, Zips};
use crate::commands::setup::Setup;
use crate::engine::problem::archive::is_archive;
use crate::engine::problem::Problem;
use crate::support::text;

/// The solutions at `paths` or, with none, the problem's own.
pub fn gather<'a>(paths: &[PathBuf], problem: &'a Problem, setup: &Setup) -> Result<Gathered<'a>> {
    let zips = &mut Zips::new(&setup.home.cache);
    let mut search = Search::new(problem, setup, zips);
    let own_folder = search.own_folder.clone();
    let listed = problem.package.as_ref().and_then(|package| package.solutions.clone());
    let (places, top) = match (paths, listed) {
        ([], Some(listed)) => (listed, own_folder),
        ([], None) if !own_folder.is_dir() => return Ok(Gathered::default()),
        ([], None) => (vec![own_folder.clone()], own_folder),
        ([only], _) if only.is_dir() => (vec![only.clone()], only.clone()),
        ([only], _) if is_archive(only) => {
            let folder = inside_wrapper(search.zips.open(only, 0)?);
            (vec![folder.clone()], folder)
        }
        _ => (paths.to_vec(), PathBuf::new()),
    };
    search.top_name = paths.first().unwrap_or(&top).clone();
    search.top = top;
    for path in &places {
        fs::metadata(path).with_context(|| format!("cannot read {}", text::path(path)))?;
        search.visit_with_hidden(path, Within::CommandLine);
    }
    Ok(search.finish())
}

/// The solutions in one person's file, folder or zip at `path`, which reports call `name`.
/// A file that `is_alone` does not get the files beside it.
pub fn gather_hand_in<'a>(
    path: &Path,
    name: &Path,
    is_alone: bool,
    problem: &'a Problem,
    setup: &Setup,
    zips: &mut Zips,
) -> Gathered<'a> {
    let mut search = Search::new(problem, setup, zips).named(path, name);
    search.visit(path, if is_alone { Within::Pile } else { Within::SharedFolder });
    search.finish()
}
