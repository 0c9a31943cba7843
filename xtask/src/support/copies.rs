//! Private copies of stored files and folders, so that a program can never change an original.
//!
//! File modes would not be enough, since root ignores them. Nor would a read-only handle, since
//! Linux lets a program open `/dev/stdin` again for writing. Confinement is not there on every
//! system, and a copy also keeps the name and the place of a case from the program.
//!
//! Copying a large input for every solution would be slow. So a copy that comes back unchanged is
//! kept, and is lent to the next run. No two runs ever hold one copy at the same time.

use std::collections::{HashMap, VecDeque};
use std::ffi::OsStr;
use std::fs::{self, File, Metadata, Permissions};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, SystemTime};

use anyhow::{anyhow, Context, Result};
use walkdir::WalkDir;

use crate::support::scratch::Scratch;
use crate::support::{files, text};

/// A smaller file is copied again in less time than it takes to check and keep it.
const SMALLEST_KEPT_FILE: u64 = 1 << 16;
const MOST_KEPT_BYTES: u64 = 2 << 30;
const MOST_KEPT_COPIES: usize = 1000;

/// Each copied file is dated this long after 1970. A write then always changes its date, however
/// coarse the clock of the file system is.
const DATE_OF_COPIES: Duration = Duration::from_secs(1_000_000_000);

/// The copies that no run holds at the moment, oldest first.
static IDLE: Mutex<VecDeque<Replica>> = Mutex::new(VecDeque::new());

/// Copies all that the folder `from` holds into the scratch folder `to`, which need not exist.
pub fn copy_folder(from: &Path, to: &Path) -> Result<()> {
    copy_tree(from, to, |_| true, |_| Ok(()))
}

/// The same, but leaves out what editors and file managers have hidden there.
pub fn copy_visible(from: &Path, to: &Path) -> Result<()> {
    copy_tree(from, to, |name| !files::is_hidden(name), |_| Ok(()))
}

/// Copies a folder, with the entries whose names are wanted. Calls `copied` with the path
/// of each new file and folder.
fn copy_tree(
    from: &Path,
    to: &Path,
    is_wanted: fn(&OsStr) -> bool,
    mut copied: impl FnMut(PathBuf) -> io::Result<()>,
) -> Result<()> {
    let unwanted = |path: &Path| path.strip_prefix(from).is_ok_and(|it| !it.iter().all(is_wanted));
    for entry in WalkDir::new(from).follow_links(true) {
        let entry = match entry {
            Ok(entry) if unwanted(entry.path()) => continue,
            // An editor's lock is a hidden link that leads nowhere.
            Err(error) if error.path().is_some_and(unwanted) => continue,
            entry => entry.map_err(|error| anyhow!(files::walk_fault(&error)))?,
        };
        let copy = to.join(entry.path().strip_prefix(from)?);
        let cannot_copy = || format!("cannot copy {}", text::path(entry.path()));
        if entry.file_type().is_dir() {
            fs::create_dir_all(&copy).with_context(cannot_copy)?;
        } else {
            copy_file(entry.path(), &copy)?;
        }
        copied(copy).with_context(cannot_copy)?;
    }
    Ok(())
}

/// The copy can be written even if the original cannot, and a program keeps its right to run.
pub fn copy_file(from: &Path, to: &Path) -> Result<u64> {
    let mut original =
        File::open(from).with_context(|| format!("cannot read {}", text::path(from)))?;
    let mut options = File::options();
    #[cfg(unix)]
    {
        use std::os::unix::fs::{MetadataExt, OpenOptionsExt};
        options.mode(original.metadata()?.mode() & 0o777 | 0o600);
    }
    (options.write(true).create(true).truncate(true).open(to))
        .and_then(|mut copy| io::copy(&mut original, &mut copy))
        .with_context(|| format!("cannot copy {}", text::path(from)))
}

/// Whether a copy of `file` is not worth keeping for another run.
pub fn is_small(file: &Path) -> bool {
    files::length(file) < SMALLEST_KEPT_FILE
}

/// A copy that one run may use as it likes. Dropping this gives the copy back.
pub struct PrivateCopy {
    path: PathBuf,
    replica: Option<Replica>,
}

impl PrivateCopy {
    /// Copies a file, or a folder with all that it holds, into a scratch place below `cache`.
    ///
    /// Only the folder's own date is looked at to tell whether an earlier copy still serves. So a
    /// folder must be one that never changes, as those in the cache are.
    pub fn of(original: &Path, cache: &Path) -> Result<Self> {
        let metadata = fs::metadata(original)
            .with_context(|| format!("cannot read {}", text::path(original)))?;
        let stamp = Stamp::of(&metadata);
        let replica = match take_idle(original, &stamp) {
            Some(replica) => replica,
            None => Replica::make(original, stamp, cache)?,
        };
        Ok(Self { path: replica.place.path().into(), replica: Some(replica) })
    }

    /// The path is absolute.
    pub fn path(&self) -> &Path {
        &self.path
    }
}

impl Drop for PrivateCopy {
    fn drop(&mut self) {
        let Some(replica) = self.replica.take() else { return };
        if !replica.entries.is_empty() && replica.restore().unwrap_or(false) {
            let mut idle = idle();
            idle.push_back(replica);
            while idle.len() > MOST_KEPT_COPIES
                || idle.iter().map(|replica| replica.bytes).sum::<u64>() > MOST_KEPT_BYTES
            {
                idle.pop_front();
            }
        }
    }
}

fn idle() -> MutexGuard<'static, VecDeque<Replica>> {
    IDLE.lock().unwrap_or_else(PoisonError::into_inner)
}

fn take_idle(original: &Path, stamp: &Stamp) -> Option<Replica> {
    let mut idle = idle();
    let fits = |replica: &Replica| replica.original_stamp == *stamp && replica.original == original;
    let index = idle.iter().rposition(fits)?;
    idle.remove(index)
}

/// What changes when a file is written to.
#[derive(PartialEq)]
struct Stamp {
    is_folder: bool,
    length: u64,
    modified: Option<SystemTime>,
    permissions: Permissions,
}

impl Stamp {
    fn of(metadata: &Metadata) -> Self {
        Self {
            is_folder: metadata.is_dir(),
            length: metadata.len(),
            modified: metadata.modified().ok(),
            permissions: metadata.permissions(),
        }
    }

    /// A folder's length and date change with its entries, and those are checked one by one.
    fn is_as(&self, before: &Self) -> bool {
        let are_folders = self.is_folder && before.is_folder;
        self == before || (are_folders && self.permissions == before.permissions)
    }
}

/// A copy on the disk, and what it looked like when it was new.
struct Replica {
    original: PathBuf,
    original_stamp: Stamp,
    place: Scratch,
    /// This is empty for a file that is too small to be worth keeping.
    entries: HashMap<PathBuf, Stamp>,
    bytes: u64,
}

impl Replica {
    fn make(original: &Path, original_stamp: Stamp, cache: &Path) -> Result<Self> {
        let mut replica = Self {
            original: original.into(),
            original_stamp,
            place: Scratch::reserve(cache)?,
            entries: HashMap::new(),
            bytes: 0,
        };
        let top = replica.place.path().to_owned();
        if replica.original_stamp.is_folder {
            copy_tree(original, &top, |_| true, |copy| replica.note(copy))?;
        } else if copy_file(original, &top)? >= SMALLEST_KEPT_FILE {
            replica.note(top)?;
        }
        Ok(replica)
    }

    /// Remembers what a new file or folder of the copy looks like.
    fn note(&mut self, copy: PathBuf) -> io::Result<()> {
        if copy.is_file() {
            // Windows sets a date only through a handle that may write. On Unix, such a handle
            // would keep a program from starting.
            let file = File::options().read(true).write(cfg!(windows)).open(&copy)?;
            file.set_modified(SystemTime::UNIX_EPOCH + DATE_OF_COPIES)?;
            self.bytes += files::length(&copy);
        }
        let stamp = Stamp::of(&fs::metadata(&copy)?);
        self.entries.insert(copy, stamp);
        Ok(())
    }

    /// Removes what a run has added. Returns whether the copy is then as it was when new.
    fn restore(&self) -> io::Result<bool> {
        let mut unchanged = 0;
        let walk = WalkDir::new(self.place.path()).follow_root_links(false).contents_first(true);
        for entry in walk {
            let entry = entry?;
            match self.entries.get(entry.path()) {
                Some(before) if Stamp::of(&fs::symlink_metadata(entry.path())?).is_as(before) => {
                    unchanged += 1
                }
                Some(_) => return Ok(false),
                None if entry.file_type().is_dir() => fs::remove_dir(entry.path())?,
                None => fs::remove_file(entry.path())?,
            }
        }
        Ok(unchanged == self.entries.len())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_copy_is_lent_again_only_if_it_is_as_new() {
        // Scratch folders belong to the whole process, so the cache must outlive this test.
        let cache = std::env::temp_dir().join("xtask-unit-tests");
        let original = tempfile::tempdir().unwrap();
        fs::write(original.path().join("data"), "stored").unwrap();
        let copy = || PrivateCopy::of(original.path(), &cache).unwrap();

        let first = copy();
        let place = first.path().to_owned();
        assert_ne!(copy().path(), place);
        fs::create_dir(place.join("new")).unwrap();
        fs::write(place.join("new/log"), "added").unwrap();
        drop(first);

        let second = copy();
        assert_eq!(second.path(), place);
        assert!(!place.join("new").exists());
        fs::write(place.join("data"), "spoilt").unwrap();
        drop(second);

        assert_eq!(fs::read(copy().path().join("data")).unwrap(), b"stored");
        assert_eq!(fs::read(original.path().join("data")).unwrap(), b"stored");
    }
}
