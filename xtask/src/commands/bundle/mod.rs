//! `cargo xtask bundle`: a problem's solution and what it uses of its libraries, as one file.
//!
//! `crates` reads the solution and its libraries, each as one text. `link` makes modules of the
//! libraries, `prune` leaves out what is unused, and `squeeze` shortens the rest.

mod cfg;
mod check;
mod crates;
mod edit;
mod inline;
mod link;
mod prune;
mod references;
mod squeeze;
mod survey;
mod tokens;
mod trial;

use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use crate::commands::workspace::Workspace;
use crate::present::console::Console;
use crate::support::scratch::Scratch;
use crate::support::{files, text};

/// DMOJ's limit on a submission.
const MAX_CHARACTERS: usize = 65_536;
/// Starts a line of every bundle.
const SIGNATURE: &str = "// Made by `cargo xtask bundle";

#[derive(clap::Args)]
pub struct Args {
    /// The problem's name, such as two-sum
    problem: String,
    /// Write to FILE, which must be new or an earlier bundle [default: standard output]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Also build it with plain rustc as editions 2021 and 2024, and judge it on the contest cases
    #[arg(long)]
    check: bool,
}

pub fn run(args: &Args, workspace: &Workspace, console: &Console) -> Result<bool> {
    let problem = args.problem.trim_end_matches('/');
    let source = bundle(problem, workspace)?;
    // A browser submits each newline as CR LF.
    let length = source.chars().count() + source.matches('\n').count();
    let console = if let Some(path) = &args.output {
        write(path, &source)?;
        console.say(format_args!("wrote {} ({length} characters)", text::path(path)))?;
        console
    } else {
        std::io::stdout().write_all(source.as_bytes()).context("cannot write the bundle")?;
        &Console::stderr()
    };
    if length > MAX_CHARACTERS {
        console.say(format_args!(
            "the bundle has {length} characters, with a newline counted as two, \
             and DMOJ takes {MAX_CHARACTERS}"
        ))?;
    }
    if !args.check {
        return Ok(true);
    }
    Ok(check::passes(problem, &source, workspace, console)? && length <= MAX_CHARACTERS)
}

fn bundle(problem: &str, workspace: &Workspace) -> Result<String> {
    let (root, libraries) = crates::gather(problem, workspace)?;
    let (mut solution, mut modules) = (link::root(&root, &libraries)?, String::new());
    for library in &libraries {
        let part = if library.is_own { &mut solution } else { &mut modules };
        *part += &format!("\n{}", link::module(library, &libraries)?);
    }
    let scratch = Scratch::new(&workspace.scratch)?;
    let used = squeeze::squeeze(&prune::prune(&solution, &modules, scratch.path())?)?;
    Ok(format!("{solution}\n{SIGNATURE} {problem}`.\n{}", used.trim_start()))
}

fn write(path: &Path, source: &str) -> Result<()> {
    let is_bundle = |old: String| old.lines().any(|line| line.starts_with(SIGNATURE));
    if !(path.is_file() && files::read_text(path).is_ok_and(is_bundle)) {
        files::check_replaceable(path, "bundle", &[SIGNATURE])?;
    }
    files::replace(path, source.as_bytes())
}
