//! `cargo xtask judge`: discover the cases, run them, compare, report.

mod export;
mod report;
mod rerun;
mod trial;
mod watch;

use std::collections::BTreeMap;
use std::path::PathBuf;

use anyhow::{ensure, Result};
use indicatif::{ProgressBar, ProgressFinish};

pub use self::report::block;
use self::report::Report;
pub use self::rerun::rerun;
use self::trial::{Bless, Trial};
use crate::console::Console;
use crate::data::settings::Overrides;
use crate::data::{self, Case, Data, Selection};
use crate::parallel::Jobs;
use crate::shell::CommandLine;
use crate::text;
use crate::workspace::Workspace;

#[derive(clap::Args, Default)]
pub struct Args {
    #[command(flatten)]
    pub selection: Selection,
    /// Judge this command in place of the workspace's binary; skips extra/ unless a filter names it
    #[arg(long, value_name = "CMD")]
    pub cmd: Option<CommandLine>,
    #[command(flatten)]
    pub overrides: Overrides,
    #[command(flatten)]
    pub jobs: Jobs,
    /// List every case
    #[arg(short, long)]
    pub verbose: bool,
    /// Stop at the first failure
    #[arg(long)]
    pub fail_fast: bool,
    /// Write the missing answer files; --bless=all also replaces those that differ
    #[arg(long, value_name = "WHICH", default_missing_value = "missing")]
    #[arg(num_args = 0..=1, require_equals = true)]
    pub bless: Option<Bless>,
    /// Run again whenever a source file, a case or a file named in --cmd changes
    #[arg(long)]
    pub watch: bool,
    /// Write the results as JSON
    #[arg(long, value_name = "FILE")]
    pub json: Option<PathBuf>,
    /// Write the results as JUnit XML
    #[arg(long, value_name = "FILE")]
    pub junit: Option<PathBuf>,
}

pub fn run(args: &Args, workspace: &Workspace, console: &Console) -> Result<bool> {
    export::check_paths(args)?;
    if args.watch {
        watch::forever(args, workspace, console)
    } else {
        once(args, workspace, console)
    }
}

fn once(args: &Args, workspace: &Workspace, console: &Console) -> Result<bool> {
    // An earlier run's report must not pass for this one's.
    let give_up = |error: &anyhow::Error| drop(export::write(args, &[], &[format!("{error:#}")]));
    let data = discover(args, workspace).inspect_err(give_up)?;
    let report = judge(&data, args, workspace, console).inspect_err(give_up)?;
    export::write(args, &report.outcomes, &data.faults)?;
    console.say(report.summary(data.cases.len(), data.faults.len()))?;
    ensure!(
        data.faults.is_empty(),
        "some files could not be judged:\n  {}",
        data.faults.join("\n  ")
    );
    Ok(!report.has_failures())
}

fn discover(args: &Args, workspace: &Workspace) -> Result<Data> {
    let mut data = args.selection.discover(workspace, args.cmd.as_ref())?;
    if args.bless.is_none() {
        data.faults.extend(data.cases.iter().filter_map(Case::unanswered));
        data.cases.retain(|case| case.unanswered().is_none());
    }
    let strays = data.others.iter().filter(|path| data::looks_like_a_case(path));
    let expected = "expected a plain file that ends in .in, .ans, .out, .err or .args";
    data.faults.extend(strays.map(|path| format!("{}: {expected}", text::path(path))));
    Ok(data)
}

fn judge<'a>(
    data: &'a Data,
    args: &Args,
    workspace: &Workspace,
    console: &'a Console,
) -> Result<Report<'a>> {
    let problems = data.problems();
    let programs: BTreeMap<_, _> = match &args.cmd {
        Some(command) => {
            ensure!(
                problems.len() < 2,
                "--cmd needs exactly one problem; name one of {}",
                problems.join(", ")
            );
            problems.iter().map(|&problem| (problem.to_owned(), command.words.clone())).collect()
        }
        None => workspace
            .build(problems)?
            .into_iter()
            .map(|(problem, binary)| (problem, vec![binary.into()]))
            .collect(),
    };

    let trial = Trial { args, workspace, console };
    let mut report = Report::new(console, args.verbose);
    let bar = ProgressBar::new(data.cases.len() as u64).with_finish(ProgressFinish::AndClear);
    args.jobs.run(
        data.cases.len(),
        |runner, index| {
            let case = &data.cases[index];
            trial.run(runner, &programs[&case.problem], case).inspect(|_| bar.inc(1))
        },
        |outcome| args.fail_fast && !outcome.passed(),
        |outcome| {
            // Cases that were under way when the run stopped count only if they wrote something.
            if args.fail_fast && report.has_failures() && !outcome.blessed {
                return Ok(());
            }
            report.add(outcome).map_or(Ok(()), |text| bar.suspend(|| console.say(text)))
        },
    )?;
    Ok(report)
}
