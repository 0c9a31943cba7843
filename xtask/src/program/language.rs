//! The table of languages: `languages.toml` here, under any of the user's own.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use anyhow::{ensure, Result};
use toml::de::DeValue;

use crate::files;
use crate::home::Home;
use crate::toml_file::{number_text, TomlFile};

pub const FILE_NAME: &str = "languages.toml";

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
    /// Ours, then the workspace's, and then those of the current folder.
    pub fn load(home: &Home) -> Result<Self> {
        let mut table = Self(Vec::new());
        table.apply(&TomlFile {
            path: Path::new(FILE_NAME),
            source: include_str!("languages.toml"),
        })?;
        let of_workspace = home.workspace().ok().map(|workspace| workspace.root.join(FILE_NAME));
        for path in of_workspace.into_iter().chain([FILE_NAME.into()]).filter(|path| path.exists())
        {
            table.apply(&TomlFile { path: &path, source: &files::read_text(&path)? })?;
        }
        Ok(table)
    }

    /// Adds the languages of `file`, or changes them key by key. They then come first.
    fn apply(&mut self, file: &TomlFile) -> Result<()> {
        for (name, row) in &file.parse()? {
            let error = |why| file.error(name.span().start, why);
            let keys = row
                .get_ref()
                .as_table()
                .ok_or_else(|| error("expected a language's table, such as [cpp]"))?;
            let known = self.0.iter().position(|language| language.name == *name.get_ref());
            let new = || Language { name: name.get_ref().to_string(), ..Language::default() };
            let mut language = known.map_or_else(new, |at| self.0.remove(at));
            file.each_key(keys, |key, value| language.set(key, value))?;
            ensure!(
                !language.run.is_empty() && !language.extensions.is_empty(),
                error("a language needs the keys extensions and run")
            );
            self.0.insert(0, language);
        }
        Ok(())
    }

    /// The language of a source file.
    pub fn of(&self, path: &Path) -> Option<&Language> {
        let extension = path.extension()?.to_str()?;
        let claiming = |extension: &str| {
            Vec::from_iter(
                self.0.iter().filter(|it| it.extensions.iter().any(|own| own == extension)),
            )
        };
        // `.C` is C++ and `.c` is C, but `.CPP` can only be one thing.
        let fitting = Some(claiming(extension)).filter(|all| !all.is_empty());
        let fitting = fitting.unwrap_or_else(|| claiming(&extension.to_ascii_lowercase()));
        let is_named = |word: &String| shebang(path).is_some_and(|line| line.contains(word));
        let named = fitting.iter().find(|language| language.shebang.as_ref().is_some_and(is_named));
        named
            .or(fitting.iter().find(|language| language.shebang.is_none()))
            .or(fitting.first())
            .copied()
    }

    pub fn is_header(&self, path: &Path) -> bool {
        let extension = path.extension().unwrap_or_default();
        self.0
            .iter()
            .flat_map(|language| &language.headers)
            .any(|header| extension == header.as_str())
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

    fn set(&mut self, key: &str, value: &DeValue) -> Result<(), &'static str> {
        let text = || value.as_str().map(String::from).ok_or("expected a text in quotes");
        let words = || shlex::split(&text()?).ok_or("a quote is not closed");
        let number =
            |least: f64| number_text(value).parse().ok().filter(|it| (least..=1e5).contains(it));
        let list = || {
            let names = value
                .as_array()?
                .iter()
                .map(|name| Some(name.get_ref().as_str()?.trim_start_matches('.').into()));
            names.collect::<Option<_>>()
        };
        match key {
            "extensions" => self.extensions = list().ok_or(r#"expected a list, such as ["go"]"#)?,
            "headers" => self.headers = list().ok_or(r#"expected a list, such as ["h"]"#)?,
            "shebang" => self.shebang = Some(text()?),
            "entry" => self.entry = Some(text()?),
            "build" => self.build = words()?,
            "run" => self.run = words()?,
            "time-factor" => {
                self.allowance.time_factor =
                    Some(number(0.01).ok_or("expected a number above 0, such as 2")?)
            }
            "extra-memory" => {
                let mib = number(0.0).ok_or("expected a number of MiB")?;
                self.allowance.extra_memory = (mib * f64::from(1 << 20)) as u64;
            }
            "out-of-memory" => self.allowance.out_of_memory = Some(text()?),
            _ => {
                return Err(
                    "unknown key; expected extensions, headers, shebang, entry, build, run, \
                            time-factor, extra-memory or out-of-memory",
                )
            }
        }
        Ok(())
    }
}

/// What follows `#!` on a file's first line.
pub fn shebang(path: &Path) -> Option<String> {
    let mut start = Vec::new();
    File::open(path).ok()?.take(256).read_to_end(&mut start).ok()?;
    Some(String::from_utf8_lossy(start.strip_prefix(b"#!")?).lines().next()?.into())
}
