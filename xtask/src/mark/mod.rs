//! `cargo xtask mark`: judges a folder of solutions, and holds a problem's own to what is expected.

mod assess;
mod cache;
mod findings;
mod gather;
mod marker;
mod marking;
mod reports;
mod timing;

use std::path::{Path, PathBuf};

use anyhow::{ensure, Context, Result};

use self::marker::Marker;
use self::marking::Marking;
use self::reports::Reports;
use crate::console::Console;
use crate::files;
use crate::flags::{JobsFlag, Overrides};
use crate::home::Home;
use crate::present::sheet::{terminal, Sheet};
use crate::problem::{Data, Place, Problem, Purpose, SUBMISSIONS};
use crate::setup::{note_caveats, settle, Setup};
use crate::text;

#[derive(clap::Args)]
#[command(override_usage = "cargo xtask mark [OPTIONS] [PROBLEM] [PATH]...")]
pub struct Args {
    /// The problem, unless --data holds only one; then source files, or folders of them [default: the problem's submissions/]
    #[arg(value_name = "PATH")]
    names: Vec<PathBuf>,
    /// Where the cases are: a folder, a package, a .zip or a .kpp [default: the workspace's judge-data]
    #[arg(long, value_name = "DIR")]
    data: Option<PathBuf>,
    /// Run every case again, even if its result is known
    #[arg(long)]
    fresh: bool,
    #[command(flatten)]
    jobs: JobsFlag,
    #[command(flatten)]
    reports: Reports,
    #[command(flatten)]
    overrides: Overrides,
}

pub fn run(args: &Args, home: &Home, console: &Console) -> Result<bool> {
    args.reports.check_paths()?;
    let (mut sheets, mut faults) = (Vec::new(), Vec::new());
    let result = mark(args, home, console, &mut sheets, &mut faults);
    // The reports are written even after an error, so that no earlier one passes for this run's.
    let reported: Vec<_> = faults
        .iter()
        .cloned()
        .chain(result.as_ref().err().map(|error| format!("{error:#}")))
        .collect();
    faults.extend(args.reports.write(&sheets, &reported));
    result?;
    ensure!(faults.is_empty(), "not all could be done:\n  {}", faults.join("\n  "));
    Ok(sheets.iter().flat_map(|sheet| &sheet.rows).all(|row| row.breach.is_none()))
}

fn mark(
    args: &Args,
    home: &Home,
    console: &Console,
    sheets: &mut Vec<Sheet>,
    faults: &mut Vec<String>,
) -> Result<()> {
    let mut place = Place::open(args.data.as_deref(), Purpose::Solution, home)?;
    let (problem, paths) = split_names(&args.names, &place);
    place.hand_ins = paths.into();
    let mut data = place.discover(problem, Purpose::Solution, home)?;
    settle(&mut data, &args.overrides);
    data.require_answers(|_| false);
    faults.extend(data.faults.iter().cloned());
    note_caveats(data.cases.iter().map(|case| &case.settings), false);

    let problems = chosen(&data, paths)?;
    let setup = &Setup::new(home)?;
    let marker = &Marker {
        tools: &setup.tools(&data)?,
        cache: &home.cache,
        jobs: args.jobs.get(),
        fresh: args.fresh,
    };
    let marking =
        Marking { paths, data: args.data.as_deref(), overrides: &args.overrides, setup, marker };
    for problem in &problems {
        let cases =
            data.cases.iter().filter(|case| case.problem == problem.name).cloned().collect();
        let folder = text::path(&problem.folder);
        let are_all =
            !data.faults.iter().any(|fault| problems.len() == 1 || fault.contains(&folder));
        match marking
            .sheet(problem, cases, are_all, faults)
            .with_context(|| format!("cannot mark {}", problem.name))
        {
            Ok(sheet) => {
                let gap = if sheets.is_empty() { "" } else { "\n" };
                let text = terminal(&sheet, console.width(), console);
                sheets.push(sheet);
                console.say(format_args!("{gap}{text}"))?;
            }
            Err(error) if problems.len() > 1 => faults.push(format!("{error:#}")),
            Err(error) => return Err(error),
        }
    }
    Ok(())
}

/// The problem's name, if the first of `names` is that, and the paths.
fn split_names<'a>(names: &'a [PathBuf], place: &Place) -> (&'a [PathBuf], &'a [PathBuf]) {
    let is_problem = |first: &PathBuf| match &place.lone {
        Some(problem) => {
            first == Path::new(problem) && (!first.exists() || files::is_same(first, &place.folder))
        }
        // A name that is nothing at all is more likely a slip in the problem's.
        None => {
            (first.iter().count() == 1
                && first.is_relative()
                && first != Path::new(".")
                && place.folder.join(first).is_dir())
                || !first.exists()
        }
    };
    names.split_at(names.first().is_some_and(is_problem).into())
}

/// The one problem that `paths` solve or, with no paths, each that has solutions of its own.
fn chosen<'a>(data: &'a Data, paths: &[PathBuf]) -> Result<Vec<&'a Problem>> {
    let names = data.names();
    ensure!(
        paths.is_empty() || names.len() < 2,
        "name the problem before the solutions: one of {}",
        names.join(", ")
    );
    let has_own = |problem: &&Problem| {
        problem.folder.join(SUBMISSIONS).is_dir()
            || problem.package.as_ref().is_some_and(|package| package.solutions.is_some())
    };
    let problems = names.iter().filter_map(|name| data.problem(name));
    let problems: Vec<_> =
        problems.filter(|problem| !paths.is_empty() || has_own(problem)).collect();
    ensure!(
        names.is_empty() || !problems.is_empty(),
        "{} has no {SUBMISSIONS}/ folder; name the solutions to mark",
        names.join(" or ")
    );
    Ok(problems)
}
