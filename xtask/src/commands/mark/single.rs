//! `mark` without `--contest`: the hand-ins for one problem, or each problem's own solutions.

use std::path::{Path, PathBuf};

use anyhow::{bail, Context, Result};

use super::gather::gather;
use super::marking::Marking;
use super::options::Options;
use super::reports::Marked;
use crate::commands::cases;
use crate::commands::setup::Setup;
use crate::engine::problem::{Data, DataSource, Problem, Purpose, SUBMISSIONS};
use crate::present::console::Console;
use crate::present::sheet::terminal;
use crate::support::files;

/// Marks the solutions that `names` name on the cases in `data`, and prints each problem's table.
pub fn mark(
    data: Option<&Path>,
    names: &[PathBuf],
    options: &Options,
    setup: &Setup,
    console: &Console,
    marked: &mut Marked,
) -> Result<()> {
    let mut source = cases::open(data, Purpose::Solution, setup.home)?;
    let (problem, paths) = split_names(names, &source);
    source.hand_ins = paths.into();
    let data_found = cases::select(&source, problem, setup.home)?;
    let marking = Marking::new(data_found, data, options, setup, &mut marked.faults)?;
    let problems = chosen(&marking.data, paths)?;
    for problem in &problems {
        let sheet = gather(paths, problem, setup)
            .and_then(|found| marking.sheet(problem, found, paths.is_empty(), &mut marked.faults))
            .with_context(|| format!("cannot mark {}", problem.name));
        match sheet {
            Ok(sheet) => {
                let gap = if marked.sheets.is_empty() { "" } else { "\n" };
                let text = terminal(&sheet, console.width(), console);
                marked.sheets.push(sheet);
                console.say(format_args!("{gap}{text}"))?;
            }
            Err(error) if problems.len() > 1 => marked.faults.push(format!("{error:#}")),
            Err(error) => return Err(error),
        }
    }
    Ok(())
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
