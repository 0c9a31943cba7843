//! Finds the files that a C, C++ or Java program may have to be linked with.
//!
//! Nothing imports such a helper, so this goes by the names that it defines. That is only a
//! suggestion: a file is built with its helpers only after it has failed to build without them.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::imports::read;
use super::snapshot::is_java;
use super::source::{Reach, Source};
use super::words::{defined_names, defines, used_names};

/// Those of `candidates` that `source` seems to need, however indirectly.
pub fn likely_helpers(source: &Source, candidates: &[PathBuf]) -> Vec<PathBuf> {
    let Some(entry) = &source.language.entry else { return Vec::new() };
    let mut waiting = Vec::new();
    for path in candidates {
        if source.language.has_source(path) && !source.files.contains(path) {
            waiting.push((path, read(path)));
        }
    }
    // With a `main` of its own, a file is another program. But a Java class often has one to test
    // itself, so it may still be a helper, unless it could be a classmate's.
    let may_have_main = |path: &Path| source.reach != Reach::Alone && is_java(path);
    waiting.retain(|(path, text)| may_have_main(path) || !defines(text, entry));

    let mut joined = source.clone();
    let mut helpers = Vec::new();
    while !waiting.is_empty() {
        let text: String = joined.files.iter().map(|file| read(file) + "\n").collect();
        let lacking = &used_names(&text) - &defined_names(&text);
        // `add.c` is taken before `old_add.c`, which defines the same names.
        let is_named =
            |path: &Path| is_body_of_a_header(path, &joined.files) || is_class(path, &lacking);
        let by_name = waiting.iter().position(|(path, _)| is_named(path));
        let by_text = || {
            waiting
                .iter()
                .position(|(_, it)| !defines(it, entry) && !defined_names(it).is_disjoint(&lacking))
        };
        let Some(index) = by_name.or_else(by_text) else { break };
        let (path, _) = waiting.remove(index);
        joined = joined.with_units([path.clone()]);
        helpers.push(path.clone());
    }
    helpers
}

/// Whether `path` is, say, `add.c`, where `files` hold an `add.h`.
fn is_body_of_a_header(path: &Path, files: &BTreeSet<PathBuf>) -> bool {
    files.iter().any(|file| {
        let is_header =
            matches!(file.extension().and_then(|it| it.to_str()), Some("h" | "hh" | "hpp"));
        is_header && file.file_stem() == path.file_stem()
    })
}

/// Whether `path` is the Java file of a class with one of these `names`.
fn is_class(path: &Path, names: &BTreeSet<&str>) -> bool {
    let stem = path.file_stem().unwrap_or_default().to_string_lossy();
    is_java(path) && names.contains(stem.as_ref())
}
