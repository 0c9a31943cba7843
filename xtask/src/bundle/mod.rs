//! `cargo xtask bundle`: a problem's binary and the workspace libraries it needs, as one file.
//!
//! Each library becomes a module. All features are off, which leaves the contest path.

mod cfg;
mod inline;
mod survey;
mod trial;

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{bail, Context, Result};

use self::inline::Crate;
use crate::console::Console;
use crate::workspace::{stdout_of, Package, Workspace};
use crate::{files, text};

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
        files::check_replaceable(path, "bundle", SIGNATURE)?;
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
    let names =
        |of: &[&Package]| Vec::from_iter(of.iter().filter_map(|it| Some(it.library.clone()?.0)));
    let main = Crate { module: None, libraries: &names(&libraries) };
    let mut source =
        format!("{SIGNATURE} {problem}`. Build it with `rustc --edition 2021 -O`.\n\n");
    source += &inline::indent(&main.inline(&package.binaries[problem])?, 0)?;
    for library in &libraries {
        let Some((name, root)) = &library.library else { continue };
        // To any other crate, a library's name may be that of a module of its own.
        let mut needed = libraries.clone();
        needed.retain(|other| library.needs.contains(&other.name));
        let body = Crate { module: Some(name), libraries: &names(&needed) }.inline(root)?;
        source += "\n// Not every binary needs all of a library.\n";
        source += "#[allow(dead_code, unused_imports)]\n";
        source += &format!("mod {name} {}\n", inline::block(&body)?);
    }
    Ok(source)
}

/// Adds `package` and all that it needs to `found`.
fn collect_libraries<'a>(
    package: &'a Package,
    workspace: &'a Workspace,
    found: &mut Vec<&'a Package>,
) -> Result<()> {
    if found.iter().any(|known| known.name == package.name) {
        return Ok(());
    }
    found.push(package);
    for name in &package.needs {
        let Some(other) = workspace.packages.iter().find(|other| other.name == *name) else {
            bail!("a bundle can use no crate, so {} must make {name} optional", package.name);
        };
        collect_libraries(other, workspace, found)?;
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
    trial::passes(problem, &binary, &binary, workspace, console)
}

fn compile(file: &Path, binary: &Path) -> Result<String> {
    let mut rustc = Command::new(std::env::var_os("RUSTC").unwrap_or("rustc".into()));
    stdout_of(
        rustc
            .args(["--edition=2021", "-O", "--deny=warnings", "--crate-name=main", "-o"])
            .args([binary, file]),
    )
}
