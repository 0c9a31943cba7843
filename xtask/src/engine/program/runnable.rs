//! A program that can be started: a command, or a source that has been built.

use std::ffi::{OsStr, OsString};
use std::path::Path;
use std::sync::Arc;

use anyhow::Result;

use super::installed::skip_shim;
use super::instance::{Image, Instance};
use super::language::{Allowance, Language, Template};
use crate::engine::run::Limits;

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
    pub(super) fn from_source(language: &Language, image: Image, cache: &Path) -> Self {
        let mut run: Vec<_> = language.run.iter().map(OsString::from).collect();
        skip_shim(&mut run, cache);
        let run = run.iter().map(|word| word.to_string_lossy().into()).collect();
        let start = Start::Source(run, Arc::new(image));
        Self { start, allowance: language.allowance.clone(), caveat: None }
    }

    /// Gets it ready for one run, where a problem's limits are `limits`.
    pub fn instance(&self, limits: Limits) -> Result<Instance> {
        match &self.start {
            Start::Command(words) => Ok(Instance::of_command(words)),
            Start::Source(template, image) => Instance::of_image(image, template, limits.memory),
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
