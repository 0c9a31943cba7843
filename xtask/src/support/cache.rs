//! Keeps the cache within its bound, by dropping the entries that were used longest ago.
//!
//! An entry is a file or a folder directly in one of the cache's [`SHELVES`]. Its date says when it
//! was last used.

use std::fs::{self, File};
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use anyhow::{Context, Result};
use walkdir::WalkDir;

use crate::support::scratch::Scratch;
use crate::support::{files, text};

/// The sub-folders whose entries can be made again.
const SHELVES: [&str; 8] =
    ["build", "headers", "kept", "marks", "normalised", "output", "shrunk", "unpacked"];
const MOST_BYTES: u64 = 2 << 30;

/// The extension of an entry that a process in the background is still making.
pub const DRAFT: &str = "draft";

/// The cache is measured at most this often. An entry that was used within this time is never
/// dropped, since another run may still need it.
const HOUR: Duration = Duration::from_secs(60 * 60);
const WEEK: Duration = Duration::from_secs(7 * 24 * 60 * 60);

/// Moves an entry to the back of the queue for dropping.
pub fn mark_as_used(entry: &Path) {
    // Where the date cannot be set, the entry only goes sooner.
    let _ = File::open(entry).and_then(|file| file.set_modified(SystemTime::now()));
}

/// Drops the oldest entries until the rest are within the bound. What cannot be removed stays.
pub fn trim(cache: &Path) {
    let stamp = cache.join("trimmed");
    if !cache.is_dir() || age(&stamp) < HOUR || fs::write(&stamp, "").is_err() {
        return;
    }
    for folder in files::children(&cache.join("scratch")).unwrap_or_default() {
        // A run that was killed outright could not remove its own.
        if age(&folder) > WEEK {
            let _ = fs::remove_dir_all(folder);
        }
    }
    let mut entries = Vec::new();
    for shelf in SHELVES {
        for path in files::children(&cache.join(shelf)).unwrap_or_default() {
            entries.push(Entry::measure(path));
        }
    }
    entries.sort_by_key(|entry| entry.age);
    let mut bytes = 0;
    for entry in entries {
        bytes += entry.bytes;
        let is_abandoned = entry.path.extension().is_some_and(|extension| extension == DRAFT);
        if entry.age >= HOUR && (bytes > MOST_BYTES || is_abandoned) {
            let _ = discard(&entry.path, cache);
        }
    }
}

/// Removes an entry. It is moved away first, so that no run finds half of it.
pub fn discard(entry: &Path, cache: &Path) -> Result<()> {
    let bin = Scratch::reserve(cache)?;
    match fs::rename(entry, bin.path()) {
        // Another judge may have been quicker.
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(()),
        moved => moved.with_context(|| format!("cannot remove {}", text::path(entry))),
    }
}

struct Entry {
    path: PathBuf,
    bytes: u64,
    /// The time since it, or anything in it, last changed.
    age: Duration,
}

impl Entry {
    fn measure(path: PathBuf) -> Self {
        let (mut bytes, mut youngest) = (0, Duration::MAX);
        for part in WalkDir::new(&path).into_iter().flatten() {
            bytes += files::length(part.path());
            youngest = youngest.min(age(part.path()));
        }
        Self { path, bytes, age: youngest }
    }
}

/// A file that is not there counts as very old.
fn age(path: &Path) -> Duration {
    match fs::metadata(path).and_then(|file| file.modified()) {
        Ok(time) => time.elapsed().unwrap_or_default(),
        Err(_) => Duration::MAX,
    }
}
