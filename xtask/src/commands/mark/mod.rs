//! `cargo xtask mark`: judges a folder of solutions, and holds a problem's own to what is expected.

mod assess;
mod cache;
mod feedback;
mod findings;
mod gather;
mod grader;
mod key;
mod marker;
mod marking;
mod overtime;
mod reports;
mod timing;

use std::path::{Path, PathBuf};

use anyhow::{bail, ensure, Context, Result};

use self::marker::Marker;
use self::marking::Marking;
use self::reports::Reports;
use crate::commands::cases;
use crate::commands::flags::{JobsFlag, Overrides};
use crate::commands::home::Home;
use crate::commands::setup::{note_caveats, settle, Setup};
use crate::engine::problem::{Data, DataSource, Problem, Purpose, SUBMISSIONS};
use crate::present::console::Console;
use crate::present::sheet::{terminal, Sheet};
use crate::support::files;
use crate::support::text;

#[derive(clap::Args)]
#[command(override_usage = "cargo xtask mark [OPTIONS] [PROBLEM] [PATH]...")]
pub struct Args {
    /// The problem, unless --data holds only one; then source files, or folders of them
    /// [default: the problem's submissions/]
    #[arg(value_name = "PATH")]
    names: Vec<PathBuf>,
    /// Where the cases are: a folder, a package, a .zip or a .kpp [default: the workspace's
    /// judge-data]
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

/// What has been done so far, which outlasts an error.
#[derive(Default)]
struct Marked {
    sheets: Vec<Sheet>,
    faults: Vec<String>,
}

pub fn run(args: &Args, home: &Home, console: &Console) -> Result<bool> {
    args.reports.check_paths()?;
    let mut marked = Marked::default();
    let result = mark(args, home, console, &mut marked);
    let Marked { sheets, mut faults } = marked;

    // The reports are written even after an error, so that no earlier one passes for this run's.
    if let Err(error) = &result {
        faults.push(format!("{error:#}"));
    }
    let unwritten = args.reports.write(&sheets, &faults, args.data.as_deref());
    result?;
    faults.extend(unwritten);
    ensure!(faults.is_empty(), "not all could be done:\n  {}", faults.join("\n  "));
    Ok(sheets.iter().flat_map(|sheet| &sheet.rows).all(|row| row.breach.is_none()))
}

fn mark(args: &Args, home: &Home, console: &Console, marked: &mut Marked) -> Result<()> {
    let mut source = cases::open(args.data.as_deref(), Purpose::Solution, home)?;
    let (problem, paths) = split_names(&args.names, &source);
    source.hand_ins = paths.into();
    let mut data = cases::select(&source, problem, home)?;
    settle(&mut data, &args.overrides);
    cases::require_answers(&mut data, |_| false);
    marked.faults.extend(data.faults.iter().cloned());
    note_caveats(data.cases.iter().map(|case| &case.settings), false);

    let problems = chosen(&data, paths)?;
    let setup = &Setup::new(home)?;
    let marker = &Marker { tools: &setup.tools(&data)?, jobs: args.jobs.get(), fresh: args.fresh };
    let marking =
        Marking { paths, data: args.data.as_deref(), overrides: &args.overrides, setup, marker };
    for problem in &problems {
        let cases =
            data.cases.iter().filter(|case| case.problem == problem.name).cloned().collect();
        let folder = text::path(&problem.folder);
        let is_about_it = |fault: &String| problems.len() == 1 || fault.contains(&folder);
        let are_all = !data.faults.iter().any(is_about_it);
        let sheet = marking.sheet(problem, cases, are_all, &mut marked.faults);
        match sheet.with_context(|| format!("cannot mark {}", problem.name)) {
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
