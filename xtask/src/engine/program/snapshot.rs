//! A program's files as they were at one moment.
//!
//! The files are read once, and those very bytes both name the build and are compiled. So a save
//! at the wrong moment cannot put one program under another's name.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::fault::OwnFile;
use super::imports;
use super::places::{Layout, SOURCES};
use super::source::{Reach, Source};
use super::words::java_classes;
use crate::support::hash::Hasher;
use crate::support::{files, text};

#[derive(Default)]
pub struct Snapshot {
    /// The contents of each file, by its path from `top`.
    pub files: BTreeMap<PathBuf, Vec<u8>>,
    pub layout: Layout,
    /// The lowest folder that holds all the originals.
    top: PathBuf,
    /// The user's own source files. Those that a package includes are not among them.
    pub own_files: Vec<OwnFile>,
}

impl Snapshot {
    /// Reads the files of `source`, the `others` in its folder, and what a package includes.
    pub fn of(source: &Source, others: &[PathBuf]) -> Result<Self> {
        let holds_all = |folder: &&Path| source.files.iter().all(|file| file.starts_with(folder));
        let top = source.top.ancestors().find(holds_all);
        let top = top.context("its files have no folder in common")?;
        let mut snapshot = Self { top: top.into(), ..Self::default() };
        snapshot.layout = Layout {
            main: snapshot.name_of(&source.main),
            units: source.units.iter().map(|unit| snapshot.name_of(unit)).collect(),
            class: source.main.file_stem().unwrap_or_default().to_string_lossy().into(),
            working_folder: snapshot.name_of(working_folder(source, others)),
        };
        for path in source.files.iter().chain(others) {
            let contents = read(path, source, &source.terms.constants)?;
            snapshot.files.insert(snapshot.name_of(path), contents);
            snapshot.own_files.extend(snapshot.own_file(path, source));
        }
        snapshot.name_java_files(source);
        snapshot.add_included(source)?;
        snapshot.find_main_class(source);
        Ok(snapshot)
    }

    /// Reads those of `others` that it does not have yet, for a run to find beside the build.
    pub fn extras(&self, source: &Source, others: &[PathBuf]) -> Result<Self> {
        let mut extras = Self::default();
        for path in others {
            let name = self.name_of(path);
            if !self.files.contains_key(&name) && !source.files.contains(path) {
                extras.files.insert(name, read(path, source, &source.terms.constants)?);
                extras.own_files.extend(self.own_file(path, source));
            }
        }
        Ok(extras)
    }

    fn own_file(&self, path: &Path, source: &Source) -> Option<OwnFile> {
        let name = self.name_of(path);
        let is_code = source.files.contains(path) || source.language.has_code(path);
        let is_new = self.own_files.iter().all(|file| file.name != name);
        (is_code && is_new).then(|| OwnFile { built_as: name.clone(), name, path: path.into() })
    }

    fn name_of(&self, path: &Path) -> PathBuf {
        path.strip_prefix(&self.top).unwrap_or(path).into()
    }

    /// Java wants a file to be named after its public class, and to have no stray bytes even in a
    /// comment. People hand in files that break both rules.
    fn name_java_files(&mut self, source: &Source) {
        let is_alone = source.units.len() == 1 && source.included.is_empty();
        for unit in self.layout.units.iter_mut().filter(|unit| is_java(unit)) {
            let contents = self.files.remove(unit).unwrap_or_default();
            let text = String::from_utf8_lossy(&contents).into_owned();
            let class = java_classes(&text).public.or(is_alone.then(|| "Main".into()));
            if let Some(class) = class {
                let name = unit.with_file_name(format!("{class}.java"));
                if self.layout.main == *unit {
                    self.layout.main = name.clone();
                }
                for file in self.own_files.iter_mut().filter(|file| file.name == *unit) {
                    file.built_as = name.clone();
                }
                *unit = name;
            }
            self.files.insert(unit.clone(), text.into());
        }
    }

    /// As Kattis's format says, an included file replaces a solution's file of the same name.
    fn add_included(&mut self, source: &Source) -> Result<()> {
        let folder = self.name_of(&source.top);
        for (name, path) in &source.included {
            let name = folder.join(name);
            self.files.insert(name.clone(), read(path, source, &source.terms.included_constants)?);
            self.own_files.retain(|file| file.built_as != name);
            if source.language.has_source(&name) && !self.layout.units.contains(&name) {
                self.layout.units.push(name);
            }
        }
        if let Some(driver) = source.driver() {
            self.layout.main = folder.join(driver);
        }
        Ok(())
    }

    fn find_main_class(&mut self, source: &Source) {
        let layout = &mut self.layout;
        let stated = source.terms.entrypoint.as_ref().filter(|_| source.driver().is_none());
        if let Some(class) = stated.filter(|it| !source.language.has_source(Path::new(it))) {
            layout.class = class.clone();
        } else if is_java(&layout.main) {
            let in_file = |name| java_classes(&String::from_utf8_lossy(self.files.get(name)?)).main;
            if let Some(class) = [&layout.main].into_iter().chain(&layout.units).find_map(in_file) {
                layout.class = class;
            }
        }
    }

    pub fn is_blank(&self) -> bool {
        let is_blank = |name| self.files.get(name).is_none_or(|it| it.trim_ascii().is_empty());
        self.layout.units.iter().all(is_blank)
    }

    pub fn add_to(&self, hasher: &mut Hasher) {
        hasher.add(format!("{:?}", self.layout));
        for (name, contents) in &self.files {
            hasher.add_path(name).add(contents);
        }
    }

    /// Writes the files as the sources of the build in `folder`.
    pub fn write_to(&self, folder: &Path) -> Result<()> {
        for (name, contents) in &self.files {
            let path = folder.join(SOURCES).join(name);
            files::put(&path, contents)?;
            // Any of them may be a script, and a script often loses its right to run in an archive.
            #[cfg(unix)]
            std::fs::set_permissions(&path, std::os::unix::fs::PermissionsExt::from_mode(0o755))?;
        }
        Ok(())
    }
}

/// The folder that a run starts in. For a program that is a folder, that is the one from which its
/// author ran it: the top, the main file's folder, or one between.
fn working_folder<'a>(source: &'a Source, others: &[PathBuf]) -> &'a Path {
    let main_folder = source.main.parent().unwrap_or(&source.top);
    if source.reach != Reach::Folder || !source.included.is_empty() || main_folder == source.top {
        return &source.top;
    }
    let data: BTreeSet<_> = others.iter().filter(|file| !source.language.has_code(file)).collect();
    let code: String = source.files.iter().map(|file| imports::read(file)).collect();
    // A path in quotes, such as "src/words.txt", leads to its file from only one of the folders.
    for folder in main_folder.ancestors().take_while(|folder| folder.starts_with(&source.top)) {
        let leads_to_data =
            |quoted| files::located(&folder.join(quoted)).is_some_and(|file| data.contains(&file));
        if code.split(['"', '\'', '`']).any(leads_to_data) {
            return folder;
        }
    }
    if data.iter().any(|file| file.starts_with(main_folder)) {
        return main_folder;
    }
    &source.top
}

pub fn is_java(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension == "java")
}

/// Code is read however an editor saved it, even as UTF-16. A data file keeps every byte.
fn read(path: &Path, source: &Source, constants: &[(String, String)]) -> Result<Vec<u8>> {
    let mut contents = files::read(path)?;
    if source.language.has_code(path) {
        contents = text::decode(contents);
    }
    // A shell would take the CR of a script from Windows for a part of each line's last word.
    let first_line = contents.split(|&byte| byte == b'\n').next().unwrap_or_default();
    let is_script = contents.starts_with(b"#!") || path.extension().is_some_and(|it| it == "sh");
    if is_script && first_line.ends_with(b"\r") {
        contents = [&text::normalise(&contents), &b"\n"[..]].concat();
    }
    for (from, to) in constants {
        if let Ok(text) = std::str::from_utf8(&contents) {
            contents = text.replace(from, to).into();
        }
    }
    Ok(contents)
}
