//! Finds the problems of a contest.

use std::path::{Path, PathBuf};

use anyhow::{bail, ensure, Result};

use super::names::{bare_name, is_same_name};
use crate::commands::mark::feedback::is_feedback_folder;
use crate::commands::mark::gather::{inside_wrapper, Zips};
use crate::commands::setup::Setup;
use crate::engine::problem::archive::is_archive;
use crate::engine::problem::{is_package, looks_like_a_case};
use crate::present::console::Console;
use crate::support::{files, text};

/// One problem of a contest.
pub struct Task {
    pub name: String,
    /// Its folder or its archive.
    pub path: PathBuf,
}

/// Each sub-folder or archive in `contest` is one problem, unless it is the `hand_ins`.
pub fn tasks_in(contest: &Path, hand_ins: Option<&Path>, setup: &Setup) -> Result<Vec<Task>> {
    let shown = text::path(contest);
    let mut folder = contest.to_owned();
    if is_archive(contest) {
        folder = inside_wrapper(Zips::new(&setup.home.cache).open(contest, 0)?);
    }
    let children = files::children(&folder)?;
    let has_cases = children.iter().any(|path| path.is_file() && looks_like_a_case(path));
    let has_parts = ["sample", "secret"].iter().any(|part| folder.join(part).is_dir());
    if is_package(&folder) || has_cases || has_parts {
        bail!("{shown} is one problem; name it with --data, or name the folder above it");
    }

    let mut tasks: Vec<Task> = Vec::new();
    for path in children {
        if hand_ins.is_some_and(|hand_ins| files::is_same(hand_ins, &path))
            || is_feedback_folder(&path)
        {
            continue;
        }
        if !path.is_dir() && !is_archive(&path) {
            Console::note(&format!("{} is no folder or archive, so no problem", text::path(&path)));
            continue;
        }
        let name = bare_name(&path);
        if let Some(twin) = tasks.iter().find(|task| is_same_name(&task.name, &name)) {
            bail!(
                "{} and {} are problems of one name; keep one",
                text::path(&twin.path),
                text::path(&path)
            );
        }
        tasks.push(Task { name, path });
    }
    ensure!(!tasks.is_empty(), "there are no problems in {shown}");
    Ok(tasks)
}
