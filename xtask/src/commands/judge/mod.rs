//! `cargo xtask judge`: runs a solution on the cases, and reports.

mod shrink;
mod watch;
mod watched;

use std::path::PathBuf;

use anyhow::Result;

use self::shrink::ShrinkFlags;
use crate::commands::flags::{JobsFlag, Overrides, Selection, SolutionFlags};
use crate::commands::home::Home;
use crate::commands::judging::{self, Bless, Options};
use crate::present::console::Console;
use crate::present::{export, Entry};
use crate::support::files;

#[derive(clap::Args)]
#[command(override_usage = "cargo xtask judge [OPTIONS] [FILTER]... [SOURCE-FILE]")]
pub struct Args {
    #[command(flatten)]
    selection: Selection,
    #[command(flatten)]
    solution: SolutionFlags,
    #[command(flatten)]
    jobs: JobsFlag,
    /// List every case with its standard error, and show every failure in full
    #[arg(short, long)]
    verbose: bool,
    /// Stop at the first failure
    #[arg(long)]
    fail_fast: bool,
    /// Write the missing answer files; --bless=all also replaces those that differ
    #[arg(long, value_name = "WHICH", default_missing_value = "missing")]
    #[arg(num_args = 0..=1, require_equals = true)]
    bless: Option<Bless>,
    /// Build with the language's checks on, such as sanitizers, and name the faulty line
    #[arg(long, conflicts_with = "cmd")]
    debug: bool,
    #[command(flatten)]
    shrink: ShrinkFlags,
    /// Run again whenever the solution, a case or a checker changes
    #[arg(long)]
    watch: bool,
    /// Write the results as JSON
    #[arg(long, value_name = "FILE")]
    json: Option<PathBuf>,
    /// Write the results as JUnit XML
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
    #[command(flatten)]
    overrides: Overrides,
}

pub fn run(args: &Args, home: &Home, console: &Console) -> Result<bool> {
    files::check_apart(&[&args.json, &args.junit])?;
    files::check_report(args.json.as_deref(), &export::JSON_STARTS)?;
    files::check_report(args.junit.as_deref(), &[export::JUNIT_START])?;
    let Selection { filters: words, data } = &args.selection;
    let (solution, filters) = args.solution.resolve(words, data.as_deref(), home)?;
    let options = &Options {
        selection: &Selection { filters, data: data.clone() },
        solution,
        overrides: &args.overrides,
        jobs: args.jobs.get(),
        verbose: args.verbose,
        fail_fast: args.fail_fast,
        debug: args.debug,
        bless: args.bless,
    };
    if args.watch {
        watch::forever(
            options,
            |home, needed| judge_once(args, options, home, console, needed),
            console,
        )
    } else {
        judge_once(args, options, home, console, &mut Vec::new())
    }
}

/// Adds to `needed` the files that the solution turns out to need.
fn judge_once(
    args: &Args,
    options: &Options,
    home: &Home,
    console: &Console,
    needed: &mut Vec<PathBuf>,
) -> Result<bool> {
    let judged = judging::judge(options, home, console)?;
    needed.extend_from_slice(&judged.files);
    // Each of the two is done even if the other fails.
    let written = write_reports(args, &judged.entries, &judged.faults);
    let passed = judged.conclude(args.verbose, console);
    let passed = written.and(passed)?;
    args.shrink.run(&judged, options, home, console)?;
    Ok(passed)
}

fn write_reports(args: &Args, entries: &[Entry], faults: &[String]) -> Result<()> {
    // A slip on the command line must not replace the results that a user has kept.
    if entries.is_empty() {
        return Ok(());
    }
    if let Some(path) = &args.json {
        files::replace(path, export::json(entries, faults).as_bytes())?;
    }
    if let Some(path) = &args.junit {
        files::replace(path, export::junit(entries, faults).as_bytes())?;
    }
    Ok(())
}
