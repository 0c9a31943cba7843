//! Tells a folder of several problems from one problem's folder.

use std::path::{Path, PathBuf};

use super::case::SUBMISSIONS;
use super::format::is_package;
use super::problem_toml;
use super::settings::Settings;
use super::surroundings::Surroundings;
use crate::support::files;

/// A folder that has one of these is laid out as a problem.
const PARTS_OF_A_PROBLEM: [&str; 3] = ["sample", "secret", SUBMISSIONS];

/// Whether `folder` holds problems, as opposed to being one.
pub fn holds_problems(folder: &Path, surroundings: &Surroundings) -> bool {
    if is_package(folder) {
        return false;
    }
    let is_named_after_a_binary = surroundings.solves_folder(&files::resolved(folder));
    is_for_binaries(folder, surroundings)
        || files::sub_folders(folder).unwrap_or_default().iter().any(|child| is_package(child))
        || (!is_named_after_a_binary && plain_problems_in(folder).len() >= 2)
}

/// Whether `folder` holds problems for the workspace's binaries. A sub-folder that names no binary
/// is then most likely misspelt.
pub fn is_for_binaries(folder: &Path, surroundings: &Surroundings) -> bool {
    let children = files::sub_folders(folder).unwrap_or_default();
    surroundings.is_own_data(folder) || children.iter().any(|it| surroundings.solves_folder(it))
}

/// The sub-folders of `folder` that are laid out as problems. One that has `points` is a group of
/// cases, and does not count.
pub fn plain_problems_in(folder: &Path) -> Vec<PathBuf> {
    let mut problems = Vec::new();
    for child in files::sub_folders(folder).unwrap_or_default() {
        let has_parts = PARTS_OF_A_PROBLEM.iter().any(|it| child.join(it).is_dir());
        if has_parts && !has_points(&child) {
            problems.push(child);
        }
    }
    problems
}

/// A fault in the `problem.toml` is reported later, when its cases are read.
fn has_points(folder: &Path) -> bool {
    matches!(problem_toml::apply(&mut Settings::default(), folder), Ok(Some(_)))
}
