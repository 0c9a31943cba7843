//! The files that a source file needs beside it, as far as its text tells.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use super::words::{self, words};
use crate::{files, text};

/// Where a C or C++ project keeps its headers. The language table passes the same to the compiler.
const HEADER_FOLDERS: [&str; 3] = ["", "include", "../include"];

/// The files of one program.
#[derive(Default)]
pub struct Parts {
    /// Those that are handed to the compiler.
    pub units: BTreeSet<PathBuf>,
    /// Those, and all that they include or import.
    pub files: BTreeSet<PathBuf>,
}

/// `units`, and all that they need from near them, however indirectly.
pub fn parts(units: &[PathBuf]) -> Parts {
    let mut parts = Parts { units: units.iter().cloned().collect(), files: BTreeSet::new() };
    let mut waiting = units.to_vec();
    while let Some(file) = waiting.pop() {
        if parts.files.insert(file.clone()) {
            let source = read(&file);
            let imported = imported(&file, &source);
            let linked = linked(&file, &source, &imported);
            parts.units.extend(linked.iter().cloned());
            waiting.extend(imported.into_iter().chain(linked));
        }
    }
    parts
}

/// A source file's text, or none if it cannot be read. The build will say why.
pub fn read(file: &Path) -> String {
    String::from_utf8_lossy(&text::decode(fs::read(file).unwrap_or_default())).into()
}

/// `path` with its folder spelled one way, so that a file is known when it is met again.
pub fn located(path: &Path) -> Option<PathBuf> {
    Some(fs::canonicalize(Path::new(".").join(path.parent()?)).ok()?.join(path.file_name()?))
}

/// What `file` includes or imports. A name that is no file here belongs to the language's library.
pub fn imported(file: &Path, source: &str) -> Vec<PathBuf> {
    let extension = file.extension().unwrap_or_default().to_string_lossy().to_ascii_lowercase();
    let mut paths = Vec::new();
    for line in source.lines().map(str::trim) {
        let names = match extension.as_str() {
            "py" | "py2" | "py3" => python(line),
            "rs" => rust(line, &file.file_stem().unwrap_or_default().to_string_lossy()),
            "js" => javascript(line),
            _ => included(line),
        };
        for path in names.iter().map(|name| file.with_file_name(name)) {
            // Only a Python package is imported as a whole folder.
            if path.is_dir() && extension.starts_with("py") {
                let inner = files::below(&path).unwrap_or_default().into_iter();
                paths.extend(inner.filter(|inner| inner.extension() == file.extension()));
            } else if path.is_file() {
                paths.push(path);
            }
        }
    }
    paths.iter().filter_map(|path| located(path)).filter(|path| path != file).collect()
}

/// What is compiled beside `file`: the Java classes that it names, or the bodies of its headers.
fn linked(file: &Path, source: &str, imported: &[PathBuf]) -> Vec<PathBuf> {
    let mut paths = Vec::new();
    if file.extension().is_some_and(|extension| extension == "java") {
        let own = words::defined_names(source);
        let names: BTreeSet<_> = words(source)
            .into_iter()
            .filter(|word| word.len() > 1 || word.starts_with(char::is_alphabetic))
            .collect();
        paths.extend(
            names.difference(&own).map(|class| file.with_file_name(format!("{class}.java"))),
        );
    }
    let is_header = |path: &&PathBuf| {
        path.extension().is_some_and(|it| ["h", "hh", "hpp"].iter().any(|header| it == *header))
    };
    for header in imported.iter().filter(is_header) {
        let body = header.with_extension(file.extension().unwrap_or_default());
        paths.extend([file.with_file_name(body.file_name().unwrap_or_default()), body]);
    }
    // With a `main` of its own, it is another program that happens to have the name.
    paths.retain(|path| {
        path != file
            && !imported.contains(path)
            && path.is_file()
            && !words::defines(&read(path), "main")
    });
    paths
}

/// From `#include "name"` or `#include <name>`.
fn included(line: &str) -> Vec<String> {
    let rest = line.strip_prefix('#').and_then(|rest| rest.trim_start().strip_prefix("include"));
    match rest.and_then(|rest| rest.split(['"', '<', '>']).nth(1)) {
        Some(name) if name.contains('.') => HEADER_FOLDERS
            .iter()
            .map(|folder| Path::new(folder).join(name).to_string_lossy().into())
            .collect(),
        _ => Vec::new(),
    }
}

/// From `import a, b.c as d`, `from a import b` or `from . import a`.
fn python(line: &str) -> Vec<String> {
    let modules = match line.split_once(' ') {
        Some(("import" | "from", modules)) => {
            modules.trim_start_matches(". import").split([',', ';'])
        }
        _ => return Vec::new(),
    };
    let names =
        modules.filter_map(|module| module.trim_start_matches([' ', '.']).split([' ', '.']).next());
    names
        .filter(|name| !name.is_empty())
        .flat_map(|name| [format!("{name}.py"), name.into()])
        .collect()
}

/// From `mod name;`, `#[path = "name"]` or `include!("name")`, in the file `own.rs`.
fn rust(line: &str, own: &str) -> Vec<String> {
    let module = line.split_once("mod ").and_then(|(_, rest)| rest.split_once(';'));
    match module {
        Some((name, _)) if !line.contains('"') => {
            let places = [format!("{name}.rs"), format!("{name}/mod.rs")];
            places.into_iter().flat_map(|place| [format!("{own}/{place}"), place]).collect()
        }
        _ if line.contains("include") || line.starts_with("#[path") => {
            Vec::from_iter(line.split('"').nth(1).map(String::from))
        }
        _ => Vec::new(),
    }
}

/// From `require("./name")` or `import a from "./name.js"`.
fn javascript(line: &str) -> Vec<String> {
    let is_import = line.contains("require(") || line.starts_with("import");
    let names = line
        .split(['"', '\''])
        .filter(|part| is_import && (part.starts_with("./") || part.starts_with("../")));
    names.flat_map(|name| [name.into(), format!("{name}.js")]).collect()
}
