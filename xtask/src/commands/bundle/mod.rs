//! `cargo xtask bundle`: a problem's solution and what it uses of its libraries, as one file.
//!
//! `inline` reads each crate as one text. `link` makes modules of the libraries, `prune` leaves out
//! what is unused, and `tokens` shortens the rest.

mod inline;
mod link;
mod prune;
mod tokens;

use std::ffi::OsString;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::{env, fs};

use anyhow::{Context, Result};

use crate::commands::flags::{Overrides, Selection, Solution};
use crate::commands::home::Home;
use crate::commands::judging;
use crate::commands::judging::Options;
use crate::commands::workspace::{rustc, stdout_of, Workspace};
use crate::present::console::Console;
use crate::support::parallel::Jobs;
use crate::support::scratch::Scratch;
use crate::support::shell::{quote, CommandLine};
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
    Ok(passes(problem, &source, workspace, console)? && length <= MAX_CHARACTERS)
}

fn bundle(problem: &str, workspace: &Workspace) -> Result<String> {
    let (root, libraries) = link::gather(problem, workspace)?;
    let (mut solution, mut modules) = (link::root(&root, &libraries)?, String::new());
    for library in &libraries {
        let part = if library.is_own { &mut solution } else { &mut modules };
        *part += &format!("\n{}", link::module(library, &libraries)?);
    }
    let scratch = Scratch::new(&workspace.scratch)?;
    let used = tokens::squeeze(&prune::prune(&solution, &modules, scratch.path())?)?;
    Ok(format!("{solution}\n{SIGNATURE} {problem}`.\n{}", used.trim_start()))
}

fn write(path: &Path, source: &str) -> Result<()> {
    let is_bundle = |old: String| old.lines().any(|line| line.starts_with(SIGNATURE));
    if !(path.is_file() && files::read_text(path).is_ok_and(is_bundle)) {
        files::check_replaceable(path, "bundle", &[SIGNATURE])?;
    }
    files::replace(path, source.as_bytes())
}

/// Whether `source` builds and passes the contest cases of `problem`. A warning is shown, and fails
/// nothing, as on an online judge.
pub fn passes(
    problem: &str,
    source: &str,
    workspace: &Workspace,
    console: &Console,
) -> Result<bool> {
    let folder = workspace.scratch.join("bundle");
    let lasting_binary = folder.join(format!("{problem}{}", env::consts::EXE_SUFFIX));
    let lasting_source = files::named(&folder.join(problem), "rs");
    files::replace(&lasting_source, source.as_bytes())?;

    // Another run may replace those two at any moment, so this one works in a folder of its own.
    let own_folder = Scratch::new(&workspace.scratch)?;
    let file = files::named(&own_folder.path().join(problem), "rs");
    let binary = file.with_extension(env::consts::EXE_EXTENSION);
    files::create(&file, source.as_bytes())?;

    // The binary of the last edition is the one that is judged. Its warnings are shown, and the
    // other's would only repeat them.
    for (edition, flag) in [("2024", "--cap-lints=allow"), ("2021", "-Copt-level=3")] {
        let mut rustc = rustc();
        rustc.args(["--edition", edition, "--crate-name=main"]);
        rustc.arg(flag).arg(remap(own_folder.path(), &folder));
        if let Err(error) = stdout_of(rustc.arg("-o").args([&binary, &file])) {
            console
                .say(format_args!("the bundle does not compile as edition {edition}: {error:#}"))?;
            return Ok(false);
        }
    }
    console.say("built as editions 2021 and 2024")?;

    let draft = own_folder.path().join(".draft");
    fs::copy(&binary, &draft)
        .and_then(|_| fs::rename(&draft, &lasting_binary))
        .with_context(|| format!("cannot write {}", text::path(&lasting_binary)))?;
    passes_its_cases(problem, &binary, &lasting_binary, workspace, console)
}

/// The flag that makes rustc's messages, and panics, name a file in `shown` for one in `real`.
fn remap(real: &Path, shown: &Path) -> OsString {
    let words =
        ["--remap-path-prefix=".as_ref(), real.as_os_str(), "=".as_ref(), shown.as_os_str()];
    words.into_iter().collect()
}

/// Whether `binary` passes the contest cases of `problem`. It may be gone after this run, so the
/// report names `lasting_copy` in its place.
fn passes_its_cases(
    problem: &str,
    binary: &Path,
    lasting_copy: &Path,
    workspace: &Workspace,
    console: &Console,
) -> Result<bool> {
    let command = CommandLine { typed: quote(lasting_copy), words: vec![binary.into()] };
    let options = Options {
        selection: &Selection { filters: vec![problem.into()], data: None },
        solution: Solution::Command(command),
        overrides: &Overrides::default(),
        jobs: Jobs::default(),
        verbose: false,
        fail_fast: false,
        debug: false,
        bless: None,
    };
    judging::judge(&options, &Home::of(workspace), console)?.conclude(false, console)
}
