//! Unpacks a zip archive into the cache.

mod entries;
mod extract;

use std::fs::File;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use rawzip::{ZipArchive, RECOMMENDED_BUFFER_SIZE};

use self::entries::list;
pub use self::entries::Budget;
use self::extract::extract_all;
use crate::support::cache::mark_as_used;
use crate::support::hash::Hasher;
use crate::support::scratch::Scratch;
use crate::support::text;

pub fn is_archive(path: &Path) -> bool {
    let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
    (extension == "zip" || extension == "kpp") && !path.is_dir()
}

pub struct Unpacked {
    /// The folder in the cache that holds the archive's files.
    pub folder: PathBuf,
    /// One note for each link that was left out.
    pub notes: Vec<String>,
}

/// Unpacks `archive` below `cache`, unless it is there already. An archive that cannot be unpacked
/// takes nothing from `budget`, so that it spoils no other.
pub fn unpack(archive: &Path, cache: &Path, budget: &mut Budget) -> Result<Unpacked> {
    let mut spent = *budget;
    let unpacked = find_or_extract(archive, cache, &mut spent)
        .with_context(|| format!("cannot unpack {}", text::path(archive)))?;
    *budget = spent;
    Ok(unpacked)
}

fn find_or_extract(archive: &Path, cache: &Path, budget: &mut Budget) -> Result<Unpacked> {
    let mut buffer = vec![0; RECOMMENDED_BUFFER_SIZE];
    let file = File::open(archive)?;
    let zip = ZipArchive::from_file(file, &mut buffer).context("it is no zip archive")?;
    // The list comes first, so that a refusal costs next to nothing.
    let entries = list(&zip, &mut buffer, budget)?;
    let mut hasher = Hasher::default();
    // The names count too, since another version of the judge may read them in another way.
    for entry in &entries {
        hasher.add_path(&entry.path);
    }
    let hash = hasher.add_file(archive)?.finish();
    let folder = cache.join("unpacked").join(&hash[..16]);
    if !folder.is_dir() {
        let scratch = Scratch::new(cache)?;
        extract_all(&zip, &entries, scratch.path())?;
        scratch.keep_as(&folder)?;
    }
    mark_as_used(&folder);
    let mut notes = Vec::new();
    for entry in entries.iter().filter(|entry| entry.is_link) {
        if !folder.join(&entry.path).exists() {
            let (link, archive) = (text::path(&entry.path), text::path(archive));
            notes.push(format!("the link '{link}' is left out, as it finds no file in {archive}"));
        }
    }
    Ok(Unpacked { folder, notes })
}

#[cfg(test)]
mod tests {
    use super::entries::MOST_ENTRIES;
    use super::*;

    #[test]
    fn archives_share_a_budget_and_a_refused_one_takes_nothing() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("two.zip");
        let mut writer = rawzip::ZipArchiveWriter::new(File::create(&path).unwrap());
        writer.new_dir("a/").create().unwrap();
        writer.new_dir("b/").create().unwrap();
        writer.finish().unwrap();

        // Scratch folders belong to the whole process, so the cache must outlive this test.
        let cache = std::env::temp_dir().join("xtask-unit-tests");
        let mut budget = Budget { entries: MOST_ENTRIES - 3, bytes: 0 };
        assert!(unpack(&path, &cache, &mut budget).is_ok());
        assert!(unpack(&path, &cache, &mut budget).is_err());
        assert_eq!(budget.entries, MOST_ENTRIES - 1);
    }
}
