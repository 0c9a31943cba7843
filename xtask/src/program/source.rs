//! The files that make up one program.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{bail, ensure, Context, Result};

use super::imports::{imports, located, with_imports};
use super::language::{self, Language, Languages};
use super::words::defines;
use crate::{files, text};

#[derive(Clone)]
pub struct Source {
    /// The file or folder, as the user knows it.
    pub path: PathBuf,
    pub language: Language,
    /// The file that the program starts in. It and the `units` are absolute.
    pub main: PathBuf,
    /// The files that are handed to the compiler.
    pub units: Vec<PathBuf>,
}

impl Source {
    /// A source file, or a folder that holds one program.
    pub fn at(path: &Path, languages: &Languages) -> Result<Self> {
        let shown = text::path(path);
        let full = fs::canonicalize(path).with_context(|| format!("cannot read {shown}"))?;
        if full.is_dir() {
            return Self::in_folder(path, &full, languages);
        }
        let Some(language) = languages.of(path) else {
            bail!(
                "{shown} is in no known language; the extensions are {}, and {} can add more",
                languages.extensions(),
                language::FILE_NAME
            );
        };
        let main = located(path).unwrap_or(full);
        Ok(Self { path: path.into(), language: language.clone(), units: vec![main.clone()], main })
    }

    /// As [`Source::at`], but a folder may also have scripts to `build` and `run` it.
    pub fn of_tool(path: &Path, languages: &Languages) -> Result<Self> {
        if !(path.join("build").is_file() || path.join("run").is_file()) {
            return Self::at(path, languages);
        }
        let full = fs::canonicalize(path)?;
        let language = Language::of_scripts(path.join("build").is_file());
        Ok(Self {
            path: path.into(),
            language,
            main: full.join("run"),
            units: files::below(&full)?,
        })
    }

    fn in_folder(path: &Path, full: &Path, languages: &Languages) -> Result<Self> {
        let sources = sources_in(full, languages)?;
        let mut starts = starts(&sources);
        for usual in ["__main__", "main", "Main"] {
            if starts.iter().any(|(file, _)| file.file_stem() == Some(usual.as_ref())) {
                starts.retain(|(file, _)| file.file_stem() == Some(usual.as_ref()));
            }
        }
        let names = || {
            text::some_of(
                starts.iter().map(|(file, _)| text::path(file.strip_prefix(full).unwrap_or(file))),
            )
        };
        ensure!(starts.len() < 2, "{} holds more than one program: {}", text::path(path), names());
        // With no start, the compiler is the one to say what is wrong.
        let Some((main, language)) = starts.first().copied().or(sources.first()) else {
            bail!("{} holds no source in a known language", text::path(path));
        };
        // What is included must not be compiled a second time.
        let imported: Vec<_> = sources.iter().flat_map(|(file, _)| imports(file)).collect();
        let is_unit = |(file, own): &&(PathBuf, &Language)| {
            own.name == language.name
                && (file == main || language.entry.is_none() || !imported.contains(file))
        };
        let units = sources.iter().filter(is_unit).map(|(file, _)| file.clone()).collect();
        Ok(Self { path: path.into(), language: (*language).clone(), main: main.clone(), units })
    }

    /// Every file that the program is made of.
    pub fn files(&self) -> Vec<PathBuf> {
        with_imports(&self.units).into_iter().collect()
    }
}

/// Whether the sources in `folder` are the parts of one program, and not a program each.
pub fn is_one_program(folder: &Path, languages: &Languages) -> bool {
    let Ok(Ok(sources)) = fs::canonicalize(folder).map(|full| sources_in(&full, languages)) else {
        return false;
    };
    let [(main, language)] = starts(&sources)[..] else { return false };
    let texts: Vec<_> = sources.iter().map(|(file, _)| read(file)).collect();
    // A hand-in that is empty or broken has no start either, so a part must show that it belongs.
    let belongs = |((file, own), text): (&(PathBuf, &Language), &String)| {
        let stem = file.file_stem().unwrap_or_default();
        let is_named =
            texts.iter().any(|other| other != text && other.contains(&*stem.to_string_lossy()));
        let is_beside = file.parent() == main.parent() && !text.trim().is_empty();
        let is_part = is_beside
            || stem == "__init__"
            || stem == "mod"
            || (is_named && Some(stem) != main.file_stem());
        own.name == language.name && (file == main || is_part)
    };
    sources.len() > 1 && sources.iter().zip(&texts).all(belongs)
}

fn sources_in<'a>(folder: &Path, languages: &'a Languages) -> Result<Vec<(PathBuf, &'a Language)>> {
    let all = files::below(folder)?.into_iter();
    Ok(all.filter_map(|file| languages.of(&file).map(|language| (file, language))).collect())
}

/// The sources in which a program could start.
fn starts<'a, 'b>(sources: &'a [(PathBuf, &'b Language)]) -> Vec<&'a (PathBuf, &'b Language)> {
    let others = |file: &PathBuf| {
        imports(file).into_iter().filter(|other| other != file).collect::<Vec<_>>()
    };
    let imported: Vec<_> = sources.iter().flat_map(|(file, _)| others(file)).collect();
    let is_start = |(file, language): &&(PathBuf, &Language)| {
        let has_entry = language.entry.as_ref().is_none_or(|entry| defines(&read(file), entry));
        has_entry && !imported.contains(file) && !file.ends_with("__init__.py")
    };
    sources.iter().filter(is_start).collect()
}

fn read(file: &Path) -> String {
    String::from_utf8_lossy(&text::decode(fs::read(file).unwrap_or_default())).into()
}
