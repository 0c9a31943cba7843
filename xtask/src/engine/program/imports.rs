//! The files that a source file needs beside it, as far as its text tells.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use super::words::{self, words};
use crate::support::{files, text};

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
    paths.iter().filter_map(|path| files::located(path)).filter(|path| path != file).collect()
}

/// What is compiled beside `file`: the Java classes that it names, or the bodies of its headers.
fn linked(file: &Path, source: &str, imported: &[PathBuf]) -> Vec<PathBuf> {
    let mut paths = bodies_of_headers(file, imported);
    if file.extension().is_some_and(|extension| extension == "java") {
        paths.extend(named_classes(file, source));
    }
    paths.retain(|path| path != file && !imported.contains(path) && path.is_file());
    // With a `main` of its own, it is another program that happens to have the name.
    paths.retain(|path| !words::defines(&read(path), "main"));
    paths
}

/// Where each name that a Java file does not define would lie, if it were a class.
fn named_classes(file: &Path, source: &str) -> Vec<PathBuf> {
    let mut names = BTreeSet::from_iter(words(source));
    names.retain(|word| word.len() > 1 || word.starts_with(char::is_alphabetic));
    let own = words::defined_names(source);
    names.difference(&own).map(|class| file.with_file_name(format!("{class}.java"))).collect()
}

/// Where the body of each header may lie: beside `file`, or beside the header.
fn bodies_of_headers(file: &Path, imported: &[PathBuf]) -> Vec<PathBuf> {
    let mut paths = Vec::new();
    for header in imported {
        if matches!(header.extension().unwrap_or_default().to_str(), Some("h" | "hh" | "hpp")) {
            let body = header.with_extension(file.extension().unwrap_or_default());
            paths.push(file.with_file_name(body.file_name().unwrap_or_default()));
            paths.push(body);
        }
    }
    paths
}

/// From `#include "name"` or `#include <name>`.
fn included(line: &str) -> Vec<String> {
    let Some(name) = included_name(line) else { return Vec::new() };
    let in_folder = |folder| Path::new(folder).join(name).to_string_lossy().into();
    HEADER_FOLDERS.map(in_folder).into()
}

fn included_name(line: &str) -> Option<&str> {
    let rest = line.strip_prefix('#')?.trim_start().strip_prefix("include")?;
    // A name with no extension is one of the standard library's.
    rest.split(['"', '<', '>']).nth(1).filter(|name| name.contains('.'))
}

/// From `import a, b.c as d`, `from a import b` or `from . import a`.
fn python(line: &str) -> Vec<String> {
    let Some(("import" | "from", modules)) = line.split_once(' ') else { return Vec::new() };
    let mut names = Vec::new();
    for module in modules.trim_start_matches(". import").split([',', ';']) {
        let module = module.trim_start_matches([' ', '.']);
        let name = module.split([' ', '.']).next().unwrap_or_default();
        if !name.is_empty() {
            names.extend([format!("{name}.py"), name.into()]);
        }
    }
    names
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
    if !line.contains("require(") && !line.starts_with("import") {
        return Vec::new();
    }
    let mut names = Vec::new();
    for name in line.split(['"', '\'']) {
        if name.starts_with("./") || name.starts_with("../") {
            names.extend([name.into(), format!("{name}.js")]);
        }
    }
    names
}
