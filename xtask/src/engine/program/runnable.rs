//! A program that can be started: a command, or a source that has been built.
//!
//! Each run gets a private copy of the program's files, so that every run starts from the same state
//! and none can change the build.

use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{env, path};

use anyhow::{bail, Context, Result};

use super::diagnosis::{Diagnosis, OwnFiles, Warning};
use super::installed::skip_shim;
use super::language::{Allowance, Checks, Language, Template};
use super::layout::{Layout, SOURCES};
use super::snapshot::Snapshot;
use super::toolchain::Toolchain;
use super::{diagnosis, toolchain};
use crate::engine::run::{Job, Limits};
use crate::support::copies::{copy_file, copy_folder, is_small, PrivateCopy};
use crate::support::scratch::Scratch;
use crate::support::text;

/// What came of a build.
#[derive(Clone)]
pub enum Built {
    /// The name is a hash of every file that a run is given, and of how the program is started.
    /// It is empty for a command, whose files are not known.
    Ready(Box<Program>, String),
    /// Holds the compiler's message.
    Failed(Vec<u8>),
}

impl Built {
    /// A command that the user has typed. `words` are a program and its arguments.
    pub fn command(mut words: Vec<OsString>, cache: &Path) -> Self {
        skip_shim(&mut words);
        let mut job = Job::of_user(words, Limits::TOOL);
        // Any command may start Node in the end.
        let mut options = env::var_os(toolchain::NODE_OPTIONS).unwrap_or_default();
        options.push(format!(" {}", toolchain::flags_to_load(&toolchain::prepare_node(cache))));
        job.environment.set(toolchain::NODE_OPTIONS, options);
        Self::unnamed(Program::new(Start::Command(job.into()), OwnFiles::default()))
    }

    /// A binary that another tool has built from `own_files`, with or without the `checks`.
    pub fn binary(path: PathBuf, own_files: OwnFiles, checks: Checks) -> Self {
        let job = Job::of_user(vec![path.into()], Limits::TOOL);
        let program = Program::new(Start::Command(job.into()), own_files);
        Self::unnamed(Program { checks, ..program })
    }

    /// A program whose results are never cached, and which so needs no name.
    pub fn unnamed(program: Program) -> Self {
        Self::Ready(program.into(), String::new())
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
    pub checks: Checks,
    /// What the compiler warned of. Only a build with checks keeps that.
    pub warnings: Vec<Warning>,
    own_files: Arc<OwnFiles>,
}

#[derive(Clone)]
enum Start {
    /// The user's own program, which is not confined. Each run sets the job's limits.
    Command(Box<Job>),
    Source(Template, Arc<Image>, Arc<Toolchain>),
}

impl Program {
    fn new(start: Start, own_files: OwnFiles) -> Self {
        Self {
            start,
            allowance: Allowance::default(),
            caveat: None,
            checks: Checks::default(),
            warnings: Vec::new(),
            own_files: Arc::new(own_files),
        }
    }

    pub(super) fn from_source(
        language: &Language,
        image: Image,
        own_files: OwnFiles,
        cache: &Path,
    ) -> Self {
        let mut run: Vec<_> = language.run.iter().map(OsString::from).collect();
        skip_shim(&mut run);
        let run = run.iter().map(|word| word.to_string_lossy().into()).collect();
        let toolchain = Arc::new(Toolchain::of(language, cache));
        let program = Self::new(Start::Source(run, Arc::new(image), toolchain), own_files);
        Self { allowance: language.allowance.clone(), checks: language.checks.clone(), ..program }
    }

    /// The installed program of this `name`, for work on a file that came with a problem. It is
    /// confined as that problem's own tools are.
    pub fn installed(name: &str, cache: &Path) -> Result<Self> {
        let language = Language { run: vec![name.into()], ..Language::default() };
        Ok(Self::from_source(&language, Image::empty(cache)?, OwnFiles::default(), cache))
    }

    /// Gets it ready for one run, where a problem's limits are `limits`.
    pub fn instance(&self, limits: Limits) -> Result<Instance> {
        let (memory, limits) = (limits.memory, self.limits(limits));
        let instance = match &self.start {
            Start::Command(job) => Instance::of_command(Job { limits, ..Job::clone(job) }),
            Start::Source(template, image, toolchain) => {
                Instance::of_image(image, template, toolchain, memory, limits)?
            }
        };
        Ok(instance.with_variables(if self.checks.are_on { &self.checks.environment } else { &[] }))
    }

    /// The limits that it runs under, where a problem's are `limits`.
    pub fn limits(&self, limits: Limits) -> Limits {
        let time = limits.time.mul_f64(self.allowance.time_factor.unwrap_or(1.0));
        let memory = limits.memory + self.allowance.extra_memory;
        self.checks.ease(Limits { time, memory, ..limits })
    }

    /// Whether it has its checks on, and `stderr` shows that one of them has fired.
    pub fn has_failed_a_check(&self, stderr: &[u8]) -> bool {
        self.checks.are_on && diagnosis::has_failed_a_check(stderr)
    }

    /// It is an error if `stderr` shows that its checks do not work on this machine.
    pub fn ensure_checks_work(&self, stderr: &[u8]) -> Result<()> {
        match self.checks.are_on.then(|| diagnosis::why_it_cannot_start(stderr)).flatten() {
            Some(why) => bail!("the sanitizers cannot run here: {}", text::prose(why.as_bytes())),
            None => Ok(()),
        }
    }

    /// What went wrong in a run and where, if the run's `stderr` tells.
    pub fn diagnosis(&self, stderr: &[u8]) -> Option<Diagnosis> {
        let diagnosis = Diagnosis::read(stderr, &self.own_files)?;
        (self.checks.are_on || !diagnosis.lines.is_empty()).then_some(diagnosis)
    }

    pub fn says_it_is_out_of_memory(&self, stderr: &[u8]) -> bool {
        self.allowance.out_of_memory.as_ref().is_some_and(|words| text::mentions(stderr, &[words]))
    }

    /// With no limit on its heap, Java lets garbage pile up to a quarter of the machine's memory.
    pub fn is_java_with_no_heap_limit(&self) -> bool {
        let words = match &self.start {
            Start::Command(job) => job.command.clone(),
            Start::Source(template, ..) => template.iter().map(OsString::from).collect(),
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
    fn of_command(job: Job) -> Self {
        Self { job, own: None }
    }

    /// `template` is the language's command. It is told of `memory`, the problem's limit in bytes.
    fn of_image(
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

    fn with_variables(mut self, variables: &[(String, String)]) -> Self {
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
