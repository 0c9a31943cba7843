//! A program's files as they were at one moment.
//!
//! The files are read once, and those very bytes both name the build and are compiled. So a save
//! at the wrong moment cannot put one program under another's name.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::cargo;
use super::diagnosis::OwnFile;
use super::java::Declarations;
use super::layout::{Layout, SOURCES};
use super::source::Source;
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
    /// Reads the files that the compiler needs: those of `source`, and what a package includes.
    pub fn of(source: &Source) -> Result<Self> {
        let holds_all = |folder: &&Path| {
            source.files().chain([&source.build_folder]).all(|file| file.starts_with(folder))
        };
        let top = source.place.top().ancestors().find(holds_all);
        let top = top.context("its files have no folder in common")?;
        let mut snapshot = Self { top: top.into(), ..Self::default() };
        snapshot.layout.build_folder = snapshot.name_of(&source.build_folder);
        snapshot.layout.working_folder = snapshot.name_of(&source.working_folder);
        snapshot.layout.main = snapshot.name_of(&source.main);
        for unit in &source.units {
            snapshot.add_unit(unit, source)?;
        }
        for (unit, object) in &source.objects {
            let name = files::named(&snapshot.name_of(unit), "o");
            snapshot.files.insert(name.clone(), files::read(object)?);
            snapshot.layout.units.push(name);
        }
        for file in source.code.difference(&source.units) {
            let mut contents = read(file, source)?;
            cargo::close_workspace(file, &mut contents, source);
            snapshot.add(file, snapshot.name_of(file), contents);
        }
        snapshot.add_included(source)?;
        snapshot.layout.class = snapshot.main_class(source);
        Ok(snapshot)
    }

    /// Reads the files that only a run is to find beside the build.
    pub fn extras(&self, source: &Source) -> Result<Self> {
        let mut extras = Self::default();
        for file in &source.data {
            let name = self.name_of(file);
            if self.files.contains_key(&name) {
                continue;
            }
            if source.language.has_code(file) {
                let built_as = name.clone();
                extras.own_files.push(OwnFile { name: name.clone(), built_as, path: file.clone() });
            }
            extras.files.insert(name, read(file, source)?);
        }
        Ok(extras)
    }

    fn name_of(&self, path: &Path) -> PathBuf {
        path.strip_prefix(&self.top).unwrap_or(path).into()
    }

    /// Adds the user's file at `path`, unless another has the name that it is to be `built_as`.
    fn add(&mut self, path: &Path, built_as: PathBuf, contents: Vec<u8>) {
        if !self.files.contains_key(&built_as) {
            self.files.insert(built_as.clone(), contents);
            self.own_files.push(OwnFile { name: self.name_of(path), built_as, path: path.into() });
        }
    }

    /// People hand in files under names that a compiler refuses, such as `Main.JAVA`, or `ada.java`
    /// for the public class `Sum`. So a unit is built under the name that its language wants.
    fn add_unit(&mut self, path: &Path, source: &Source) -> Result<()> {
        let contents = read(path, source)?;
        let mut name = self.name_of(path);
        let extension = name.extension().unwrap_or_default().to_string_lossy().into_owned();
        let extensions = &source.language.extensions;
        if !extensions.contains(&extension) && extensions.contains(&extension.to_lowercase()) {
            name.set_extension(extension.to_lowercase());
        }
        if name.extension() == Some("java".as_ref()) {
            let is_alone =
                source.files().all(|file| file == path || !source.language.has_code(file))
                    && source.included.is_empty();
            if let Some(class) =
                Declarations::of(&contents).public.or(is_alone.then(|| "Main".into()))
            {
                name.set_file_name(format!("{class}.java"));
            }
        }
        if self.files.contains_key(&name) {
            name = self.name_of(path);
        }
        if path == source.main {
            self.layout.main = name.clone();
        }
        self.layout.units.push(name.clone());
        self.add(path, name, contents);
        Ok(())
    }

    /// As Kattis's format says, an included file replaces a solution's file of the same name.
    fn add_included(&mut self, source: &Source) -> Result<()> {
        let folder = self.name_of(source.place.folder());
        for (name, path) in &source.included {
            let name = folder.join(name);
            let contents = read_with(path, source, &source.place.terms.included_constants)?;
            self.files.insert(name.clone(), contents);
            self.own_files.retain(|file| file.built_as != name);
            if source.language.has_source(&name) && !self.layout.units.contains(&name) {
                self.layout.units.push(name);
            }
        }
        if let Some(driver) = &source.driver {
            self.layout.main = folder.join(driver);
        }
        Ok(())
    }

    fn main_class(&self, source: &Source) -> String {
        let stated = source.place.terms.entrypoint.as_ref().filter(|_| source.driver.is_none());
        if let Some(class) = stated.filter(|it| !source.language.has_source(Path::new(it))) {
            return class.clone();
        }
        let mut in_order = [&self.layout.main].into_iter().chain(&self.layout.units);
        let in_file = |name: &PathBuf| {
            let is_java = name.extension() == Some("java".as_ref());
            Declarations::of(self.files.get(name).filter(|_| is_java)?).mains.into_iter().next()
        };
        let stem = source.main.file_stem().unwrap_or_default();
        in_order.find_map(in_file).unwrap_or_else(|| stem.to_string_lossy().into())
    }

    pub fn is_blank(&self) -> bool {
        let is_blank = |name| self.files.get(name).is_none_or(|it| it.trim_ascii().is_empty());
        self.layout.units.iter().all(is_blank)
    }

    pub fn add_to(&self, hasher: &mut Hasher) {
        // The folder that a run starts in makes no difference to a build.
        let Layout { main, units, class, build_folder, working_folder: _ } = &self.layout;
        hasher.add(format!("{main:?} {units:?} {class:?} {build_folder:?}"));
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

fn read(path: &Path, source: &Source) -> Result<Vec<u8>> {
    read_with(path, source, &source.place.terms.constants)
}

/// Code is read however an editor saved it, even as UTF-16. A data file keeps every byte.
fn read_with(path: &Path, source: &Source, constants: &[(String, String)]) -> Result<Vec<u8>> {
    let mut contents = files::read(path)?;
    if source.language.has_code(path) {
        contents = text::decode(contents);
        // Java's compiler refuses a stray byte, even in a comment.
        if source.language.starts_in_a_class() {
            contents = String::from_utf8_lossy(&contents).into_owned().into();
        }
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
