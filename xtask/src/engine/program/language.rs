//! The table of languages: `languages.toml` here, under any of the user's own.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use anyhow::{bail, Result};
use toml::de::DeValue;

use crate::support::files;
use crate::support::toml_file::{number_text, TomlFile};

pub const FILE_NAME: &str = "languages.toml";
const BUILT_IN: &str = include_str!("languages.toml");

#[derive(Clone, Debug, Default)]
pub struct Language {
    pub name: String,
    extensions: Vec<String>,
    /// The extensions of files that are only included by others.
    headers: Vec<String>,
    /// A word in the `#!` line that tells it from another language with the same extension.
    shebang: Option<String>,
    /// The function that a program starts in. Without one, any file can be a program.
    pub entry: Option<String>,
    /// Words, with places such as `{files}`. There may be none.
    pub build: Vec<String>,
    pub run: Vec<String>,
    pub allowance: Allowance,
}

/// How a language's programs are held to the limits.
#[derive(Clone, Debug, Default)]
pub struct Allowance {
    pub time_factor: Option<f64>,
    pub extra_memory: u64,
    /// What a program says as it dies for want of memory.
    pub out_of_memory: Option<String>,
}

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
            file.each_key(keys, |key, value| language.set(key, value))?;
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
        let named = fitting.iter().find(|language| language.is_named_in_shebang_of(path));
        let usual = fitting.iter().find(|language| language.shebang.is_none());
        named.or(usual).or(fitting.first()).copied()
    }

    fn with_extension(&self, extension: &str) -> Vec<&Language> {
        let has_it = |language: &&Language| language.extensions.iter().any(|own| own == extension);
        self.0.iter().filter(has_it).collect()
    }

    pub fn is_header(&self, path: &Path) -> bool {
        let extension = path.extension().unwrap_or_default();
        let mut headers = self.0.iter().flat_map(|language| &language.headers);
        headers.any(|header| extension == header.as_str())
    }

    /// For messages.
    pub fn extensions(&self) -> String {
        let mut all: Vec<_> =
            self.0.iter().map(|language| format!(".{}", language.extensions[0])).collect();
        all.sort();
        all.dedup();
        all.join(", ")
    }
}

impl Language {
    /// For a folder with its own `build` or `run` script, as Kattis's tools may be.
    pub fn of_scripts(has_build: bool) -> Self {
        let build = if has_build { vec!["./build".into()] } else { Vec::new() };
        Self { name: "scripts".into(), build, run: vec!["{main}".into()], ..Self::default() }
    }

    fn is_named_in_shebang_of(&self, path: &Path) -> bool {
        let Some(word) = &self.shebang else { return false };
        shebang(path).is_some_and(|line| line.contains(word))
    }

    fn set(&mut self, key: &str, value: &DeValue) -> Result<(), &'static str> {
        match key {
            "extensions" => {
                self.extensions = extensions(value).ok_or(r#"expected a list, such as ["go"]"#)?;
            }
            "headers" => {
                self.headers = extensions(value).ok_or(r#"expected a list, such as ["h"]"#)?;
            }
            "shebang" => self.shebang = Some(text(value)?),
            "entry" => self.entry = Some(text(value)?),
            "build" => self.build = command(value)?,
            "run" => self.run = command(value)?,
            "time-factor" => {
                let factor = number(value, 0.01).ok_or("expected a number above 0, such as 2")?;
                self.allowance.time_factor = Some(factor);
            }
            "extra-memory" => {
                let mib = number(value, 0.0).ok_or("expected a number of MiB")?;
                self.allowance.extra_memory = (mib * f64::from(1 << 20)) as u64;
            }
            "out-of-memory" => self.allowance.out_of_memory = Some(text(value)?),
            _ => {
                return Err("unknown key; expected extensions, headers, shebang, entry, build, \
                            run, time-factor, extra-memory or out-of-memory")
            }
        }
        Ok(())
    }
}

fn text(value: &DeValue) -> Result<String, &'static str> {
    value.as_str().map(String::from).ok_or("expected a text in quotes")
}

fn command(value: &DeValue) -> Result<Vec<String>, &'static str> {
    shlex::split(&text(value)?).ok_or("a quote is not closed")
}

fn number(value: &DeValue, least: f64) -> Option<f64> {
    number_text(value).parse().ok().filter(|number| (least..=1e5).contains(number))
}

/// Each may be written with its dot.
fn extensions(value: &DeValue) -> Option<Vec<String>> {
    let mut extensions = Vec::new();
    for item in value.as_array()?.iter() {
        extensions.push(item.get_ref().as_str()?.trim_start_matches('.').into());
    }
    Some(extensions)
}

/// What follows `#!` on a file's first line.
pub fn shebang(path: &Path) -> Option<String> {
    let mut start = Vec::new();
    File::open(path).ok()?.take(256).read_to_end(&mut start).ok()?;
    Some(String::from_utf8_lossy(start.strip_prefix(b"#!")?).lines().next()?.into())
}
