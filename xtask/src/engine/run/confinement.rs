//! Decides what a confined program may reach. The platform then enforces that.
//!
//! Whether programs are confined is decided once, for the whole process, so that no caller can
//! forget to pass it on.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use crate::support::{files, text};

/// A confined run that has more processes than this at one time is ended.
pub const MOST_PROCESSES: usize = 256;

/// The folders that hold the system's programs and libraries.
const SYSTEM_FOLDERS: [&str; 10] = [
    "/usr",
    "/bin",
    "/sbin",
    "/lib",
    "/lib32",
    "/lib64",
    "/snap",
    "/nix/store",
    "/gnu/store",
    "/home/linuxbrew/.linuxbrew",
];

/// How the names start of the entries in `/etc` that compilers and interpreters read. The rest
/// stays closed, since root owns the machine's passwords and keys and needs no privilege for them.
const SYSTEM_SETTINGS: [&str; 16] = [
    "clang",
    "crypto-policies",
    "fpc",
    "java",
    "ld-musl",
    "ld.so.cache",
    "mime.types",
    "mono",
    "nsswitch.conf",
    "os-release",
    "passwd",
    "perl",
    "php",
    "pypy",
    "python",
    "R",
];

/// Node does not start if it finds this file and cannot read it.
const OPENSSL_SETTINGS: [&str; 2] = ["/etc/ssl/openssl.cnf", "/etc/pki/tls/openssl.cnf"];

/// Many containers keep the user's own project here.
const USERS_SOURCES: &str = "/usr/src";

/// How compilers, runtimes and the C library say that the system has refused something.
const WORDS_OF_DENIAL: [&str; 4] =
    ["Permission denied", "permission denied", "Operation not permitted", "AccessDeniedException"];

static CONFINEMENT: OnceLock<Confinement> = OnceLock::new();

/// What a confined program may reach, besides the system's files. Each path is a file, or a folder
/// with all that lies below it.
#[derive(Clone, Default, PartialEq)]
pub struct Access {
    pub read: Vec<PathBuf>,
    pub write: Vec<PathBuf>,
    /// Whether it may use `/dev/shm`, where the C library keeps named semaphores.
    pub has_shared_memory: bool,
    /// A build may also make links, and make a file executable.
    pub is_build: bool,
}

#[derive(Default)]
pub struct Confinement {
    pub is_on: bool,
    /// The files and folders that stay closed even if they lie in an open folder. A course may
    /// keep its cases in `/usr/local/share`, for example. They have no links in them.
    private: Vec<PathBuf>,
}

impl Confinement {
    /// Call this once, before anything is built or run.
    pub fn set(is_on: bool, private: Vec<PathBuf>) {
        let private = private.into_iter().chain([USERS_SOURCES.into()]);
        let mut private: Vec<_> = private.filter_map(|path| fs::canonicalize(path).ok()).collect();
        // A user may name an installed program, such as `/usr/bin/diff`, as a checker.
        private.retain(|path| {
            !(path.is_file() && path.parent().is_some_and(|it| it.ends_with("bin")))
        });
        let _ = CONFINEMENT.set(Self { is_on, private });
    }

    pub fn get() -> &'static Self {
        CONFINEMENT.get_or_init(Self::default)
    }

    /// What may be opened of `path`: all of it or, if something private lies in it, the rest.
    pub fn open_parts(&self, path: &Path) -> Vec<PathBuf> {
        let Ok(path) = fs::canonicalize(path) else { return Vec::new() };
        if !self.has_private_part(&path) {
            return vec![path];
        }
        if self.private.contains(&path) {
            return Vec::new();
        }
        // A link might lead into what is private, and what it leads to needs no rule of its own.
        let mut entries = entries_of(&path);
        entries.retain(|entry| !entry.is_symlink());
        entries.iter().flat_map(|entry| self.open_parts(entry)).collect()
    }

    pub fn has_private_part(&self, folder: &Path) -> bool {
        self.private.iter().any(|private| private.starts_with(folder))
    }

    /// What every confined program may read.
    pub fn system_files(&self) -> &[PathBuf] {
        static FILES: OnceLock<Vec<PathBuf>> = OnceLock::new();
        FILES.get_or_init(|| {
            let mut paths = entries_of(Path::new("/etc"));
            paths.retain(|path| {
                let name = files::name(path);
                SYSTEM_SETTINGS.iter().any(|start| name.starts_with(start))
            });
            paths.extend(SYSTEM_FOLDERS.iter().chain(&OPENSSL_SETTINGS).map(PathBuf::from));
            outermost(paths.iter().flat_map(|path| self.open_parts(path)).collect())
        })
    }

    /// Whether `path`, which has no links in it, is one of the system's files.
    pub fn is_of_system(&self, path: &Path) -> bool {
        self.system_files().iter().any(|folder| path.starts_with(folder))
    }
}

/// Whether a program's `message` says that the system has refused it something.
pub fn tells_of_denial(message: &[u8]) -> bool {
    text::mentions(message, &WORDS_OF_DENIAL)
}

/// Leaves out each path that lies in another. Every path costs time at the start of every run.
fn outermost(mut paths: Vec<PathBuf>) -> Vec<PathBuf> {
    paths.sort();
    paths.dedup_by(|later, earlier| later.starts_with(earlier));
    paths
}

fn entries_of(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let mut paths: Vec<_> = entries.map(|entry| entry.path()).collect();
    paths.sort();
    paths
}
