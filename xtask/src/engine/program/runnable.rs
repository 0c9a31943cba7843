//! A program that can be started, and the private copy of its files that each run gets.

use std::ffi::{OsStr, OsString};
use std::fs;
use std::path::{self, Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result};
use walkdir::WalkDir;

use super::installed::skip_shim;
use super::language::{Allowance, Language, Template};
use super::places::{Layout, SOURCES};
use super::snapshot::Snapshot;
use crate::engine::run::Limits;
use crate::support::copies::PrivateCopy;
use crate::support::scratch::Scratch;
use crate::support::text;

/// What came of a build.
#[derive(Clone)]
pub enum Built {
    /// The name is a hash of every file that a run is given, and of how the program is started.
    /// It is empty for a command, whose files are not known.
    Ready(Program, String),
    /// Holds the compiler's message.
    Failed(Vec<u8>),
}

impl Built {
    /// `words` are a program and its arguments.
    pub fn command(mut words: Vec<OsString>) -> Self {
        skip_shim(&mut words, Path::new("."));
        let start = Start::Command(words);
        Self::Ready(Program { start, allowance: Allowance::default(), caveat: None }, String::new())
    }

    pub fn program(&self) -> Option<&Program> {
        match self {
            Self::Ready(program, _) => Some(program),
            Self::Failed(_) => None,
        }
    }
}

#[derive(Clone)]
pub struct Program {
    start: Start,
    allowance: Allowance,
    /// What may explain why it does not find a file.
    pub caveat: Option<String>,
}

#[derive(Clone)]
enum Start {
    /// There is at least one word.
    Command(Vec<OsString>),
    Source(Template, Arc<Image>),
}

impl Program {
    pub(super) fn from_source(language: &Language, image: Image) -> Self {
        let mut run: Vec<_> = language.run.iter().map(OsString::from).collect();
        skip_shim(&mut run, &image.cache);
        let run = run.iter().map(|word| word.to_string_lossy().into()).collect();
        let start = Start::Source(run, Arc::new(image));
        Self { start, allowance: language.allowance.clone(), caveat: None }
    }

    /// Gets it ready for one run, where a problem's limits are `limits`.
    pub fn instance(&self, limits: Limits) -> Result<Instance> {
        match &self.start {
            Start::Command(words) => Ok(Instance { command: words.clone(), own: None }),
            Start::Source(template, image) => {
                let copy = PrivateCopy::of(&image.folder, &image.cache)?;
                let command = image.layout.run_command(template, copy.path(), limits.memory);
                Ok(Instance { command, own: Some((copy, image.clone())) })
            }
        }
    }

    /// The limits that it runs under, where a problem's are `limits`.
    pub fn limits(&self, limits: Limits) -> Limits {
        let time = limits.time.mul_f64(self.allowance.time_factor.unwrap_or(1.0));
        Limits { time, memory: limits.memory + self.allowance.extra_memory, ..limits }
    }

    pub fn says_it_is_out_of_memory(&self, stderr: &[u8]) -> bool {
        let is_said = |words: &String| memchr::memmem::find(stderr, words.as_bytes()).is_some();
        self.allowance.out_of_memory.as_ref().is_some_and(is_said)
    }

    /// With no limit on its heap, Java lets garbage pile up to a quarter of the machine's memory.
    pub fn is_java_with_no_heap_limit(&self) -> bool {
        let words = match &self.start {
            Start::Command(words) => words.clone(),
            Start::Source(template, _) => template.iter().map(OsString::from).collect(),
        };
        let is_java = Path::new(&words[0]).file_stem() == Some(OsStr::new("java"));
        is_java && !words.iter().any(|word| word.as_encoded_bytes().starts_with(b"-Xmx"))
    }
}

/// A folder with all that a run of a program gets. No program is ever given its path.
pub struct Image {
    folder: PathBuf,
    layout: Layout,
    cache: PathBuf,
    /// Holds the folder, unless that is the build itself.
    _scratch: Option<Scratch>,
}

impl Image {
    /// The `extras` are added to a copy of the `build`, which other programs may share.
    pub fn new(build: PathBuf, layout: Layout, extras: &Snapshot, cache: &Path) -> Result<Self> {
        let mut image = Self { folder: build, layout, cache: cache.into(), _scratch: None };
        if !extras.files.is_empty() {
            let scratch = Scratch::reserve(cache)?;
            copy_folder(&image.folder, scratch.path())
                .with_context(|| format!("cannot copy {}", text::path(&image.folder)))?;
            extras.write_to(scratch.path())?;
            image.folder = scratch.path().into();
            image._scratch = Some(scratch);
        }
        Ok(image)
    }

    /// The folder that a run starts in, within `copy`.
    fn working_folder(&self, copy: &Path) -> PathBuf {
        copy.join(SOURCES).join(&self.layout.working_folder).components().collect()
    }
}

fn copy_folder(from: &Path, to: &Path) -> Result<()> {
    for entry in WalkDir::new(from).follow_links(true) {
        let entry = entry?;
        let copy = to.join(entry.path().strip_prefix(from)?);
        if entry.file_type().is_dir() {
            fs::create_dir(copy)?;
        } else {
            fs::copy(entry.path(), copy)?;
        }
    }
    Ok(())
}

/// A program that is ready for one run. Keep it until the run has ended.
pub struct Instance {
    pub command: Vec<OsString>,
    own: Option<(PrivateCopy, Arc<Image>)>,
}

impl Instance {
    /// The folder to run it in, which holds copies of its own files. A command has none.
    pub fn folder(&self) -> Option<PathBuf> {
        self.own.as_ref().map(|(copy, image)| image.working_folder(copy.path()))
    }

    /// Whether the program came with a file of this `name` in its folder.
    pub fn came_with(&self, name: &str) -> bool {
        let has_it = |image: &Image| image.working_folder(&image.folder).join(name).exists();
        self.own.as_ref().is_some_and(|(_, image)| has_it(image))
    }

    /// Its command, for a run in another folder than the user's. Each word of a command that names
    /// a file is made absolute, apart from the `local` names, which are to be found in that folder.
    pub fn command_elsewhere(&self, local: &[&str]) -> Vec<OsString> {
        let mut command = self.command.clone();
        if self.own.is_some() {
            return command;
        }
        for (index, word) in command.iter_mut().enumerate() {
            let path = Path::new(word);
            // A bare first word is looked for in PATH.
            let is_file = path.is_file() && (index > 0 || path.components().count() > 1);
            if is_file && !local.iter().any(|name| word == name) {
                *word = path::absolute(path).map_or(word.clone(), Into::into);
            }
        }
        command
    }

    /// `message` without the path of the copied sources, which means nothing to their author.
    pub fn without_folder(&self, message: &[u8]) -> Vec<u8> {
        let folder = self.own.as_ref().map(|(copy, _)| copy.path().join(SOURCES).join(""));
        match (std::str::from_utf8(message), folder.as_ref().and_then(|folder| folder.to_str())) {
            (Ok(message), Some(folder)) => message.replace(folder, "").into(),
            _ => message.into(),
        }
    }
}
