//! The compilers and interpreters on this machine: where they are, and what they say when asked.

use std::collections::BTreeMap;
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::{Mutex, PoisonError};
use std::{env, error, fmt, fs};

use super::language::Language;
use crate::support::files;

/// How an interpreter is asked for its own path, by the start of its name. With `-S`, Python does
/// not spend time on its installed packages.
const OWN_PATH: [(&str, [&str; 2]); 3] = [
    ("python", ["-Sc", "import sys; print(sys.executable)"]),
    ("pypy", ["-Sc", "import sys; print(sys.executable)"]),
    ("node", ["-p", "process.execPath"]),
];

/// The entries of an installation that its programs need. Its folder may be one that holds more,
/// as `~/.local` holds the user's documents and `~/.cargo` holds credentials.
const INSTALLED_PARTS: [&str; 6] = ["bin", "include", "lib", "lib64", "libexec", "pyvenv.cfg"];

/// A folder that has one of these entries is a JDK, Go or an older PyPy, and holds nothing else.
const MARKS_OF_A_WHOLE: [&str; 4] = ["lib/jrt-fs.jar", "jre/lib/rt.jar", "pkg/tool", "lib-python"];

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
    // A version manager keeps its shim for `python2` even while no such version is selected.
    let is_a_dead_shim = |name: &str, path: PathBuf| {
        path.parent().is_some_and(|folder| folder.ends_with("shims"))
            && OWN_PATH.iter().any(|(start, _)| name.starts_with(start))
            && behind_shim(name.as_ref()).is_none()
    };
    let is_missing = |name: &&String| find_in_path(name).is_none_or(|it| is_a_dead_shim(name, it));
    let missing = compilers(language).find(is_missing)?;
    Some(NoCompiler::NotInstalled(missing.clone()))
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
/// may depend on the folder that the user is in, and takes longer than most solutions do. It
/// also reads the user's settings, which a confined program cannot.
pub fn skip_shim(command: &mut [OsString]) {
    let Some(first) = command.first_mut() else { return };
    if let Some(real) = behind_shim(first) {
        *first = real.into();
    }
}

pub(super) fn behind_shim(name: &OsStr) -> Option<PathBuf> {
    let shim = find_in_path(name.to_str()?)?;
    let (shims, own_name) = (shim.parent()?, shim.file_stem()?.to_str()?);
    let which = |manager: PathBuf| vec![manager.into(), "which".into(), name.into()];
    let rustup = shim.with_file_name(format!("rustup{}", env::consts::EXE_SUFFIX));
    let question = if rustup.is_file() && files::length(&rustup) == files::length(&shim) {
        // rustup puts a link to itself, or a copy, under the name of each of Rust's tools.
        which(rustup)
    } else if !shims.ends_with("shims") {
        return None;
    } else if let Some((_, args)) = OWN_PATH.iter().find(|(start, _)| own_name.starts_with(start)) {
        vec![shim.clone().into(), args[0].into(), args[1].into()]
    } else {
        // A manager's folder has its name, as in `~/.rbenv/shims`.
        which(find_in_path(shims.parent()?.file_name()?.to_str()?.trim_start_matches('.'))?)
    };
    let real = PathBuf::from(ask(question)?.trim_end());
    (real.is_absolute() && real.is_file()).then_some(real)
}

/// The files and folders that an installed `program` needs.
pub(super) fn installation_of(program: &Path) -> Vec<PathBuf> {
    let mut parts = Vec::new();
    for top in tops_of(program) {
        if MARKS_OF_A_WHOLE.iter().any(|mark| top.join(mark).exists()) {
            parts.push(top);
            continue;
        }
        // A compiler from conda keeps its C library in a folder such as `x86_64-conda-linux-gnu`.
        let machine = format!("{}-conda-linux-gnu", env::consts::ARCH);
        parts.extend(INSTALLED_PARTS.iter().chain([&machine.as_str()]).map(|name| top.join(name)));
    }
    parts.push(program.into());
    parts
}

/// The folders that hold a `python`'s installed packages, and the user's own for any version.
pub(super) fn packages_of_python(python: &Path, users_base: Option<&Path>) -> Vec<PathBuf> {
    let mut tops = tops_of(python);
    tops.extend(users_base.into_iter().chain([Path::new("/usr/local")]).map(PathBuf::from));
    let mut folders = Vec::new();
    for entry in tops.iter().flat_map(|top| fs::read_dir(top.join("lib"))).flatten().flatten() {
        if entry.file_name().as_encoded_bytes().starts_with(b"py") {
            folders.extend(["site-packages", "dist-packages"].map(|name| entry.path().join(name)));
        }
    }
    folders.retain(|folder| folder.is_dir());
    folders.sort();
    folders
}

/// The folders that `pip install -e` has added to Python's path, by a `.pth` file among `packages`.
pub(super) fn editable_projects(packages: &Path) -> Vec<PathBuf> {
    let mut lists = files::children(packages).unwrap_or_default();
    lists.retain(|file| file.extension() == Some("pth".as_ref()));
    let lists = lists.iter().filter_map(|list| fs::read_to_string(list).ok()).collect::<Vec<_>>();
    let lines = lists.iter().flat_map(|list| list.lines()).map(PathBuf::from);
    lines.filter(|folder| folder.is_absolute()).collect()
}

/// The top folders of the installations that `program` belongs to. A virtual environment of Python
/// has two: its own, and that of the Python from which it was made.
fn tops_of(program: &Path) -> Vec<PathBuf> {
    let top_of = |folder: &Path| match folder.parent() {
        Some(parent) if folder.ends_with("bin") => parent.to_owned(),
        _ => folder.to_owned(),
    };
    let real = files::resolved(program);
    let mut tops: Vec<_> =
        [program, &real].into_iter().flat_map(Path::parent).map(top_of).collect();
    let settings = tops.first().and_then(|top| fs::read_to_string(top.join("pyvenv.cfg")).ok());
    let home = settings.iter().flat_map(|it| it.lines()).find_map(|it| it.strip_prefix("home = "));
    tops.extend(home.map(|home| top_of(Path::new(home))));
    tops.dedup();
    tops
}

/// What `command` prints, if it succeeds. No question is asked twice.
fn ask(command: Vec<OsString>) -> Option<String> {
    static ANSWERS: Mutex<BTreeMap<Vec<OsString>, Option<String>>> = Mutex::new(BTreeMap::new());
    let mut answers = ANSWERS.lock().unwrap_or_else(PoisonError::into_inner);
    let answer = answers.entry(command).or_insert_with_key(|command| {
        let (program, args) = command.split_first()?;
        let output = Command::new(program).args(args).stdin(Stdio::null()).output().ok()?;
        output.status.success().then(|| String::from_utf8_lossy(&output.stdout).into())
    });
    answer.clone()
}
