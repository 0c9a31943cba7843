//! Builds a crate's `contest.rs` as a program of its own, where the crate's binary is another one.
//!
//! Cargo knows no target for that file, so rustc is called directly. It is given the libraries that
//! cargo has just built for the binary, which leaves only the one file to compile.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};

use crate::commands::workspace::{rustc, CargoBuild, Package, Workspace};
use crate::support::hash::Hasher;
use crate::support::scratch::Scratch;
use crate::support::{files, text};

/// The `contest.rs` beside a binary's `main.rs`, if that is a program and not just a module.
pub fn beside(binary_root: &Path) -> Result<Option<PathBuf>> {
    let contest = binary_root.with_file_name("contest.rs");
    if !binary_root.ends_with("main.rs") || !contest.is_file() {
        return Ok(None);
    }
    let is_main =
        |item: &_| matches!(item, syn::Item::Fn(function) if function.sig.ident == "main");
    // A file with a syntax error counts as a program, so that building it reports the error.
    let file = syn::parse_file(&files::read_text(&contest)?);
    let is_module = file.is_ok_and(|file| !file.items.iter().any(is_main));
    Ok((!is_module).then_some(contest))
}

pub enum Compiled {
    /// The problem has no `contest.rs` apart from its binary.
    Absent,
    Program(PathBuf),
    /// Holds the compiler's message.
    Failed(Vec<u8>),
}

/// Compiles the `contest.rs` of `problem`, unless nothing has changed since the last time. The
/// problem's binary must be in `build`.
pub fn compile(problem: &str, build: &CargoBuild, workspace: &Workspace) -> Result<Compiled> {
    let package = workspace.package_of(problem)?;
    let folder = workspace.scratch.join("contest").join(build.profile.name()).join(problem);
    let program = folder.join("contest").with_extension(std::env::consts::EXE_EXTENSION);
    let (key_file, list_file) = (folder.join("key"), folder.join("contest.d"));

    // Cargo links the binary anew when a library or the toolchain changes, so its stamp stands for
    // those. The key is made before rustc runs, so that a file saved meanwhile is not missed.
    let mut key = Hasher::default();
    key.add_stamp(&build.binaries[problem]);
    let root = &package.binaries[problem];
    let mut sources = BTreeSet::from([root.with_file_name("contest.rs")]);
    sources.extend(listed_in(&list_file).iter().map(|file| workspace.root.join(file)));
    for source in sources {
        key.add(fs::read(source).unwrap_or_default());
    }
    let key = key.finish();
    if program.is_file() && fs::read_to_string(&key_file).is_ok_and(|stored| stored == key) {
        return Ok(Compiled::Program(program));
    }

    let Some(source) = beside(root)? else { return Ok(Compiled::Absent) };
    let draft = Scratch::new(&workspace.scratch)?;
    let mut command = command(&source, package, build, workspace);
    let output = command.arg("--out-dir").arg(draft.path()).output().context("cannot run rustc")?;
    if !output.status.success() {
        return Ok(Compiled::Failed(output.stderr));
    }
    for file in [&program, &list_file] {
        let made = draft.path().join(file.file_name().unwrap_or_default());
        files::create_parent(file)
            .and_then(|()| fs::rename(made, file))
            .with_context(|| format!("cannot write {}", text::path(file)))?;
    }
    files::replace(&key_file, key.as_bytes())?;
    Ok(Compiled::Program(program))
}

fn command(source: &Path, package: &Package, build: &CargoBuild, workspace: &Workspace) -> Command {
    let mut command = rustc();
    // Messages and panics then name the file as they do in a build by cargo.
    command
        .current_dir(&workspace.root)
        .arg(source.strip_prefix(&workspace.root).unwrap_or(source));
    // A bundle is made with `cfg(bundle)` set. Cargo has shown the warnings already.
    command.args(["--edition", &package.edition, "--cfg=bundle", "--cap-lints=allow"]);
    command
        .args(["--crate-name=contest", "--emit=link,dep-info"])
        .args(build.profile.rustc_flags());
    // Windows fixes a program's stack as it is linked. This reserves 1 GiB.
    if cfg!(all(windows, target_env = "msvc")) {
        command.arg("-Clink-arg=/STACK:0x40000000");
    } else if cfg!(windows) {
        command.arg("-Clink-arg=-Wl,--stack,0x40000000");
    }
    for (name, root) in workspace.libraries_for(package) {
        if let Some(library) = build.libraries.get(root) {
            command.arg(joined(&format!("--extern={name}="), library));
        }
    }
    let mut folders: Vec<_> = build.libraries.values().filter_map(|it| it.parent()).collect();
    folders.sort();
    folders.dedup();
    command.args(folders.into_iter().map(|folder| joined("-Ldependency=", folder)));
    command
}

fn joined(flag: &str, path: &Path) -> OsString {
    [flag.as_ref(), path.as_os_str()].into_iter().collect()
}

/// The files that rustc read, from its `dep-info` file. That has a line `FILE:` for each of them.
fn listed_in(dep_info: &Path) -> Vec<PathBuf> {
    let rules = fs::read_to_string(dep_info).unwrap_or_default();
    let files = rules.lines().filter_map(|line| line.strip_suffix(':'));
    files.map(|file| file.replace("\\ ", " ").into()).collect()
}
