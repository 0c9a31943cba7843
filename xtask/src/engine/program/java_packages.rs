//! Finds the other packages of a Java project, where `javac` would look for them.
//!
//! If `src/week1/Sum.java` says `package week1;`, then the packages count from `src`. So its
//! `import util.Reader;` means a class in the folder `src/util`.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::imports::read;
use super::snapshot::is_java;
use super::source::Source;
use super::words::words;
use crate::support::files;

/// The Java files in each of the user's packages that `source` imports from, however indirectly.
pub fn files_of_imported_packages(source: &Source) -> Vec<PathBuf> {
    let mut waiting: Vec<_> = source.files.iter().filter(|file| is_java(file)).cloned().collect();
    let mut seen = BTreeSet::new();
    let mut found = Vec::new();
    while let Some(file) = waiting.pop() {
        for folder in imported_folders(&file) {
            if seen.insert(folder.clone()) {
                let mut inner = files::children(&folder).unwrap_or_default();
                inner.retain(|file| is_java(file));
                found.extend_from_slice(&inner);
                waiting.extend(inner);
            }
        }
    }
    found
}

/// There are none unless `file` lies in the folder that its `package` line names.
fn imported_folders(file: &Path) -> Vec<PathBuf> {
    let text = read(file);
    let words = words(&text);
    let mut top = None;
    let mut folders = Vec::new();
    for statement in words.split(|word| *word == ";") {
        match (statement, top) {
            (["package", name @ ..], _) => top = top_of_packages(file, &as_path(name)),
            (["import", "static", name @ ..] | ["import", name @ ..], Some(top)) => {
                // The name goes on past the package, to a class and perhaps to one of its members.
                let path = top.join(as_path(name));
                let folder = path.ancestors().find(|folder| folder.is_dir());
                folders.extend(folder.filter(|folder| *folder != top).map(PathBuf::from));
            }
            _ => {}
        }
    }
    folders
}

fn top_of_packages<'a>(file: &'a Path, package: &Path) -> Option<&'a Path> {
    let folder = file.parent().filter(|folder| folder.ends_with(package))?;
    folder.ancestors().nth(package.iter().count())
}

/// Turns the words of `a.b.C` into `a/b/C`.
fn as_path(name: &[&str]) -> PathBuf {
    name.iter().filter(|word| word.starts_with(|c: char| c.is_alphabetic() || c == '_')).collect()
}
