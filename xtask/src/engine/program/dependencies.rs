//! The headers that a compiler has read from outside the program's own files. A build is made again
//! when one of them changes.
//!
//! GCC and clang list those headers when a variable asks them to. So this works for any command
//! that starts one of them, even a package's own `build` script.

use std::collections::BTreeSet;
use std::fs::{self, Metadata};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use anyhow::Result;

use crate::engine::run::Environment;
use crate::support::files;
use crate::support::hash::Hasher;

/// The compiler writes its list in the folder that it runs in. GCC takes no path with a space.
pub const COMPILERS_LIST: &str = ".headers-read";

/// This file in a build has the stamp on its first line, and then a path on each line.
const RECORD: &str = "dependencies";

#[derive(Default)]
pub struct Dependencies {
    pub files: BTreeSet<PathBuf>,
    /// A hash of the files' lengths and dates, as the compiler saw them.
    pub stamp: String,
}

impl Dependencies {
    /// Makes a compiler write [`COMPILERS_LIST`].
    pub fn ask_for_list(environment: &mut Environment) {
        environment.set("SUNPRO_DEPENDENCIES", COMPILERS_LIST);
        environment.set("CC_PRINT_HEADERS", "1");
        environment.set("CC_PRINT_HEADERS_FILE", COMPILERS_LIST);
    }

    /// The headers outside `cache` that were listed by a compiler which ran in `folder`.
    pub fn listed_in(folder: &Path, cache: &Path) -> BTreeSet<PathBuf> {
        let list = files::read_plain(&folder.join(COMPILERS_LIST)).unwrap_or_default();
        let cache = files::resolved(cache);
        let paths = paths_in(&String::from_utf8_lossy(&list)).into_iter().map(|it| folder.join(it));
        let outside = |path: PathBuf| {
            let real = fs::canonicalize(&path).ok().filter(|real| !real.starts_with(&cache))?;
            // A path that climbs out of the folder leads nowhere once that folder is gone.
            Some(if path.starts_with(folder) { real } else { path })
        };
        paths.filter_map(outside).collect()
    }

    /// Notes in `folder` that what was built there, from the moment `started` on, has read `files`.
    pub fn record(files: BTreeSet<PathBuf>, started: SystemTime, folder: &Path) -> Result<Self> {
        let is_newer = |file: &PathBuf| file.metadata().is_ok_and(|it| last_change(&it) > started);
        // If a header was saved during the build, nobody knows which text the compiler read. Then
        // the stamp is one that fits no state of the files.
        let stamp =
            if files.iter().any(is_newer) { format!("{started:?}") } else { stamp_of(&files) };
        let paths = files.iter().map(|file| format!("\n{}", file.display()));
        files::replace(
            &folder.join(RECORD),
            (stamp.clone() + &String::from_iter(paths)).as_bytes(),
        )?;
        Ok(Self { files, stamp })
    }

    /// What was recorded in `folder`.
    pub fn of(folder: &Path) -> Option<Self> {
        let record = fs::read_to_string(folder.join(RECORD)).ok()?;
        let mut lines = record.lines();
        Some(Self { stamp: lines.next()?.into(), files: lines.map(PathBuf::from).collect() })
    }

    pub fn are_unchanged(&self) -> bool {
        stamp_of(&self.files) == self.stamp
    }
}

fn stamp_of(files: &BTreeSet<PathBuf>) -> String {
    let mut hasher = Hasher::default();
    for file in files {
        hasher.add_path(file).add_stamp(file);
    }
    hasher.finish()
}

/// A package manager gives a new file an old date. Unix also keeps the moment of the change itself.
fn last_change(file: &Metadata) -> SystemTime {
    #[cfg(unix)]
    {
        use std::os::unix::fs::MetadataExt;
        let since_1970 = std::time::Duration::new(file.ctime() as u64, file.ctime_nsec() as u32);
        SystemTime::UNIX_EPOCH + since_1970
    }
    #[cfg(not(unix))]
    file.modified().unwrap_or(SystemTime::UNIX_EPOCH)
}

/// Reads GCC's rules for `make`, such as `a.o: one.h my\ lib/two.h`, and clang's lines of one path
/// each. Both readings of each line are returned, since a wrong one names no file.
fn paths_in(list: &str) -> Vec<PathBuf> {
    let mut paths = Vec::new();
    for line in list.lines() {
        paths.push(line.into());
        let unescaped = line.replace("\\ ", "\0").replace("\\#", "#").replace("$$", "$");
        let words = unescaped.split(' ').filter(|word| !["", "\\"].contains(word));
        paths.extend(words.map(|word| word.replace('\0', " ").into()));
    }
    paths
}
