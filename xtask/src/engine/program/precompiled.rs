//! A precompiled `bits/stdc++.h`, which saves most of the time that g++ takes for a solution.
//!
//! All builds with the same compiler and flags share one. No build waits for it: the first that
//! could have used it starts a process that makes it, and that may end after the judge does.
//!
//! The folder that holds it is added last to the compiler's search path. g++ takes `NAME.gch`
//! there in place of `NAME`, and passes over one that does not fit its flags.

use std::collections::{BTreeSet, HashSet};
use std::ffi::OsString;
use std::path::{self, Path, PathBuf};
use std::process::{Command, Stdio};
use std::{fs, thread};

use super::dependencies::Dependencies;
use super::language::Language;
use super::snapshot::Snapshot;
use super::toolchain::Toolchain;
use crate::support::hash::Hasher;
use crate::support::{cache, files};

/// Runs the compiler in the draft folder, and renames that to `$0` only if all went well. So no
/// build ever sees half a header. A draft that is interrupted removes itself. One that failed is
/// emptied and stays, so that the next build does not try again.
const MAKE: &str = r#"
    draft=$PWD
    trap 'rm -rf "$draft"; exit 1' HUP INT TERM
    ulimit -t 120
    nice -n 19 "$@" && mv "$draft" "$0" || rm -rf "$draft"/*
"#;

pub struct Header<'a> {
    name: &'a str,
    build: &'a [String],
    toolchain: &'a Toolchain,
    cache: &'a Path,
    folder: PathBuf,
}

impl<'a> Header<'a> {
    /// The language's header, if every unit of the program includes it before anything else.
    ///
    /// A `#define` or a `#pragma` above it could change what the header means.
    pub fn for_source(
        snapshot: &Snapshot,
        language: &'a Language,
        build: &'a [String],
        toolchain: &'a Toolchain,
        cache: &'a Path,
    ) -> Option<Self> {
        let name = language.precompile.as_deref().filter(|_| cfg!(unix))?;
        let is_gcc = build[0].contains("g++") && !build[0].contains("clang");
        let starts_with_it = |unit| {
            snapshot
                .files
                .get(unit)
                .is_some_and(|it| first_includes(&String::from_utf8_lossy(it), name))
        };
        if !is_gcc || !snapshot.layout.units.iter().all(starts_with_it) {
            return None;
        }
        let mut hasher = Hasher::default();
        hasher.add(name).add(format!("{build:?}")).add(toolchain.name());
        let folder = path::absolute(cache.join("headers").join(hasher.finish())).ok()?;
        Some(Self { name, build, toolchain, cache, folder })
    }

    /// The flags that make the compiler use it, and the files that it was made from. Gives `None`
    /// until it has been made, and wherever it could differ from the header itself.
    pub fn ready_for(&self, snapshot: &Snapshot) -> Option<(Vec<OsString>, BTreeSet<PathBuf>)> {
        let started = fs::metadata(self.folder.join(self.name)).ok()?.modified().ok()?;
        let read = Dependencies::of(&self.folder).or_else(|| {
            let listed = Dependencies::listed_in(&self.folder, self.cache);
            Dependencies::record(listed, started, &self.folder).ok()
        })?;
        if !read.are_unchanged() {
            let _ = cache::discard(&self.folder, self.cache);
            return None;
        }
        // One of the program's own files might take the place of a header of the same name.
        let names: HashSet<_> = read.files.iter().map(|file| file.file_name()).collect();
        if snapshot.files.keys().any(|own| names.contains(&own.file_name())) {
            return None;
        }
        cache::mark_as_used(&self.folder);
        Some((vec!["-I".into(), self.folder.clone().into()], read.files))
    }

    /// Starts to make the header, unless it is made or being made. If that fails, builds are only
    /// as slow as they were.
    pub fn prepare_in_background(&self) {
        let draft = self.folder.with_extension(cache::DRAFT);
        // Only one process can make the folder, so only one goes on.
        if self.folder.is_dir()
            || files::create_parent(&draft).and_then(|()| fs::create_dir(&draft)).is_err()
        {
            return;
        }
        // A source that includes the header a second time is sent on to the real one.
        let forward = format!("#pragma GCC system_header\n#include_next <{}>\n", self.name);
        if files::put(&draft.join(self.name), forward.as_bytes()).is_err() {
            return;
        }
        let mut shell = Command::new("sh");
        shell.args(["-c", MAKE]).arg(&self.folder).args(self.command()).current_dir(&draft);
        let mut environment = self.toolchain.environment().clone();
        Dependencies::ask_for_list(&mut environment);
        shell.env_clear().envs(environment.variables);
        shell.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
        if let Ok(mut child) = shell.spawn() {
            // Under `--watch` the judge lives on, and must collect its child.
            let _ = thread::Builder::new().spawn(move || child.wait());
        }
    }

    /// The language's own command, with the header in place of the source.
    fn command(&self) -> Vec<String> {
        let mut words = Vec::new();
        for word in self.build {
            if word == "{files}" || word == "{main}" {
                words.extend(["-c", "-x", "c++-header", self.name].map(String::from));
            } else {
                words.push(word.replace("{program}", &format!("{}.gch", self.name)));
            }
        }
        // In the draft folder, this flag would lead the header to include itself.
        words.retain(|word| word != "-I.");
        words
    }
}

/// Whether the first thing in `source` is `#include <name>`.
fn first_includes(source: &str, name: &str) -> bool {
    let line = without_leading_comments(source).lines().next().unwrap_or_default();
    let line: String = line.split_whitespace().collect();
    [format!("#include<{name}>"), format!("#include\"{name}\"")]
        .iter()
        .any(|it| line.starts_with(it))
}

fn without_leading_comments(source: &str) -> &str {
    let mut rest = source.trim_start();
    while rest.starts_with("//") || rest.starts_with("/*") {
        let end = if rest.starts_with("//") { "\n" } else { "*/" };
        rest = rest[2..].split_once(end).map_or("", |(_, after)| after).trim_start();
    }
    rest
}
