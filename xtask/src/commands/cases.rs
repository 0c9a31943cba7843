//! Finds the cases for a verb, and adds advice about flags to what the engine reports.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{bail, Result};

use crate::commands::home::Home;
use crate::engine::problem::{Case, Data, DataFault, DataSource, Discovery, Mismatch, Purpose};
use crate::engine::program::Built;
use crate::support::text;

const NAME_A_SOLUTION: &str = "name a solution with --source or --cmd";

/// Opens what `--data` names, or else the workspace's own folder of problems.
pub fn open(data: Option<&Path>, purpose: Purpose, home: &Home) -> Result<DataSource> {
    DataSource::open(&home.data_folder(data)?, purpose, home.surroundings())
}

/// The cases that `filters` select. It is an error if there are none.
pub fn select(source: &DataSource, filters: &[PathBuf], home: &Home) -> Result<Data> {
    let mut data = select_if_any(source, filters, home)?;
    source.require_cases(&mut data, filters)?;
    Ok(data)
}

/// The cases that `filters` select, of which there may be none.
pub fn select_if_any(source: &DataSource, filters: &[PathBuf], home: &Home) -> Result<Data> {
    let Discovery { mut data, mismatches } = source.discover(filters)?;
    for mismatch in mismatches {
        match mismatch {
            Mismatch::NoBinary { source } => {
                let source = text::path(&source);
                bail!("no binary of the workspace solves {source}; {NAME_A_SOLUTION}");
            }
            Mismatch::UnknownName { folder, name } => {
                let why = home.workspace()?.no_such_binary(&name);
                let message = format!("{}: {why}; or {NAME_A_SOLUTION}", text::path(&folder));
                data.faults.push(DataFault::in_problem(&name, message));
            }
            Mismatch::PartOfPackage { source, package } => data.notes.push(format!(
                "{} is part of the package {}, whose limits and checker count only if --data \
                 names it",
                text::path(&source),
                text::path(&package)
            )),
            Mismatch::HoldsProblems { folder, problems } => {
                let (folder, names) = (text::path(&folder), names_of(&problems));
                bail!("{folder} holds several problems; name one of them with --data: {names}");
            }
            Mismatch::HoldsPackage { package } => {
                bail!("{} is a package; name it with --data", text::path(&package));
            }
        }
    }
    Ok(data)
}

/// Makes a fault of each case that expects nothing, unless `can_do_without` an answer.
pub fn require_answers(data: &mut Data, can_do_without: impl Fn(&Case) -> bool) {
    for case in std::mem::take(&mut data.cases) {
        match missing_answer(&case) {
            Some(fault) if !can_do_without(&case) => {
                data.faults.push(DataFault::in_problem(&case.problem, fault));
            }
            _ => data.cases.push(case),
        }
    }
}

/// The complaint about a case that expects nothing.
pub fn missing_answer(case: &Case) -> Option<String> {
    let advice = if case.answer_place().is_some() { ", or use judge --bless" } else { "" };
    Some(case.unanswered()? + advice)
}

/// Makes a fault of each problem whose binary did not compile, and leaves its cases out.
pub fn require_solutions(data: &mut Data, solutions: &BTreeMap<String, Built>) {
    let unbuilt = data.names().into_iter().filter(|name| !solutions.contains_key(*name));
    let fault = |name| DataFault::in_problem(name, format!("{name}: the build failed"));
    let faults: Vec<_> = unbuilt.map(fault).collect();
    data.faults.extend(faults);
    data.cases.retain(|case| solutions.contains_key(&case.problem));
}

/// The last part of each path, as a list for a message.
pub fn names_of(folders: &[PathBuf]) -> String {
    let names = folders.iter().filter_map(|folder| folder.file_name());
    names.map(|name| text::path(name.as_ref())).collect::<Vec<_>>().join(", ")
}
