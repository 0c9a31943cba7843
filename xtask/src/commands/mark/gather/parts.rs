//! Decides which source files are parts of another program, and so get no row of their own.
//!
//! In one person's folder, the text of the files is enough to go by. Loose files may be different
//! people's, so there the compiler must confirm that one cannot do without the other.

use std::collections::BTreeSet;
use std::path::PathBuf;

use super::found::Entrant;
use crate::commands::setup::Setup;
use crate::engine::program::{
    build, files_of_imported_packages, likely_helpers, Project, Reach, Source, Terms,
};
use crate::engine::run::Runner;

/// Whether the files of `project` are the parts of one program, and not a program each.
///
/// A hand-in that is empty or broken has no `main` either, so each part must be needed.
pub fn make_one_program(project: &Project, are_loose: bool, setup: &Setup) -> bool {
    let [main] = project.starts()[..] else { return false };
    let is_one_language = project.files.iter().all(|it| it.language.name == main.language.name);
    if project.files.len() < 2 || !is_one_language {
        return false;
    }
    let read = if are_loose { Source::alone } else { Source::at };
    let Ok(source) = read(&main.path, &setup.languages, Terms::default()) else { return false };
    let mut rest = Vec::new();
    for file in &project.files {
        let is_imported =
            source.files.contains(&file.path) || (!are_loose && project.imports(&file.path));
        if !is_imported && !file.opens_a_python_package() {
            rest.push(file.path.clone());
        }
    }
    if rest.is_empty() {
        return true;
    }
    let joined = source.clone().with_units(likely_helpers(&source, &rest));
    let builds_alone = || confirmed_helpers(&source, setup).is_some_and(|it| it.is_empty());
    rest.iter().all(|file| joined.files.contains(file)) && !(are_loose && builds_alone())
}

/// Removes the entrants that have no `main` and that another one needs. Notes the importer of each
/// that could be a program as well. Returns all the files that are parts of a program.
pub fn take_out_helpers(entrants: &mut Vec<Entrant>, setup: &Setup) -> BTreeSet<PathBuf> {
    let without_main = entrants.iter().filter(|entrant| !entrant.source.has_entry());
    let without_main: Vec<_> = without_main.map(|entrant| entrant.source.main.clone()).collect();
    let all: Vec<_> = entrants.iter().map(|entrant| entrant.source.main.clone()).collect();
    let mut parts = BTreeSet::new();
    for entrant in entrants.iter_mut() {
        if !without_main.contains(&entrant.source.main) {
            let is_alone = entrant.source.reach == Reach::Alone;
            let candidates = if is_alone { &without_main } else { &all };
            let helpers = helpers_of(&entrant.source, candidates, setup);
            entrant.parts.extend(entrant.source.clone().with_units(helpers).files);
        }
        parts.extend(entrant.parts.iter().filter(|file| **file != entrant.source.main).cloned());
    }
    entrants
        .retain(|it| !parts.contains(&it.source.main) || !without_main.contains(&it.source.main));

    for index in 0..entrants.len() {
        let own = &entrants[index];
        if parts.contains(&own.source.main) && own.rules.is_empty() {
            let imports_it = |other: &&Entrant| {
                other.parts.contains(&own.source.main) && !own.parts.contains(&other.source.main)
            };
            entrants[index].importer = entrants.iter().find(imports_it).map(|it| it.name.clone());
        }
    }
    parts
}

/// Those of `candidates` that `source` is linked with.
fn helpers_of(source: &Source, candidates: &[PathBuf], setup: &Setup) -> Vec<PathBuf> {
    let Some(folder) = source.main.parent() else { return Vec::new() };
    let mut near = files_of_imported_packages(source);
    near.extend(candidates.iter().filter(|it| it.starts_with(folder)).cloned());
    let likely = likely_helpers(source, &near);
    if likely.is_empty() || source.reach != Reach::Alone {
        return likely;
    }
    confirmed_helpers(source, setup).unwrap_or_default()
}

/// Builds `source`, and gives the helpers that that took. `None` if it does not build at all.
fn confirmed_helpers(source: &Source, setup: &Setup) -> Option<Vec<PathBuf>> {
    let built = build(&mut Runner::start().ok()?, source, &setup.home.cache).ok()?;
    Some(built.program()?.sources.difference(&source.files).cloned().collect())
}
