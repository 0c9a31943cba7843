//! `mark` without `--contest`: the hand-ins for one problem, or each problem's own solutions.

use std::path::{Path, PathBuf};

use anyhow::{bail, Context, Result};

use super::marking::{Marked, Marking, Prepared};
use crate::commands::cases;
use crate::engine::doubt::Doubt;
use crate::engine::hand_ins::{Found, PassedOver, Why};
use crate::engine::problem::{Data, DataSource, Problem, Purpose, SUBMISSIONS};
use crate::present::console::Console;
use crate::present::doubt::{name, why_passed_over};
use crate::present::sheet::{sheet_for_terminal, Sheet};
use crate::support::files;

/// Marks the solutions that `names` name on the cases in `data`, and prints each problem's table.
pub fn mark(
    data: Option<&Path>,
    names: &[PathBuf],
    marking: &Marking,
    marked: &mut Marked,
) -> Result<()> {
    let home = marking.setup.home;
    let source = cases::open(data, Purpose::Solution, home)?;
    let (problem, paths) = split_names(names, &source);
    marking.check_separate(&source.folder, paths)?;
    let prepared =
        marking.prepare(cases::select(&source, problem, home)?, data, &mut marked.faults)?;

    let problems = chosen(&prepared.data, paths)?;
    for problem in &problems {
        let sheet = sheet(problem, paths, &prepared, marking);
        match sheet.with_context(|| format!("cannot mark {}", problem.name)) {
            Ok(sheet) => {
                let gap = if marked.sheets.is_empty() { "" } else { "\n" };
                let text = sheet_for_terminal(&sheet, marking.console);
                marked.sheets.push(sheet);
                marking.console.say(format_args!("{gap}{text}"))?;
            }
            Err(error) if problems.len() > 1 => marked.faults.push(format!("{error:#}")),
            Err(error) => return Err(error),
        }
    }
    Ok(())
}

fn sheet(
    problem: &Problem,
    paths: &[PathBuf],
    prepared: &Prepared,
    marking: &Marking,
) -> Result<Sheet> {
    let are_its_own = paths.is_empty();
    let mut finder = marking.setup.finder();
    let Found { hand_ins, mut passed_over } =
        if are_its_own { finder.of_problem(problem)? } else { finder.at(paths, problem)? };
    finder.notes.iter().for_each(|note| Console::note(note));

    let sheet = marking.sheet(prepared, problem, are_its_own, |marker| {
        let mut rows = Vec::new();
        for row in marker.rows(&hand_ins)? {
            // A package may have solutions in languages that only other machines have.
            match row.doubt {
                Some(
                    doubt @ (Doubt::NoCompiler(_) | Doubt::UnknownLanguage(_) | Doubt::NoSource),
                ) if are_its_own => {
                    passed_over.push(PassedOver::new(&row.name, &row.origin, Why::Foreign(doubt)));
                }
                _ => rows.push(row),
            }
        }
        Ok(rows)
    })?;
    if sheet.rows.is_empty() {
        let line = |file: &PassedOver| {
            format!("\n  passed over {}: {}", name(&file.name), why_passed_over(&file.why))
        };
        bail!("found no solution to mark{}", passed_over.iter().map(line).collect::<String>());
    }
    Ok(Sheet { passed_over, ..sheet })
}

/// The problem's name, if the first of `names` is that, and the paths.
fn split_names<'a>(names: &'a [PathBuf], source: &DataSource) -> (&'a [PathBuf], &'a [PathBuf]) {
    match names.first() {
        Some(first) if names_a_problem(first, source) => names.split_at(1),
        _ => (&[], names),
    }
}

fn names_a_problem(name: &Path, source: &DataSource) -> bool {
    if let Some(problem) = &source.single_problem {
        let is_another_file = name.exists() && !files::is_same(name, &source.folder);
        return name == Path::new(problem) && !is_another_file;
    }
    // A name that is nothing at all is more likely a slip in the problem's.
    if !name.exists() {
        return true;
    }
    let is_one_word = name.iter().count() == 1 && name.is_relative() && name != Path::new(".");
    is_one_word && source.folder.join(name).is_dir()
}

/// The one problem that `paths` solve or, with no paths, each that has solutions of its own.
fn chosen<'a>(data: &'a Data, paths: &[PathBuf]) -> Result<Vec<&'a Problem>> {
    let names = data.names();
    let mut problems: Vec<_> = names.iter().filter_map(|name| data.problem(name)).collect();
    if paths.is_empty() {
        problems.retain(|problem| has_own_solutions(problem));
    } else if names.len() > 1 {
        bail!("name the problem before the solutions: one of {}", names.join(", "));
    }
    if problems.is_empty() && !names.is_empty() {
        bail!("{} has no {SUBMISSIONS}/ folder; name the solutions to mark", names.join(" or "));
    }
    Ok(problems)
}

fn has_own_solutions(problem: &Problem) -> bool {
    problem.folder.join(SUBMISSIONS).is_dir()
        || problem.package.as_ref().is_some_and(|package| package.solutions.is_some())
}
