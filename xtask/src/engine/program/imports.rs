//! The files that a source file includes or imports, as far as its text tells.
//!
//! This decides which files are programs of their own, and what a file that stands alone is joined
//! to. For any other program it only adds files: one that it misses is still there.

use std::fs;
use std::path::{Path, PathBuf};

use crate::support::{files, text};

/// Where a C or C++ project keeps its headers. The language table passes the same to the compiler.
const HEADER_FOLDERS: [&str; 3] = ["", "include", "../include"];

/// A name that a source file asks for, and a file of the user's own that goes by it.
pub struct Import {
    pub name: String,
    pub file: PathBuf,
}

/// A source file's text, or none if it cannot be read. The build will say why.
pub fn read(file: &Path) -> String {
    String::from_utf8_lossy(&text::decode(fs::read(file).unwrap_or_default())).into()
}

/// What `file` includes or imports. A name is looked for in its folder, and in each folder above
/// that up to `top`. A name that is no file there belongs to the language's library.
pub fn imported(file: &Path, source: &str, top: &Path) -> Vec<Import> {
    let extension = file.extension().unwrap_or_default().to_string_lossy().to_ascii_lowercase();
    let mut wanted = Vec::new();
    for line in source.lines().map(str::trim) {
        match extension.as_str() {
            "py" | "py2" | "py3" => wanted.extend(line.split([';', ':']).flat_map(python)),
            "rs" => wanted.extend(rust(line, file)),
            "js" | "mjs" | "cjs" => wanted.extend(javascript(line)),
            _ => wanted.extend(included(line)),
        }
    }
    let mut imports = Vec::new();
    for Wanted { name, paths } in wanted {
        for folder in file.ancestors().skip(1) {
            let found: Vec<_> = paths.iter().flat_map(|it| at(&folder.join(it), file)).collect();
            let is_last = !found.is_empty() || folder == top || !folder.starts_with(top);
            imports.extend(found.into_iter().map(|file| Import { name: name.clone(), file }));
            if is_last {
                break;
            }
        }
    }
    imports
}

/// Whether `file` imports the Python file `module` by its name, wherever the two lie.
pub fn imports_module(file: &Path, module: &Path) -> bool {
    let source = read(file);
    let mut wanted = source.split(['\n', '\r', ';', ':']).flat_map(python);
    wanted.any(|it| it.paths.iter().any(|path| module.ends_with(path)))
}

/// A name in an import, and the paths at which its file may lie. One that ends in `/` is a folder.
struct Wanted {
    name: String,
    paths: Vec<String>,
}

/// The file at `path`, or the files of a Python package there. `importer` itself is left out.
fn at(path: &Path, importer: &Path) -> Vec<PathBuf> {
    let mut found = Vec::new();
    if path.is_file() {
        found.push(path.to_owned());
    } else if path.as_os_str().as_encoded_bytes().ends_with(b"/") {
        found = files::below(path).unwrap_or_default();
        found.retain(|inner| inner.extension() == importer.extension());
    }
    found.iter().filter_map(|path| files::located(path)).filter(|path| path != importer).collect()
}

/// The files that `source` names by a path that leads up, as in `"$here/../lib/compare.sh"`.
pub fn named_above(file: &Path, source: &str) -> Vec<PathBuf> {
    let is_in_path = |c: char| c.is_alphanumeric() || "./_-+".contains(c);
    let mut found = Vec::new();
    for (start, _) in source.match_indices("../").filter(|(at, _)| !source[..*at].ends_with("../"))
    {
        let name = source[start..].split(|c| !is_in_path(c)).next().unwrap_or_default();
        let path = file.with_file_name(name);
        if path.is_file() {
            found.extend(files::located(&path));
        }
    }
    found
}

/// Reads `#include "name"` or `#include <name>`.
fn included(line: &str) -> Option<Wanted> {
    let rest = line.strip_prefix('#')?.trim_start().strip_prefix("include")?;
    // A name with no extension is one of the standard library's.
    let name = rest.split(['"', '<', '>']).nth(1).filter(|name| name.contains('.'))?;
    let in_folder = |folder| Path::new(folder).join(name).to_string_lossy().into();
    Some(Wanted { name: name.into(), paths: HEADER_FOLDERS.map(in_folder).into() })
}

/// Reads `import a, b.c as d`, `from a import b` or `from . import a`.
fn python(statement: &str) -> Vec<Wanted> {
    let modules = match statement.trim_start().split_once(' ') {
        Some(("import", modules)) => modules,
        Some(("from", rest)) => match rest.split_once(" import") {
            Some((module, names)) if module.trim_matches([' ', '.']).is_empty() => names,
            _ => rest.split(',').next().unwrap_or_default(),
        },
        _ => return Vec::new(),
    };
    let mut wanted = Vec::new();
    for module in modules.split(',') {
        let mut parts = module.trim_start_matches([' ', '.', '(']).split([' ', '.', ')', '#']);
        if let Some(name) = parts.next().filter(|name| !name.is_empty()) {
            let paths = vec![format!("{name}.py"), format!("{name}/")];
            wanted.push(Wanted { name: name.into(), paths });
        }
    }
    wanted
}

/// Reads `mod name;`, `#[path = "name"]` or `include!("name")`, in `file`.
fn rust(line: &str, file: &Path) -> Option<Wanted> {
    if line.contains('"') {
        let names_a_file = line.contains("include") || line.starts_with("#[path");
        let name = line.split('"').nth(1).filter(|name| names_a_file && !name.ends_with('/'))?;
        return Some(Wanted { name: name.into(), paths: vec![name.into()] });
    }
    let (name, _) = line.split_once("mod ")?.1.split_once(';')?;
    let own = file.file_stem()?.to_string_lossy();
    let places = [format!("{name}.rs"), format!("{name}/mod.rs")];
    let paths = places.into_iter().flat_map(|place| [format!("{own}/{place}"), place]).collect();
    Some(Wanted { name: name.into(), paths })
}

/// Reads each `"./name"` and `"../name"`, as `require` and `import` take them.
fn javascript(line: &str) -> Vec<Wanted> {
    let mut wanted = Vec::new();
    for name in line.split(['"', '\'', '`']).skip(1) {
        if name.starts_with("./") || name.starts_with("../") {
            let name = name.trim_end_matches('/');
            let paths = ["", ".js", ".json", "/index.js"].map(|end| format!("{name}{end}"));
            wanted.push(Wanted { name: name.into(), paths: paths.into() });
        }
    }
    wanted
}
