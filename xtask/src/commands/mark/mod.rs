//! `cargo xtask mark`: judges many solutions, and holds a problem's own to what is expected of them.
//!
//! `single` and `contest` find the problems and, with `gather`, the solutions. `marking` makes one
//! problem's sheet: `marker` runs the solutions, and `assess` scores them. `reports` writes files.

mod assess;
mod cache;
mod contest;
mod debug;
mod fail_fast;
mod feedback;
mod findings;
mod gather;
mod grader;
mod key;
mod marker;
mod marking;
mod options;
mod overtime;
mod pending;
mod reports;
mod single;
mod timing;

use std::path::PathBuf;

use anyhow::{bail, ensure, Result};

use self::options::Options;
use self::reports::{Marked, Reports};
use crate::commands::confine;
use crate::commands::home::Home;
use crate::commands::setup::Setup;
use crate::engine::program::build_afresh;
use crate::present::console::Console;

#[derive(clap::Args)]
#[command(override_usage = "cargo xtask mark [OPTIONS] [PROBLEM] [PATH]...\n       \
                            cargo xtask mark [OPTIONS] --contest <DIR> [HAND-INS]")]
pub struct Args {
    /// The problem, unless --data holds only one; then source files, or folders or zips of them
    /// [default: the problem's submissions/]
    #[arg(value_name = "PATH")]
    names: Vec<PathBuf>,
    /// Where the cases are: a folder, a package, a .zip or a .kpp [default: the workspace's
    /// judge-data]
    #[arg(long, value_name = "DIR")]
    data: Option<PathBuf>,
    /// Mark every problem in this folder. HAND-INS then has a folder or a zip for each author
    #[arg(long, value_name = "DIR", conflicts_with = "data")]
    contest: Option<PathBuf>,
    #[command(flatten)]
    reports: Reports,
    #[command(flatten)]
    options: Options,
}

pub fn run(args: &Args, home: &Home, console: &Console) -> Result<bool> {
    args.reports.check_paths()?;
    let mut marked = Marked::default();
    let result = mark(args, home, console, &mut marked);

    // The reports are written even after an error, so that no earlier one passes for this run's.
    if let Err(error) = &result {
        marked.faults.push(format!("{error:#}"));
    }
    let unwritten = args.reports.write(&marked, args.contest.as_deref().or(args.data.as_deref()));
    result?;
    let Marked { sheets, mut faults, .. } = marked;
    faults.extend(unwritten);
    ensure!(faults.is_empty(), "not all could be done:\n  {}", faults.join("\n  "));
    Ok(sheets.iter().flat_map(|sheet| &sheet.rows).all(|row| row.breach.is_none()))
}

fn mark(args: &Args, home: &Home, console: &Console, marked: &mut Marked) -> Result<()> {
    confine::ensure_possible()?;
    let (options, setup) = (&args.options, &Setup::new(home)?);
    if options.fresh {
        build_afresh();
    }
    match (&args.contest, &args.names[..]) {
        (None, names) => single::mark(args.data.as_deref(), names, options, setup, console, marked),
        (Some(contest), []) => contest::mark_submissions(contest, options, setup, console, marked),
        (Some(contest), [hand_ins]) => {
            contest::mark_hand_ins(contest, hand_ins, options, setup, console, marked)
        }
        (Some(_), _) => bail!("--contest takes one folder or zip, which holds all the hand-ins"),
    }
}
