//! Opens the zips among the hand-ins. The limits on unpacking count over all of them together.

use std::path::{Path, PathBuf};

use anyhow::{ensure, Error, Result};

use crate::engine::problem::archive::{unpack, Budget};
use crate::present::console::Console;
use crate::present::sheet::PassedOver;
use crate::support::files;

/// A zip can be made to hold itself, so the depth needs a limit too.
const DEEPEST: usize = 4;

pub struct Zips {
    cache: PathBuf,
    budget: Budget,
}

impl Zips {
    pub fn new(cache: &Path) -> Self {
        Self { cache: cache.into(), budget: Budget::default() }
    }

    /// Returns the folder with the contents of `zip`, which lies within `depth` other zips.
    pub fn open(&mut self, zip: &Path, depth: usize) -> Result<PathBuf> {
        ensure!(!is_other_archive(zip), "only zips are opened; unpack it, and mark again");
        ensure!(depth < DEEPEST, "it lies within {DEEPEST} other zips");
        let unpacked = unpack(zip, &self.cache, &mut self.budget)?;
        unpacked.notes.iter().for_each(|note| Console::note(note));
        Ok(unpacked.folder)
    }

    /// What to report of the zip called `name`, on which [`Zips::open`] failed with `error`.
    pub fn unopened(name: &Path, error: &Error) -> PassedOver {
        // The outermost message names the zip by its path, which may be one in the cache.
        let causes: Vec<_> = error.chain().map(ToString::to_string).collect();
        let why = causes.get(1).unwrap_or(&causes[0]);
        PassedOver::new(name, &format!("cannot be opened: {why}"))
    }
}

/// Whether `path` is an archive that is no zip. It cannot be opened, but it is somebody's hand-in.
pub fn is_other_archive(path: &Path) -> bool {
    const ENDINGS: [&str; 7] = [".rar", ".7z", ".tar", ".tgz", ".tar.gz", ".tar.bz2", ".tar.xz"];
    let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    ENDINGS.iter().any(|ending| name.ends_with(ending)) && path.is_file()
}

/// Zipping a folder puts that folder into the zip. So if `folder` holds one folder and nothing
/// else, this returns the inner one.
pub fn inside_wrapper(folder: PathBuf) -> PathBuf {
    match files::children(&folder).as_deref() {
        Ok([only]) if only.is_dir() => only.clone(),
        _ => folder,
    }
}
