//! Writes the entries of an archive into a folder.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use anyhow::{anyhow, bail, ensure, Result};
use flate2::read::DeflateDecoder;
use rawzip::{FileReader, ZipArchive};

use super::entries::{inside, Entry, MOST_ENTRIES};
use crate::engine::problem::plain::is_named_as_a_case;
use crate::support::files::create_parent;
use crate::support::text;

/// The contents of a link are the path of its target, so they are short.
const LONGEST_LINK: u64 = 4096;

/// A symbolic link. Both paths are relative to the top of the archive.
struct Link {
    path: PathBuf,
    target: PathBuf,
}

pub fn extract_all(zip: &ZipArchive<FileReader>, entries: &[Entry], folder: &Path) -> Result<()> {
    let mut links = Vec::new();
    for entry in entries {
        // An empty folder counts too: it may be all that a student has handed in.
        if entry.is_folder {
            fs::create_dir_all(folder.join(&entry.path))?;
            continue;
        }
        let link = extract(zip, entry, folder)
            .map_err(|error| anyhow!("the entry '{}': {error:#}", text::path(&entry.path)))?;
        links.extend(link);
    }
    make_links(links_to_files(links, entries, folder)?, folder)
}

/// A link to a folder becomes one to each file in it.
fn links_to_files(links: Vec<Link>, entries: &[Entry], folder: &Path) -> Result<Vec<Link>> {
    let (to_folders, mut links): (Vec<_>, Vec<_>) =
        links.into_iter().partition(|link| folder.join(&link.target).is_dir());
    for link in &to_folders {
        for entry in entries.iter().filter(|entry| !entry.is_folder && entry.path != link.path) {
            if let Ok(inner) = entry.path.strip_prefix(&link.target) {
                links.push(Link { path: link.path.join(inner), target: entry.path.clone() });
            }
        }
        ensure!(links.len() <= MOST_ENTRIES, "its links come to more than {MOST_ENTRIES} entries");
    }
    Ok(links)
}

/// A link may point to another, which has to be made first. So those that fail are tried again.
fn make_links(mut links: Vec<Link>, folder: &Path) -> Result<()> {
    while !links.is_empty() {
        let before = links.len();
        links.retain(|link| make_link(link, folder).is_err());
        if links.len() == before {
            break;
        }
    }
    if let Some(link) = links.iter().find(|link| may_lead_to_cases(&link.path)) {
        let (path, target) = (text::path(&link.path), text::path(&link.target));
        bail!("the link '{path}' to '{target}' finds no file in it");
    }
    Ok(())
}

/// Whether a link is named like a case, or like a folder of cases. If such a link is broken, the
/// archive is refused. Any other broken link is left out.
fn may_lead_to_cases(link: &Path) -> bool {
    const CASE_FOLDERS: [&str; 4] = ["data", "sample", "secret", "tests"];
    let is_among_cases = link.iter().any(|part| CASE_FOLDERS.iter().any(|folder| part == *folder));
    is_named_as_a_case(link) || (is_among_cases && link.extension().is_none())
}

/// A link becomes a second name for its file, so nothing is ever written through one.
fn make_link(link: &Link, folder: &Path) -> io::Result<()> {
    let path = folder.join(&link.path);
    create_parent(&path)?;
    fs::hard_link(folder.join(&link.target), path)
}

/// Writes a file, or returns a link that is still to be made.
fn extract(zip: &ZipArchive<FileReader>, entry: &Entry, folder: &Path) -> Result<Option<Link>> {
    let stored = zip.get_entry(entry.place)?;
    let plain: Box<dyn Read> = if entry.is_deflated {
        Box::new(DeflateDecoder::new(stored.reader()))
    } else {
        Box::new(stored.reader())
    };
    // This checks the sum, and fails as soon as there is more than the list said.
    let mut contents = stored.verifying_reader(plain);
    let path = folder.join(&entry.path);
    create_parent(&path)?;
    if entry.is_link {
        let target = entry.path.with_file_name(io::read_to_string(contents.take(LONGEST_LINK))?);
        let Some(target) = inside(&target) else {
            ensure!(!may_lead_to_cases(&entry.path), "it is a link that leaves the folder");
            return Ok(None);
        };
        return Ok(Some(Link { path: entry.path.clone(), target }));
    }
    let mut options = File::options();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(
        &mut options,
        if entry.is_executable { 0o755 } else { 0o644 },
    );
    let mut file = match options.write(true).create_new(true).open(path) {
        // On macOS and Windows, `a.in` and `A.in` are usually one file.
        Err(error) if error.kind() == io::ErrorKind::AlreadyExists => {
            bail!("another entry has this name, or one that differs only in letter case")
        }
        file => file?,
    };
    io::copy(&mut contents, &mut file)?;
    Ok(None)
}
