//! The table of languages: the built-in `languages.toml`, changed by the user's own.

use std::mem::take;
use std::path::Path;
use std::{env, path};

use anyhow::{bail, Result};
use toml::de::DeTable;

use super::installed::find_in_path;
use super::language::{Checks, Language};
use super::script::shebang;
use crate::support::files;
use crate::support::toml_file::TomlFile;

pub const FILE_NAME: &str = "languages.toml";
const BUILT_IN: &str = include_str!("languages.toml");

/// Where two languages fit a file equally well, the earlier one is taken.
pub struct Languages(Vec<Language>);

impl Languages {
    /// The built-in languages, changed by the file in the `workspace` folder if there is one, and
    /// then by the file in the current folder.
    pub fn load(workspace: Option<&Path>) -> Result<Self> {
        let mut table = Self(Vec::new());
        table.apply(&TomlFile { path: Path::new(FILE_NAME), source: BUILT_IN })?;
        if let Some(workspace) = workspace {
            table.apply_if_there(&workspace.join(FILE_NAME))?;
        }
        table.apply_if_there(Path::new(FILE_NAME))?;
        Ok(table)
    }

    /// Lets Rust sources use the crate `name`, whose `lib.rs` is `root`. It must need no other.
    pub fn offer_rust_library(&mut self, name: &str, root: &Path) {
        if let Some(rust) = self.0.iter_mut().find(|language| language.name == "rust") {
            rust.library = Some((name.into(), root.into()));
        }
    }

    /// The checks of Rust, for a program that cargo builds.
    pub fn rust_checks(&self) -> Checks {
        self.with_code("rust").map(|rust| rust.checks.clone()).unwrap_or_default()
    }

    fn apply_if_there(&mut self, path: &Path) -> Result<()> {
        if path.exists() {
            self.apply(&TomlFile { path, source: &files::read_text(path)? })?;
        }
        Ok(())
    }

    /// Adds the languages of `file`, or changes them key by key. They then come first.
    fn apply(&mut self, file: &TomlFile) -> Result<()> {
        for (name, row) in &file.parse()? {
            let at = name.span().start;
            let Some(keys) = row.get_ref().as_table() else {
                bail!(file.error(at, "expected a language's table, such as [cpp]"));
            };
            let mut language = self.take(name.get_ref());
            apply(&mut language, keys, file)?;
            if language.run.is_empty() || language.extensions.is_empty() {
                bail!(file.error(at, "a language needs the keys extensions and run"));
            }
            self.0.insert(0, language);
        }
        Ok(())
    }

    /// Takes a language out of the table, or starts a new one.
    fn take(&mut self, name: &str) -> Language {
        match self.0.iter().position(|language| language.name == name) {
            Some(index) => self.0.remove(index),
            None => Language { name: name.into(), ..Language::default() },
        }
    }

    /// The language of a source file.
    pub fn of(&self, path: &Path) -> Option<&Language> {
        let extension = path.extension()?.to_str()?;
        // `.C` is C++ and `.c` is C, but `.CPP` can only be one thing.
        let mut fitting = self.with_extension(extension);
        if fitting.is_empty() {
            fitting = self.with_extension(&extension.to_ascii_lowercase());
        }
        let is_in_shebang = |word: &String| shebang(path).is_some_and(|line| line.contains(word));
        let named = fitting.iter().find(|it| it.shebang.as_ref().is_some_and(is_in_shebang));
        let usual = fitting.iter().find(|language| language.shebang.is_none());
        named.or(usual).or(fitting.first()).copied()
    }

    fn with_extension(&self, extension: &str) -> Vec<&Language> {
        let has_it = |language: &&Language| language.extensions.iter().any(|own| own == extension);
        self.0.iter().filter(has_it).filter(|language| !language.is_named_only).collect()
    }

    /// The language that a package means by `code`.
    ///
    /// A code is a language's name or one of its `codes`, with any version after it: `java11` is
    /// Java and `cpp.g++17` is C++. The longest match wins, so `python2` is not `python`.
    pub(super) fn with_code(&self, code: &str) -> Option<&Language> {
        let code = code.to_ascii_lowercase();
        let mut best = (0, None);
        for language in &self.0 {
            for name in language.codes.iter().chain([&language.name]) {
                let Some(version) = code.strip_prefix(name.as_str()) else { continue };
                if !version.starts_with(char::is_alphabetic) && name.len() > best.0 {
                    best = (name.len(), Some(language));
                }
            }
        }
        best.1
    }

    /// The language whose place `substitute` takes in a package, as PyPy takes Python's.
    pub(super) fn replaced_by(&self, substitute: &Language) -> Option<&Language> {
        self.0.iter().find(|language| language.in_packages.as_ref() == Some(&substitute.name))
    }

    pub fn is_header(&self, path: &Path) -> bool {
        self.0.iter().any(|language| language.has_code(path) && !language.has_source(path))
    }

    /// A test of whether a file is a source or a header of any language, which outlives the table.
    pub fn code_test(&self) -> impl Fn(&Path) -> bool + Send + Sync + 'static {
        let all =
            self.0.iter().flat_map(|language| language.extensions.iter().chain(&language.headers));
        let extensions: Vec<_> = all.cloned().collect();
        move |path| {
            let own = path.extension().unwrap_or_default();
            extensions.iter().any(|extension| own.eq_ignore_ascii_case(extension))
        }
    }
}

/// The names of the sub-tables, as in `[cpp.windows]`. They are Rust's names for the systems.
const SYSTEMS: [&str; 3] = ["linux", "macos", "windows"];

/// Applies one language's table in a `languages.toml`, and then its table for this system.
pub fn apply(language: &mut Language, keys: &DeTable, file: &TomlFile) -> Result<()> {
    if keys.contains_key("run") {
        // These built-in keys belong to the built-in command, which is being replaced.
        language.in_packages = None;
        language.starts.clear();
    }
    if keys.contains_key("extensions") {
        language.is_named_only = false;
    }
    let mut systems = Vec::new();
    for (key, value) in keys {
        let (name, at) = (key.get_ref(), key.span().start);
        match value.get_ref().as_table() {
            Some(table) if SYSTEMS.contains(&name.as_ref()) => systems.push((name, table)),
            Some(_) => {
                let why = format!("{name}: unknown system; expected one of {}", SYSTEMS.join(", "));
                bail!(file.error(at, &why));
            }
            None => {
                if let Err(why) = language.set(name, value.get_ref()) {
                    bail!(file.error(at, &format!("{name}: {why}")));
                }
            }
        }
    }
    for (name, table) in systems {
        if name == env::consts::OS {
            apply(language, table, file)?;
        } else {
            // A slip in another system's keys is reported here too.
            apply(&mut Language::default(), table, file)?;
        }
    }
    add_link_flags(language);
    complete_paths(language, file.path);
    pick_interpreter(language);
    Ok(())
}

/// A path counts from the folder of the `file` that has it, or from the home folder after `~`.
fn complete_paths(language: &mut Language, file: &Path) {
    let file = path::absolute(file).unwrap_or(file.into());
    for path in language.read.iter_mut().chain(&mut language.include) {
        *path = match (path.strip_prefix("~"), env::home_dir()) {
            (Ok(inner), Some(home)) => home.join(inner),
            _ => file.parent().unwrap_or(&file).join(&path),
        };
    }
}

fn add_link_flags(language: &mut Language) {
    let flags = take(&mut language.link_flags);
    for command in &mut language.build {
        command.extend_from_slice(&flags);
    }
}

fn pick_interpreter(language: &mut Language) {
    let choices = take(&mut language.interpreters);
    let Some(usual) = language.run.first().cloned() else { return };
    // If none is installed, the last is the one that the user is told to install.
    let installed = choices.iter().find(|choice| find_in_path(&choice[0]).is_some());
    let Some(choice) = installed.or(choices.last()) else { return };
    let Language { build, run, starts, .. } = language;
    for command in build.iter_mut().chain([run, starts]) {
        if command.first() == Some(&usual) {
            command.splice(..1, choice.iter().cloned());
        }
    }
}
