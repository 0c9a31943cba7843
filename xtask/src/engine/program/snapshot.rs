//! A source's files as they were at one moment, and the commands that name them.

use std::env;
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::source::Source;
use super::words::java_classes;
use crate::support::{files, text};

/// Pairs of a text and what replaces it in the sources.
pub type Constants = [(String, String)];

/// All names count from the folder above them all.
pub struct Snapshot {
    pub files: Vec<File>,
    pub main: PathBuf,
    pub units: Vec<PathBuf>,
    /// For Java, the class that has `main`.
    class: String,
}

/// As it is to be written.
pub struct File {
    pub name: PathBuf,
    pub contents: Vec<u8>,
}

impl Snapshot {
    pub fn of(source: &Source, constants: &Constants) -> Result<Self> {
        let top = common_folder(source).context("its files have no folder in common")?;
        let below = |path: &Path| path.strip_prefix(top).unwrap_or(path).to_owned();
        let mut snapshot = Self {
            files: Vec::new(),
            main: below(&source.main),
            units: Vec::new(),
            class: source.main.file_stem().unwrap_or_default().to_string_lossy().into(),
        };
        for path in &source.files {
            let mut file = File { name: below(path), contents: read(path, constants)? };
            if path.extension().is_some_and(|extension| extension == "java") {
                let main_class = file.adapt_to_java(source.units.len() == 1);
                if *path == source.main {
                    snapshot.main = file.name.clone();
                    snapshot.class = main_class.unwrap_or(snapshot.class);
                }
            }
            if source.units.contains(path) {
                snapshot.units.push(file.name.clone());
            }
            snapshot.files.push(file);
        }
        Ok(snapshot)
    }

    pub fn is_blank(&self) -> bool {
        self.files.iter().all(|file| file.contents.trim_ascii().is_empty())
    }

    pub fn main_folder(&self) -> &Path {
        self.main.parent().unwrap_or(Path::new(""))
    }

    pub fn write_to(&self, folder: &Path) -> Result<()> {
        for file in &self.files {
            let path = folder.join(&file.name);
            files::put(&path, &file.contents)?;
            // Any of them may be a script.
            #[cfg(unix)]
            std::fs::set_permissions(&path, std::os::unix::fs::PermissionsExt::from_mode(0o755))?;
        }
        Ok(())
    }

    /// Fills the places in a command, for a build in `folder` whose main file lies in `here`.
    pub fn fill(&self, command: &[String], folder: &Path, here: &Path) -> Vec<OsString> {
        let program = folder.join(format!("program{}", env::consts::EXE_SUFFIX));
        let places = [
            ("{main}", self.as_argument(&self.main, here)),
            ("{program}", program.into()),
            ("{class}", self.class.clone().into()),
        ];
        let mut words = Vec::new();
        for word in command {
            if word == "{files}" {
                words.extend(self.units.iter().map(|unit| self.as_argument(unit, here)));
            } else {
                words.push(fill_word(word, &places));
            }
        }
        words
    }

    /// How a command names the file `name`, if the main file lies in `here`.
    fn as_argument(&self, name: &Path, here: &Path) -> OsString {
        let path = match name.strip_prefix(self.main_folder()) {
            Ok(inside) => here.join(inside),
            Err(_) => {
                let up: PathBuf = self.main_folder().iter().map(|_| "..").collect();
                here.join(up).join(name)
            }
        };
        // A name such as `-o.c` or `@a.c` would be taken for an option.
        if path.to_string_lossy().starts_with(['-', '@']) {
            return Path::new(".").join(path).into();
        }
        path.into()
    }
}

impl File {
    /// A stray byte in a comment is an error to Java, and so is a file's wrong name.
    ///
    /// Returns the class that has `main`.
    fn adapt_to_java(&mut self, is_alone: bool) -> Option<String> {
        let text = String::from_utf8_lossy(&self.contents).into_owned();
        let classes = java_classes(&text);
        self.contents = text.into();
        if let Some(class) = classes.public {
            self.name.set_file_name(format!("{class}.java"));
        } else if is_alone {
            self.name.set_file_name("Main.java");
        }
        classes.main
    }
}

fn common_folder(source: &Source) -> Option<&Path> {
    let holds_all = |folder: &Path| source.files.iter().all(|path| path.starts_with(folder));
    source.main.ancestors().skip(1).find(|folder| holds_all(folder))
}

fn read(path: &Path, constants: &Constants) -> Result<Vec<u8>> {
    let mut contents = text::decode(files::read(path)?);
    for (from, to) in constants {
        if let Ok(text) = std::str::from_utf8(&contents) {
            contents = text.replace(from, to).into();
        }
    }
    Ok(contents)
}

/// Fills the first of `places` that `word` has. A path need not be UTF-8, so `replace` won't do.
fn fill_word(word: &str, places: &[(&str, OsString)]) -> OsString {
    for (place, value) in places {
        if let Some((before, after)) = word.split_once(place) {
            return OsString::from_iter([OsStr::new(before), value, OsStr::new(after)]);
        }
    }
    word.into()
}
