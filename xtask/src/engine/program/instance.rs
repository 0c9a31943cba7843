//! Gives each run a private copy of the program's files, so that every run starts from the same
//! state and none can change the build.

use std::ffi::OsString;
use std::path::{self, Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result};

use super::layout::{Layout, SOURCES};
use super::snapshot::Snapshot;
use super::toolchain::Toolchain;
use crate::engine::run::{Job, Limits};
use crate::support::copies::{copy_file, copy_folder, is_small, PrivateCopy};
use crate::support::scratch::Scratch;
use crate::support::text;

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

    /// The image of an installed program, which has no files of its own.
    pub(super) fn empty(cache: &Path) -> Result<Self> {
        let scratch = Scratch::new(cache)?;
        std::fs::create_dir(scratch.path().join(SOURCES))?;
        let (folder, layout) = (scratch.path().into(), Layout::default());
        Ok(Self { folder, layout, cache: cache.into(), _scratch: Some(scratch) })
    }

    pub(super) fn sources(&self) -> PathBuf {
        self.folder.join(SOURCES)
    }

    /// The folder that a run starts in, within `copy`.
    fn working_folder(&self, copy: &Path) -> PathBuf {
        copy.join(SOURCES).join(&self.layout.working_folder).components().collect()
    }
}

/// A program that is ready for one run. Keep it until the run has ended.
pub struct Instance {
    /// How to start it. A program that was built runs among copies of its own files, and a command
    /// has no folder.
    job: Job,
    own: Option<(PrivateCopy, Arc<Image>)>,
}

impl Instance {
    pub(super) fn of_command(job: Job) -> Self {
        Self { job, own: None }
    }

    /// `template` is the language's command. It is told of `memory`, the problem's limit in bytes.
    pub(super) fn of_image(
        image: &Arc<Image>,
        template: &[String],
        toolchain: &Toolchain,
        memory: u64,
        limits: Limits,
    ) -> Result<Self> {
        let copy = PrivateCopy::of(&image.folder, &image.cache)?;
        let command = image.layout.run_command(template, copy.path(), memory);
        let job = toolchain.job(command, copy.path(), image.working_folder(copy.path()), limits);
        Ok(Self { job, own: Some((copy, image.clone())) })
    }

    pub(super) fn with_variables(mut self, variables: &[(String, String)]) -> Self {
        variables.iter().for_each(|(name, value)| self.job.environment.set(name, value));
        self
    }

    /// The job that runs it, with no arguments and no input yet.
    pub fn job(&self) -> Job {
        self.job.clone()
    }

    /// Puts a copy of the stored `input` on the job's standard input. Keep the result until the run
    /// has ended.
    pub fn feed(&self, job: &mut Job, input: &Path, cache: &Path) -> Result<Option<PrivateCopy>> {
        // A small file is copied for each run anyway. In the program's own folder it needs no right
        // of its own, so one run after another is confined by the same rules, which saves time.
        if let Some((copy, _)) = self.own.as_ref().filter(|_| is_small(input)) {
            let place = job.input.insert(copy.path().join("input"));
            copy_file(input, place)?;
            return Ok(None);
        }
        let copy = PrivateCopy::of(input, cache)?;
        job.feed(copy.path());
        Ok(Some(copy))
    }

    /// Whether the program came with a file of this `name` in its folder.
    pub fn came_with(&self, name: &str) -> bool {
        let has_it = |image: &Image| image.working_folder(&image.folder).join(name).exists();
        self.own.as_ref().is_some_and(|(_, image)| has_it(image))
    }

    /// Its command, for a run in another folder than the user's. Each word of a command that names
    /// a file is made absolute, apart from the `local` names, which are to be found in that folder.
    pub fn command_elsewhere(&self, local: &[&str]) -> Vec<OsString> {
        let mut command = self.job.command.clone();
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
        let Some((copy, _)) = &self.own else { return message.into() };
        let folder = copy.path().join(SOURCES).join("");
        text::replaced(message, folder.as_os_str().as_encoded_bytes(), b"")
    }
}
