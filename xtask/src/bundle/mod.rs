//! `cargo xtask bundle`: a problem's binary and the workspace libraries it needs, as one file.
//!
//! Each library becomes a module. All features are off, which leaves the contest path.

mod cfg;
mod inline;
mod survey;

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{bail, ensure, Context, Result};

use self::inline::Crate;
use crate::console::Console;
use crate::data::Selection;
use crate::shell::CommandLine;
use crate::workspace::{stdout_of, Package, Workspace};
use crate::{files, judge, text};

/// DMOJ's limit on a submission.
const MAX_CHARACTERS: usize = 65_536;
const SIGNATURE: &str = "// Made by `cargo xtask bundle";

#[derive(clap::Args)]
pub struct Args {
    problem: String,
    /// Write to FILE, which must be new or an earlier bundle [default: standard output]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Also compile it with plain rustc, and judge it on the contest cases
    #[arg(long)]
    check: bool,
}

pub fn run(args: &Args, workspace: &Workspace, console: &Console) -> Result<bool> {
    let problem = args.problem.trim_end_matches('/');
    let source = bundle(problem, workspace)?;
    let length = source.chars().count();
    let console = if let Some(path) = &args.output {
        let old = if path.is_file() { files::read(path)? } else { Vec::new() };
        let is_ours = old.is_empty() || old.starts_with(SIGNATURE.as_bytes());
        ensure!(
            is_ours,
            "{} exists and is not a bundle; remove it or name another file",
            text::path(path)
        );
        files::replace(path, source.as_bytes())?;
        console.say(format_args!("wrote {} ({length} characters)", text::path(path)))?;
        console
    } else {
        std::io::stdout().write_all(source.as_bytes()).context("cannot write the bundle")?;
        &Console::stderr()
    };
    if length > MAX_CHARACTERS {
        console.say(format_args!(
            "the bundle has {length} characters, and DMOJ takes {MAX_CHARACTERS}"
        ))?;
    }
    Ok(!args.check || (check(problem, &source, workspace, console)? && length <= MAX_CHARACTERS))
}

fn bundle(problem: &str, workspace: &Workspace) -> Result<String> {
    let package = workspace.package_of(problem)?;
    let mut libraries = Vec::new();
    collect_libraries(package, workspace, &mut libraries)?;
    let names: Vec<_> = libraries.iter().map(|(name, _)| name.as_str()).collect();
    let mut source =
        format!("{SIGNATURE} {problem}`. Build it with `rustc --edition 2021 -O`.\n\n");
    let main = Crate { module: None, libraries: &names }.inline(&package.binaries[problem])?;
    source += &inline::indent(&main, 0)?;
    for (name, root) in &libraries {
        let body = Crate { module: Some(name), libraries: &names }.inline(root)?;
        source +=
            "\n// A library has more than one binary needs.\n#[allow(dead_code, unused_imports)]\n";
        source += &format!("mod {name} {}\n", inline::block(&body)?);
    }
    Ok(source)
}

fn collect_libraries<'a>(
    package: &'a Package,
    workspace: &'a Workspace,
    found: &mut Vec<&'a (String, PathBuf)>,
) -> Result<()> {
    found.extend(package.library.as_ref().filter(|library| !found.contains(library)));
    for name in &package.needs {
        match workspace.packages.iter().find(|other| other.name == *name) {
            Some(other) => collect_libraries(other, workspace, found)?,
            None => bail!(
                "{} needs the crate {name}, and a bundle can \
                 have none; make it optional, behind a feature",
                package.name
            ),
        }
    }
    Ok(())
}

fn check(problem: &str, source: &str, workspace: &Workspace, console: &Console) -> Result<bool> {
    let binary = workspace.scratch.join("bundle").join(problem);
    let file = files::named(&binary, "rs");
    files::replace(&file, source.as_bytes())?;
    if let Err(error) = compile(&file, &binary) {
        console.say(format_args!("the bundle does not compile cleanly: {error:#}"))?;
        return Ok(false);
    }
    let selection = Selection { filters: vec![problem.into()], data: None };
    let cmd = CommandLine { typed: crate::shell::quote(&binary), words: vec![binary.into()] };
    judge::run(&judge::Args { selection, cmd: Some(cmd), ..Default::default() }, workspace, console)
}

fn compile(file: &Path, binary: &Path) -> Result<String> {
    let mut rustc = Command::new(std::env::var_os("RUSTC").unwrap_or("rustc".into()));
    stdout_of(
        rustc
            .args(["--edition=2021", "-O", "--deny=warnings", "--crate-name=main", "-o"])
            .args([binary, file]),
    )
}
