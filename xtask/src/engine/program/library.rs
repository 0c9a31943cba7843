//! Lets a Rust source use a library crate that lies elsewhere, as the workspace's `gridcore` does.
//!
//! The library is compiled by the same `rustc` as the source, and is cached like any other build.

use std::ffi::OsString;
use std::path::Path;

use anyhow::{bail, Result};

use super::compile::Compilation;
use super::imports::read;
use super::language::Language;
use super::snapshot::Snapshot;
use super::source::Source;
use super::words::words;
use crate::engine::run::Runner;
use crate::support::{files, text};

/// Builds the language's library if `source` uses it, and gives the compiler's flags for it.
pub fn flags(runner: &mut Runner, source: &Source, cache: &Path) -> Result<Vec<OsString>> {
    let Some((name, root)) = &source.language.library else { return Ok(Vec::new()) };
    let folder = root.parent().unwrap_or(root);
    let is_rustc = |word: &&String| Path::new(word).file_stem() == Some("rustc".as_ref());
    let rustc = source.language.build.first().and_then(|command| command.first()).filter(is_rustc);
    let Some(rustc) = rustc.filter(|_| uses(source, name)) else { return Ok(Vec::new()) };

    let mut snapshot = Snapshot::default();
    for file in files::below(folder)? {
        snapshot.files.insert(file.strip_prefix(folder)?.into(), files::read(&file)?);
    }
    snapshot.layout.main = root.strip_prefix(folder)?.into();
    let mut command = vec![rustc.clone(), format!("--crate-name={name}")];
    let rest = ["--edition=2021", "-O", "--crate-type=rlib", "--out-dir={program}", "{main}"];
    command.extend(rest.map(String::from));
    let language = Language { build: vec![command], ..source.language.clone() };

    let compilation = Compilation::new(snapshot, &language, &[], cache)?;
    if let Some(message) = compilation.run(runner)? {
        bail!("{} does not compile:\n{}", text::path(folder), text::preview(&message).join("\n"));
    }
    let out_dir =
        compilation.snapshot.layout.build_command(&["{program}".into()], &compilation.folder);
    let mut flag = OsString::from(format!("--extern={name}="));
    flag.push(Path::new(&out_dir[0]).join(format!("lib{name}.rlib")));
    Ok(vec![flag])
}

/// A bundled solution has a module of that name, and needs no library.
fn uses(source: &Source, name: &str) -> bool {
    let text: String = source.files.iter().map(|file| read(file) + "\n").collect();
    let words = words(&text);
    words.contains(&name) && !words.windows(2).any(|pair| pair == ["mod", name])
}
