//! A precompiled `bits/stdc++.h`, which saves most of the time that g++ takes for a solution.
//!
//! All builds with the same compiler and flags share one. No build waits for it: the first that
//! could have used it starts a process that makes it, and that may end after the judge does.
//!
//! The folder that holds it is added last to the compiler's search path. g++ takes `NAME.gch`
//! there in place of `NAME`, and passes over one that does not fit its flags.

use std::ffi::OsString;
use std::fs;
use std::path::{self, Path, PathBuf};
use std::process::{Command, Stdio};
use std::thread;

use super::installed::hash_compilers;
use super::language::Language;
use super::snapshot::Snapshot;
use super::words::without_leading_comments;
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
        cache: &Path,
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
        hasher.add(name).add(format!("{build:?}"));
        hash_compilers(language, cache, &mut hasher);
        let folder = path::absolute(cache.join("headers").join(hasher.finish())).ok()?;
        Some(Self { name, build, folder })
    }

    /// What to add to the compiler's command. There is nothing until the header has been made.
    pub fn flags(&self) -> Vec<OsString> {
        if !self.folder.is_dir() {
            return Vec::new();
        }
        cache::mark_as_used(&self.folder);
        vec!["-I".into(), self.folder.clone().into()]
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
            } else if word != "-I." {
                words.push(word.replace("{program}", &format!("{}.gch", self.name)));
            }
        }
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
