//! `cargo xtask mark`: judges many solutions, and holds a problem's own to what is expected of them.
//!
//! `single` and `contest` find the problems and the hand-ins. `marking` has the engine make the
//! sheet of one problem, and `reports` writes the files.

mod contest;
mod marking;
mod reports;
mod single;

use std::path::PathBuf;

use anyhow::{bail, ensure, Result};

use self::marking::{Marked, Marking, Options};
use self::reports::Reports;
use crate::commands::confine;
use crate::commands::home::Home;
use crate::commands::setup::Setup;
use crate::engine::program::build_afresh;
use crate::present::console::Console;
use crate::support::text;

#[derive(clap::Args)]
#[command(override_usage = "cargo xtask mark [OPTIONS] [PROBLEM] [PATH]...\n       \
                            cargo xtask mark [OPTIONS] --contest <DIR> [HAND-INS]")]
pub struct Args {
    /// The problem, unless --data holds only one; then source files, or folders or zips in which
    /// each entry is one hand-in [default: the problem's submissions/]
    #[arg(value_name = "PATH")]
    names: Vec<PathBuf>,
    /// Where the cases are: a folder, a package, a .zip or a .kpp [default: the workspace's
    /// judge-data, or else the current folder]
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
    confine::ensure_possible()?;
    if args.options.fresh {
        build_afresh();
    }
    let data = home.data_folder(args.contest.as_deref().or(args.data.as_deref()))?;

    let (setup, feedback) = (&Setup::new(home)?, args.reports.feedback.as_deref());
    let marking = &Marking { options: &args.options, setup, console, feedback };
    let mut marked = Marked::default();
    let result = match (&args.contest, &args.names[..]) {
        (None, names) => single::mark(args.data.as_deref(), names, marking, &mut marked),
        (Some(contest), []) => contest::mark_submissions(contest, marking, &mut marked),
        (Some(contest), [class]) => contest::mark_class(contest, class, marking, &mut marked),
        (Some(_), _) => bail!("--contest takes one folder or zip, which holds all the hand-ins"),
    };
    // What was marked before an error is still reported, together with that error.
    marked.faults.extend(result.as_ref().err().map(|error| format!("{error:#}")));
    let unwritten = args.reports.write(&marked, &data);
    result?;

    let Marked { sheets, mut faults, .. } = marked;
    let unmarked = sheets.iter().flat_map(|sheet| &sheet.rows).filter(|row| row.doubt.is_some());
    if let count @ 1.. = unmarked.count() {
        faults
            .push(format!("{} not marked; the report says why", text::counted(count, "solution")));
    }
    faults.extend(unwritten);
    ensure!(faults.is_empty(), "not all could be done:\n  {}", faults.join("\n  "));
    Ok(sheets.iter().flat_map(|sheet| &sheet.rows).all(|row| row.breach.is_none()))
}
