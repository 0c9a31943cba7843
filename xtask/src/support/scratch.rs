//! Folders for work under way. No two runs share one, and none outlives this program.

use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{PoisonError, RwLock};

use anyhow::{Context, Result};

use crate::support::{files, text};

/// This process's folder, which holds all its others. It is made when first needed.
static ROOT: RwLock<Root> = RwLock::new(Root::NotMade);

enum Root {
    NotMade,
    Made(PathBuf),
    Removed,
}

/// A folder or a file for work under way, which is removed when this is dropped.
pub struct Scratch(PathBuf);

impl Scratch {
    /// Makes an empty folder. It lies below `cache`, so what is made there can be moved into the
    /// cache in one step.
    pub fn new(cache: &Path) -> Result<Self> {
        let scratch = Self::reserve(cache)?;
        fs::create_dir(&scratch.0).with_context(|| cannot_write_in(cache))?;
        Ok(scratch)
    }

    /// Picks a free path, at which the caller makes a file or a folder.
    pub fn reserve(cache: &Path) -> Result<Self> {
        static MADE: AtomicUsize = AtomicUsize::new(0);
        if matches!(*ROOT.read().unwrap_or_else(PoisonError::into_inner), Root::NotMade) {
            make_root(cache).with_context(|| cannot_write_in(cache))?;
        }
        let Root::Made(root) = &*ROOT.read().unwrap_or_else(PoisonError::into_inner) else {
            anyhow::bail!("interrupted");
        };
        Ok(Self(root.join(MADE.fetch_add(1, Ordering::Relaxed).to_string())))
    }

    /// The path is absolute.
    pub fn path(&self) -> &Path {
        &self.0
    }

    /// Moves the folder to `place`. If another run has been quicker, its folder stays.
    pub fn keep_as(self, place: &Path) -> Result<()> {
        let moved = files::create_parent(place).and_then(|()| fs::rename(&self.0, place));
        if place.is_dir() {
            return Ok(());
        }
        moved.with_context(|| format!("cannot write {}", text::path(place)))
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        // Most are files or empty folders, and those ways are quicker.
        let _ = fs::remove_file(&self.0)
            .or_else(|_| fs::remove_dir(&self.0))
            .or_else(|_| fs::remove_dir_all(&self.0));
    }
}

fn cannot_write_in(cache: &Path) -> String {
    format!("cannot make a folder in {}", text::path(cache))
}

fn make_root(cache: &Path) -> std::io::Result<()> {
    let mut root = ROOT.write().unwrap_or_else(PoisonError::into_inner);
    let parent = std::path::absolute(cache.join("scratch"))?;
    fs::create_dir_all(&parent)?;
    // A killed run may have left this name behind, and containers share process ids.
    let mut attempt = 0;
    while matches!(*root, Root::NotMade) {
        let folder = parent.join(format!("{}-{attempt}", std::process::id()));
        match fs::create_dir(&folder) {
            Ok(()) => *root = Root::Made(folder),
            Err(error) if error.kind() == ErrorKind::AlreadyExists => attempt += 1,
            Err(error) => return Err(error),
        }
    }
    Ok(())
}

/// Removes every scratch folder of this process, and lets no more be made.
pub fn remove_all() {
    let mut root = ROOT.write().unwrap_or_else(PoisonError::into_inner);
    if let Root::Made(folder) = std::mem::replace(&mut *root, Root::Removed) {
        // After Ctrl-C, another thread may still be adding files.
        let _gone = (0..10).any(|_| fs::remove_dir_all(&folder).is_ok());
    }
}
