//! Reads a DMOJ problem, by its `init.yml`. What we cannot follow is refused by name.

mod cases;
mod keys;
mod tools;

use std::path::{Path, PathBuf};

use anyhow::{bail, Result};

use self::cases::{path_inside, Store, Test};
use self::keys::{truth, whole, Keys};
use super::archive::{self, Budget};
use super::case::{Answer, Case};
use super::data::{Data, DataFault, Package, Problem};
use super::expectation::Expectations;
use super::filter::Filters;
use super::problem_toml;
use super::rules::{BuiltIn, Compare};
use super::scoring::{Scoring, Step, StepCase};
use super::settings::Settings;
use super::yaml::Value;
use crate::support::text;

pub const MANIFEST: &str = "init.yml";

/// DMOJ's output limit, in bytes, unless the problem sets another.
const OUTPUT_LIMIT: u32 = 24 << 20;
/// DMOJ allows this many bytes on standard error, whatever the output limit is.
const STDERR_LIMIT: u64 = 1 << 20;

pub fn is_package(folder: &Path) -> bool {
    folder.join(MANIFEST).is_file()
}

pub fn read(
    data: &mut Data,
    name: &str,
    folder: &Path,
    filters: &mut Filters,
    cache: &Path,
) -> Result<()> {
    let root = Value::load(&folder.join(MANIFEST), &[])?;
    let keys = Keys::of_problem(&root)?;
    check_hints(&root.get("hints"))?;
    let store =
        Store { folder, unpacked: unpack(&root.get("archive"), folder, cache, data)?, cache };
    let of_problem = settings_of(&root, &keys, cases::points_of(&keys)?, folder)?;

    let mut steps = Vec::new();
    for (entry, number) in cases::entries(&root, &keys, &store)?.into_iter().zip(1..) {
        let mut step = Step { cases: Vec::new(), needs: entry.needs };
        for (test, number_in_batch) in entry.tests.iter().zip(1..) {
            // Cases may share a file, or have none, so they are named by their places.
            let mut case_name = PathBuf::from(format!("{number}"));
            if entry.is_batch {
                case_name.push(format!("{number_in_batch}"));
            }
            let settings = settings_of(&root, &test.keys, test.points, folder)?;
            let partial_is_failure = settings.built_in == Some(BuiltIn::LineCount);
            step.cases.push(StepCase {
                name: case_name.clone(),
                worth: test.points,
                partial_is_failure,
            });

            let mut ids = vec![Path::new(name).join(&case_name)];
            ids.extend(test.input.iter().map(|input| Path::new(name).join(input)));
            if filters.select(&ids) {
                match files_of(test, &store) {
                    Ok((input, answer)) => {
                        data.cases.push(Case::plain(name, case_name, input, answer, settings));
                    }
                    Err(error) => {
                        let message = format!("{}: {error:#}", text::path(&ids[0]));
                        data.faults.push(DataFault::in_problem(name, message));
                    }
                }
            }
        }
        steps.push(step);
    }
    if !folder.join(problem_toml::FILE_NAME).exists() {
        data.notes.push(root.note(
            "DMOJ keeps the time and memory limits on its site; a problem.toml beside this file \
             can state them",
        ));
    }
    data.problems.push(Problem {
        name: name.into(),
        folder: folder.into(),
        settings: of_problem,
        scoring: Scoring::InOrder(steps),
        expectations: Expectations::standard(),
        package: Some(Package::default()),
    });
    Ok(())
}

/// Hints tune DMOJ's sandbox for Java. A program here may always print Unicode.
fn check_hints(hints: &Value) -> Result<()> {
    match hints.words()?.iter().find(|hint| *hint != "unicode") {
        Some(hint) => bail!(hints.error(&format!("{} is not supported", text::visible(hint)))),
        None => Ok(()),
    }
}

fn unpack(key: &Value, folder: &Path, cache: &Path, data: &mut Data) -> Result<Option<PathBuf>> {
    let Some(name) = key.text()? else { return Ok(None) };
    let Some(path) = path_inside(folder, &name).filter(|path| path.is_file()) else {
        bail!(key.error(&format!("the problem has no file {}", text::visible(name))));
    };
    let unpacked = archive::unpack(&path, cache, &mut Budget::default())?;
    data.notes.extend(unpacked.notes);
    Ok(Some(unpacked.folder))
}

fn settings_of(root: &Value, keys: &Keys, points: f64, folder: &Path) -> Result<Settings> {
    let mut settings =
        Settings { compare: Some(Compare::Lines), full_marks: points, ..Settings::default() };
    let limits = &mut settings.limits;
    limits.output = keys.parse("output_limit_length", whole)?.unwrap_or(OUTPUT_LIMIT).into();
    limits.stderr = Some(STDERR_LIMIT);
    limits.patience = keys.parse("wall_time_factor", patience)?.unwrap_or(limits.patience);
    settings.is_unbuffered = root.get("unbuffered").parse(truth)?.unwrap_or(false);

    // DMOJ asks no checker where there is an interactor.
    let interactive = root.get("interactive");
    if interactive.is_set() {
        tools::set_interactor(&mut settings, &interactive, folder)?;
    } else if let Some(checker) = keys.get("checker") {
        tools::set_checker(&mut settings, checker, folder)?;
    }
    problem_toml::apply(&mut settings, folder)?;
    Ok(settings)
}

fn patience(text: &str) -> Result<u32, &'static str> {
    let factor = whole(text).ok().filter(|factor| (1..=1000).contains(factor));
    factor.ok_or("only a whole number from 1 to 1000 is supported")
}

fn files_of(test: &Test, store: &Store) -> Result<(PathBuf, Answer)> {
    let is_binary = test.keys.parse("binary_data", truth)?.unwrap_or(false);
    let input = store.file(test.input.as_deref(), is_binary)?;
    Ok((input, Answer::Stored(store.file(test.answer.as_deref(), is_binary)?)))
}
