//! A program that can be started: a command, or a source that has been built.

use std::env;
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{bail, Result};

use super::checks::Checks;
use super::diagnosis::{self, Diagnosis, OwnFiles, Warning};
use super::installed::skip_shim;
use super::instance::{Image, Instance};
use super::language::{Allowance, Language, Template};
use super::node;
use super::toolchain::Toolchain;
use crate::engine::run::{Job, Limits};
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
        skip_shim(&mut words, Path::new("."));
        let mut job = Job::of_user(words, Limits::TOOL);
        // Any command may start Node in the end.
        let mut options = env::var_os(node::OPTIONS).unwrap_or_default();
        options.push(format!(" {}", node::flags_to_load(&node::prepare(cache))));
        job.environment.set(node::OPTIONS, options);
        Self::unnamed(Program::new(Start::Command(job), OwnFiles::default()))
    }

    /// A binary that another tool has built from `own_files`, with or without the `checks`.
    pub fn binary(path: PathBuf, own_files: OwnFiles, checks: Checks) -> Self {
        let job = Job::of_user(vec![path.into()], Limits::TOOL);
        let program = Program::new(Start::Command(job), own_files);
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
    Command(Job),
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
        skip_shim(&mut run, cache);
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
            Start::Command(job) => Instance::of_command(Job { limits, ..job.clone() }),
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
