//! Something that can be started.

use std::ffi::{OsStr, OsString};
use std::path::{self, Path, PathBuf};

use super::language::Allowance;
use crate::engine::run::Limits;

/// Stands in a word for the memory limit, in MiB.
const MEMORY: &str = "{memory}";

#[derive(Clone, Default)]
pub struct Program {
    /// There is at least one.
    pub(super) words: Vec<OsString>,
    pub(super) allowance: Allowance,
    /// The copy of its sources, if it was built from some.
    pub(super) sources: Option<PathBuf>,
}

/// What came of a build.
#[derive(Clone)]
pub enum Built {
    /// With a name that changes whenever the program may have.
    Ready(Program, String),
    /// With the compiler's message.
    Failed(Vec<u8>),
}

impl Built {
    pub fn command(words: Vec<OsString>) -> Self {
        Self::Ready(Program { words, ..Program::default() }, String::new())
    }

    pub fn program(&self) -> Option<&Program> {
        match self {
            Self::Ready(program, _) => Some(program),
            Self::Failed(_) => None,
        }
    }
}

impl Program {
    /// One that is built from source owes nothing to the folder that it runs in.
    pub fn is_from_source(&self) -> bool {
        self.sources.is_some()
    }

    /// The limits that it runs under, where a problem's are `limits`.
    pub fn limits(&self, limits: Limits) -> Limits {
        let time = limits.time.mul_f64(self.allowance.time_factor.unwrap_or(1.0));
        Limits { time, memory: limits.memory + self.allowance.extra_memory, ..limits }
    }

    /// Its command, where a problem's limits are `limits`.
    pub fn command(&self, limits: Limits) -> Vec<OsString> {
        let mut command = self.words.clone();
        if self.is_from_source() {
            let mib = (limits.memory >> 20).max(1).to_string();
            for word in &mut command {
                if let Some(text) = word.to_str() {
                    *word = text.replace(MEMORY, &mib).into();
                }
            }
        }
        command
    }

    /// The same for another folder, in which the files `local` are to be found.
    pub fn command_elsewhere(&self, limits: Limits, local: &[&str]) -> Vec<OsString> {
        let mut command = self.command(limits);
        if self.is_from_source() {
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

    pub fn says_it_is_out_of_memory(&self, stderr: &[u8]) -> bool {
        let is_said = |words: &String| memchr::memmem::find(stderr, words.as_bytes()).is_some();
        self.allowance.out_of_memory.as_ref().is_some_and(is_said)
    }

    /// Such a one lets garbage pile up to a quarter of the machine's memory.
    pub fn is_java_with_no_heap_limit(&self) -> bool {
        let is_java = Path::new(&self.words[0]).file_stem() == Some(OsStr::new("java"));
        is_java && !self.words.iter().any(|word| word.as_encoded_bytes().starts_with(b"-Xmx"))
    }

    /// `message` without the place of the copied sources, which means nothing to their author.
    pub fn without_build_folder(&self, message: &[u8]) -> Vec<u8> {
        let folder = self.sources.as_ref().map(|folder| folder.join(""));
        match (std::str::from_utf8(message), folder.as_ref().and_then(|folder| folder.to_str())) {
            (Ok(message), Some(folder)) => message.replace(folder, "").into(),
            _ => message.into(),
        }
    }
}
