//! The files that a source file needs beside it.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use crate::{files, text};

/// `files`, and all that they include or import from near them, however indirectly.
pub fn with_imports(files: &[PathBuf]) -> BTreeSet<PathBuf> {
    let mut found = BTreeSet::new();
    let mut waiting = files.to_vec();
    while let Some(file) = waiting.pop() {
        if found.insert(file.clone()) {
            waiting.extend(imports(&file));
        }
    }
    found
}

/// What `file` names directly. A name that is no file here belongs to the language's library.
pub fn imports(file: &Path) -> Vec<PathBuf> {
    let source = text::decode(fs::read(file).unwrap_or_default());
    let extension = file.extension().unwrap_or_default().to_string_lossy().to_ascii_lowercase();
    let mut paths = Vec::new();
    for line in String::from_utf8_lossy(&source).lines().map(str::trim) {
        let names = match extension.as_str() {
            "py" | "py2" | "py3" => python(line),
            "rs" => rust(line, &file.file_stem().unwrap_or_default().to_string_lossy()),
            _ => Vec::from_iter(included(line)),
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
    paths.iter().filter_map(|path| located(path)).collect()
}

/// `path` with its folder spelled one way, so that a file is known when it is met again.
pub fn located(path: &Path) -> Option<PathBuf> {
    Some(fs::canonicalize(Path::new(".").join(path.parent()?)).ok()?.join(path.file_name()?))
}

/// From `#include "name"` or `#include <name>`.
fn included(line: &str) -> Option<String> {
    let rest = line.strip_prefix('#')?.trim_start().strip_prefix("include")?;
    Some(rest.split(['"', '<', '>']).nth(1)?.into()).filter(|name: &String| name.contains('.'))
}

/// From `import a, b.c as d` or `from a import b`.
fn python(line: &str) -> Vec<String> {
    let modules = match line.split_once(' ') {
        Some(("import" | "from", modules)) => modules.split([',', ';']),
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
