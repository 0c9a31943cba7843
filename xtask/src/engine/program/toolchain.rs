//! What a language's commands are given: a short, fixed environment and, if they are confined, the
//! right to read the language's installation.
//!
//! A verdict must not depend on who runs the judge. So few of the user's variables are passed on,
//! and all that is passed on goes into the toolchain's name, which is part of every cache key.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::{env, fs, path};

use super::installed::{
    behind_shim, editable_projects, find_in_path, installation_of, packages_of_python,
};
use super::language::Language;
use super::script::{can_be_run, shebang};
use crate::engine::run;
use crate::engine::run::{Access, Confinement, Environment, Job, Limits};
use crate::support::files;
use crate::support::hash::Hasher;

/// Older versions of macOS have no `C.UTF-8`.
const LOCALE: &str = if cfg!(target_os = "macos") { "en_US.UTF-8" } else { "C.UTF-8" };

/// These lists of folders are where C and C++ compilers look for headers.
const HEADER_PATHS: [&str; 3] = ["CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH"];

/// A program that is not confined gets these variables too. They say where the user's folders are,
/// and on Windows and macOS they lead to the system and to the compilers.
const PASSED_ON_IF_UNCONFINED: [&str; 24] = [
    "HOME",
    "TMPDIR",
    "PYTHONUSERBASE",
    "CARGO_HOME",
    "RUSTUP_HOME",
    "JAVA_HOME",
    "DEVELOPER_DIR",
    "SDKROOT",
    "APPDATA",
    "COMSPEC",
    "INCLUDE",
    "LIB",
    "LOCALAPPDATA",
    "PATHEXT",
    "PROCESSOR_ARCHITECTURE",
    "ProgramData",
    "ProgramFiles",
    "ProgramFiles(x86)",
    "SystemDrive",
    "SystemRoot",
    "TEMP",
    "TMP",
    "USERPROFILE",
    "VCINSTALLDIR",
];

/// Nobody knows which programs a script starts, so it may start these.
const FOR_SCRIPTS: [&str; 8] =
    ["g++", "gcc", "java", "node", "pypy3", "python", "python3", "rustc"];

#[derive(Default)]
pub struct Toolchain {
    environment: Environment,
    /// What its builds and its runs may read, besides the system's files.
    readable: BTreeSet<PathBuf>,
    /// The folders of headers, which only its builds may read.
    headers: Vec<PathBuf>,
    has_shared_memory: bool,
    /// Holds all of the above, and the dates of the installed programs and packages.
    hasher: Hasher,
}

impl Toolchain {
    pub fn of(language: &Language, cache: &Path) -> Self {
        let mut toolchain = Self::default();
        toolchain.environment.set("LANG", LOCALE);
        toolchain.environment.set("TZ", "UTC");
        let programs = toolchain.add_programs(language);
        let is_named = |program: &&PathBuf, starts: &[&str]| {
            let name = files::name(program);
            starts.iter().any(|start| name.starts_with(start))
        };
        for python in programs.iter().filter(|it| is_named(it, &["python", "pypy"])) {
            toolchain.add_python(python);
        }
        if programs.iter().any(|it| is_named(&it, &["node"])) {
            let script = prepare_node(cache);
            toolchain.environment.set(NODE_OPTIONS, flags_to_load(&script));
            toolchain.readable.insert(script);
        }
        toolchain.add_search_paths(language);
        toolchain.add_named_files(language);
        if !Confinement::get().is_on {
            for name in PASSED_ON_IF_UNCONFINED {
                toolchain
                    .environment
                    .variables
                    .extend(env::var_os(name).map(|it| (name.into(), it)));
            }
        }
        for (name, value) in &language.environment {
            toolchain.environment.set(name, value);
        }
        toolchain
    }

    /// A hash of all that its commands are given.
    pub fn name(&self) -> String {
        let Self { environment, readable, headers, has_shared_memory, hasher } = self;
        let is_confined = Confinement::get().is_on;
        let given = format!("{environment:?} {readable:?} {headers:?} {has_shared_memory}");
        Hasher::default().add(hasher.finish()).add(given).add([u8::from(is_confined)]).finish()
    }

    pub fn environment(&self) -> &Environment {
        &self.environment
    }

    /// A job that runs in `folder`. If it is confined, it writes only below `home`.
    pub fn job(&self, command: Vec<OsString>, home: &Path, folder: PathBuf, limits: Limits) -> Job {
        let mut environment = self.environment.clone();
        let access = Confinement::get().is_on.then(|| {
            // These come first, so that a language's own variables can replace them.
            let own_folders = ["HOME", "TMPDIR"].map(|name| (name.into(), home.into()));
            environment.variables.splice(..0, own_folders);
            Access {
                read: self.readable.iter().cloned().collect(),
                write: vec![home.into()],
                has_shared_memory: self.has_shared_memory,
                is_build: false,
            }
        });
        Job { command, input: None, folder: Some(folder), limits, environment, access }
    }

    /// The same for a compiler. It may also read headers, and the paths that `flags` name.
    pub fn build_job(
        &self,
        command: Vec<OsString>,
        flags: &[OsString],
        home: &Path,
        folder: PathBuf,
    ) -> Job {
        let command = [command, flags.to_vec()].concat();
        let mut job = self.job(command, home, folder, Limits::TOOL);
        if let Some(access) = &mut job.access {
            access.is_build = true;
            access.read.extend_from_slice(&self.headers);
            access.read.extend(flags.iter().flat_map(|flag| paths_in(&flag.to_string_lossy())));
        }
        job
    }

    /// Finds the installed programs that the language's commands name, and sets `PATH` for them.
    fn add_programs(&mut self, language: &Language) -> Vec<PathBuf> {
        let (mut programs, mut path) = (Vec::new(), Vec::new());
        for name in program_names(language) {
            if let Some(real) = behind_shim(name.as_ref()) {
                path.extend(real.parent().map(PathBuf::from));
                programs.push(real);
            } else {
                let found = find_in_path(name).filter(|file| can_be_run(file));
                programs.extend(found.and_then(|file| path::absolute(file).ok()));
            }
        }
        // What pip installs is a script, whose first line leads to the Python that it belongs to.
        let interpreter = |it: &PathBuf| Some(shebang(it)?.split_whitespace().next()?.into());
        programs.extend(programs.iter().filter_map(interpreter).collect::<Vec<PathBuf>>());
        for program in &programs {
            self.hasher.add_path(program).add_stamp(program);
            installation_of(program).iter().for_each(|part| drop(self.open(part)));
        }

        let confinement = Confinement::get();
        for folder in env::split_paths(&env::var_os("PATH").unwrap_or_default()) {
            // A shell stops at the first program of a name, even if it may not start that one.
            let is_open = confinement.is_of_system(&files::resolved(&folder))
                || programs.iter().any(|program| program.parent() == Some(&folder));
            if (is_open || !confinement.is_on) && !path.contains(&folder) {
                path.push(folder);
            }
        }
        self.set_list("PATH", &path);
        programs
    }

    fn add_python(&mut self, python: &Path) {
        // `multiprocessing` makes its locks in `/dev/shm`.
        self.has_shared_memory = !Confinement::get().has_private_part(Path::new("/dev/shm"));
        let users_base = env::var_os("PYTHONUSERBASE").map(PathBuf::from);
        let users_base = users_base.or_else(|| Some(env::home_dir()?.join(".local")));
        for packages in packages_of_python(python, users_base.as_deref()) {
            self.add_entries_of(&packages);
            self.open(&packages);
            for project in editable_projects(&packages) {
                self.open_and_add(&project);
            }
        }
        if let Some(base) = users_base.filter(|_| Confinement::get().is_on) {
            self.environment.set("PYTHONUSERBASE", base);
        }
    }

    /// Passes on the user's lists of folders with headers and with compiled libraries.
    fn add_search_paths(&mut self, language: &Language) {
        for name in HEADER_PATHS {
            let mut folders = folders_in(env::var_os(name));
            if name == HEADER_PATHS[0] {
                folders.splice(..0, language.include.iter().cloned());
            }
            self.headers.extend(folders.iter().flat_map(|it| Confinement::get().open_parts(it)));
            // A new header may hide one that a build has read from a later folder.
            for folder in &folders {
                self.hasher.add_stamp(folder);
            }
            self.set_list(name, &folders);
        }
        let for_linking = ("LIBRARY_PATH", env::var_os("LIBRARY_PATH"));
        for (name, list) in [for_linking, ("LD_LIBRARY_PATH", run::users_library_path())] {
            let folders = folders_in(list);
            for folder in &folders {
                self.open(folder);
                self.add_entries_of(folder);
            }
            self.set_list(name, &folders);
        }
    }

    /// Opens the folders of the key `read`, and each whole path in a command or a variable.
    fn add_named_files(&mut self, language: &Language) {
        let mut paths = BTreeSet::from_iter(language.read.iter().cloned());
        // A script's command comes from its own first line, and not from the user.
        if !language.is_script {
            let values = language.environment.iter().map(|(_, value)| value.as_str());
            paths.extend(words_of(language).chain(values).flat_map(paths_in));
        }
        paths.iter().for_each(|path| self.open_and_add(path));
    }

    /// Nothing tells which of the files at `path` a run reads, so it depends on them all.
    fn open_and_add(&mut self, path: &Path) {
        for part in self.open(path) {
            self.hasher.add_stamp(&part);
            for file in files::below(&part).unwrap_or_default() {
                self.hasher.add_path(&file).add_stamp(&file);
            }
        }
    }

    /// An entry's date changes when that library or package is installed or updated.
    fn add_entries_of(&mut self, folder: &Path) {
        for entry in files::children(folder).unwrap_or_default() {
            self.hasher.add_path(&entry).add_stamp(&entry);
        }
    }

    /// Lets its commands read `path`, apart from what is private there. Returns the open parts.
    fn open(&mut self, path: &Path) -> Vec<PathBuf> {
        let parts = Confinement::get().open_parts(path);
        for part in &parts {
            let is_open = self.readable.iter().any(|folder| part.starts_with(folder));
            if !is_open && !Confinement::get().is_of_system(part) {
                self.readable.insert(part.clone());
            }
        }
        parts
    }

    fn set_list(&mut self, name: &str, folders: &[PathBuf]) {
        if let Some(list) = env::join_paths(folders).ok().filter(|list| !list.is_empty()) {
            self.environment.set(name, list);
        }
    }
}

/// The words of all the language's commands.
fn words_of(language: &Language) -> impl Iterator<Item = &str> {
    language.build.iter().chain([&language.run, &language.starts]).flatten().map(String::as_str)
}

/// The words that may name an installed program. A command such as `sh -c "python3 ..."` starts
/// more than its first word.
fn program_names(language: &Language) -> BTreeSet<&str> {
    let may_name_one = |word: &&str| match Path::new(word).parent() {
        Some(folder) if folder.is_absolute() => !language.is_script || folder.ends_with("bin"),
        _ => word.starts_with(char::is_alphabetic) && !word.contains(['/', '=', '{']),
    };
    let words = words_of(language).flat_map(|word| [word].into_iter().chain(word.split(' ')));
    let more = FOR_SCRIPTS.into_iter().filter(|_| language.is_script);
    words.filter(may_name_one).chain(more).collect()
}

/// The whole paths in a word such as `/opt/a.jar:/opt/b.jar`, `-I/opt/lib` or `--home=/opt/lib`.
fn paths_in(word: &str) -> Vec<PathBuf> {
    let is_in_flag = |it: char| it == '-' || it.is_ascii_alphabetic();
    let value = match word.starts_with('-') {
        true => word.trim_start_matches(is_in_flag),
        false => word,
    };
    let paths = value.split(['=', ':', ',']).chain([value]).map(Path::new);
    paths.filter(|path| path.is_absolute() && path.parent().is_some()).map(PathBuf::from).collect()
}

/// The folders of a list such as `CPATH`, as whole paths. An empty entry is left out.
fn folders_in(list: Option<OsString>) -> Vec<PathBuf> {
    let list = list.unwrap_or_default();
    env::split_paths(&list).filter_map(|folder| path::absolute(folder).ok()).collect()
}

/// The variable whose words Node takes as flags.
pub const NODE_OPTIONS: &str = "NODE_OPTIONS";

/// Node does not wait for a full pipe, and drops what is still unwritten when a program calls
/// `process.exit()`. This script makes it wait.
const WAIT_FOR_OUTPUT: (&str, &str) = (
    "wait-for-output.cjs",
    "const pipe = process.stdout._handle;\nif (pipe && pipe.setBlocking) pipe.setBlocking(true);\n",
);

/// The nearest `package.json` above a script says whether that script is a module. This one ends
/// the search before it reaches one of the user's.
const END_OF_SEARCH: (&str, &str) = ("package.json", "{}\n");

/// Writes the two files in the cache that make Node behave the same everywhere. Returns the path of
/// the script that Node is to load first.
pub fn prepare_node(cache: &Path) -> PathBuf {
    for (name, text) in [WAIT_FOR_OUTPUT, END_OF_SEARCH] {
        let path = cache.join(name);
        if !fs::read(&path).is_ok_and(|old| old == text.as_bytes()) {
            // If the cache cannot be written, that is reported as soon as a run needs a folder.
            let _ = files::replace(&path, text.as_bytes());
        }
    }
    path::absolute(cache).unwrap_or(cache.into()).join(WAIT_FOR_OUTPUT.0)
}

/// The words for [`NODE_OPTIONS`] that load `script`.
pub fn flags_to_load(script: &Path) -> String {
    let quoted = script.to_string_lossy().replace('\\', r"\\").replace('"', "\\\"");
    format!("--require \"{quoted}\"")
}
