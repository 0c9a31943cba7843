//! The compilers and interpreters on this machine: where they are, and what they say when asked.

use std::collections::BTreeMap;
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::{Mutex, PoisonError};
use std::{env, error, fmt};

use super::language::Language;
use crate::support::hash::Hasher;

/// How an interpreter is asked for its own path, by the start of its name. With `-S`, Python does
/// not spend time on its installed packages.
const OWN_PATH: [(&str, [&str; 2]); 3] = [
    ("python", ["-Sc", "import sys; print(sys.executable)"]),
    ("pypy", ["-Sc", "import sys; print(sys.executable)"]),
    ("node", ["-p", "process.execPath"]),
];

/// The error for a source that this machine has no compiler for.
#[derive(Debug)]
pub enum NoCompiler {
    NotInstalled(String),
    /// A package names a language that is not in the table.
    UnknownLanguage(String),
}

impl fmt::Display for NoCompiler {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::NotInstalled(name) => write!(f, "it needs '{name}', which is not installed"),
            Self::UnknownLanguage(code) => {
                write!(f, "its language is '{code}', which is not in {}", super::LANGUAGES_FILE)
            }
        }
    }
}

impl error::Error for NoCompiler {}

pub fn missing_compiler(language: &Language) -> Option<NoCompiler> {
    let missing = compilers(language).find(|name| find_in_path(name).is_none())?;
    Some(NoCompiler::NotInstalled(missing.clone()))
}

/// Adds the language's programs to `hasher`, so that the hash changes when one is updated.
pub fn hash_compilers(language: &Language, cache: &Path, hasher: &mut Hasher) {
    for name in compilers(language) {
        let real = behind_shim(name.as_ref(), cache);
        if let Some(path) = real.or_else(|| find_in_path(name)) {
            hasher.add_path(&path).add_stamp(&path);
        }
    }
}

/// The programs that the language's commands start, apart from the source's own.
fn compilers(language: &Language) -> impl Iterator<Item = &String> {
    let commands = language.build.first().into_iter().chain([&language.run]);
    let first_words = commands.filter_map(|command| command.first());
    first_words.filter(|word| !word.contains('{') && !word.starts_with("./"))
}

pub(super) fn find_in_path(name: &str) -> Option<PathBuf> {
    let with_suffix = format!("{name}{}", env::consts::EXE_SUFFIX);
    for folder in env::split_paths(&env::var_os("PATH").unwrap_or_default()) {
        for path in [folder.join(name), folder.join(&with_suffix)] {
            if path.is_file() {
                return Some(path);
            }
        }
    }
    None
}

/// Makes `command` start the interpreter itself, if it would start a version manager's shim.
///
/// pyenv and its like put a script in a folder called `shims`. The script picks a version, which
/// may depend on the `folder` that it runs in, and takes longer than most solutions do.
pub fn skip_shim(command: &mut [OsString], folder: &Path) {
    let Some(first) = command.first_mut() else { return };
    if let Some(real) = behind_shim(first, folder) {
        *first = real.into();
    }
}

fn behind_shim(name: &OsStr, folder: &Path) -> Option<PathBuf> {
    let shim = find_in_path(name.to_str()?)?;
    let own_name = shim.file_name()?.to_str()?;
    let (_, args) = OWN_PATH.iter().find(|(start, _)| own_name.starts_with(start))?;
    if !shim.parent()?.ends_with("shims") {
        return None;
    }
    let question = vec![shim.clone().into(), args[0].into(), args[1].into()];
    let real = PathBuf::from(ask(question, folder)?.trim_end());
    (real.is_absolute() && real.is_file()).then_some(real)
}

/// Whether the language's own library has a module or a header of this `name`.
pub fn provides(language: &Language, name: &str) -> bool {
    let words = language.provides.iter().map(|word| word.replace("{name}", name).into());
    // The top folder has nobody's source files, which the compiler might find first.
    ask(words.collect(), Path::new("/")).is_some()
}

/// What `command` prints in `folder`, if it succeeds. No question is asked twice.
fn ask(command: Vec<OsString>, folder: &Path) -> Option<String> {
    type Question = (Vec<OsString>, PathBuf);
    static ANSWERS: Mutex<BTreeMap<Question, Option<String>>> = Mutex::new(BTreeMap::new());
    let mut answers = ANSWERS.lock().unwrap_or_else(PoisonError::into_inner);
    let answer = answers.entry((command, folder.into())).or_insert_with_key(|(command, _)| {
        let (program, args) = command.split_first()?;
        let mut asked = Command::new(program);
        let output = asked.args(args).current_dir(folder).stdin(Stdio::null()).output().ok()?;
        output.status.success().then(|| String::from_utf8_lossy(&output.stdout).into())
    });
    answer.clone()
}
