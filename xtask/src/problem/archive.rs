//! Unpacks a zip archive into the cache.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Component, Path, PathBuf};

use anyhow::{bail, ensure, Context, Result};
use flate2::read::DeflateDecoder;
use rawzip::{
    CompressionMethod, FileReader, ZipArchive, ZipArchiveEntryWayfinder, RECOMMENDED_BUFFER_SIZE,
};

use crate::hash::Hasher;
use crate::scratch::Scratch;
use crate::text;

const MOST_ENTRIES: usize = 50_000;
const MOST_GIB: u64 = 4;
/// A link's target is a path.
const LONGEST_LINK: u64 = 4096;

pub fn is_archive(path: &Path) -> bool {
    let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
    (extension == "zip" || extension == "kpp") && !path.is_dir()
}

/// Returns the folder that holds what `archive` does.
pub fn unpack(archive: &Path, cache: &Path) -> Result<PathBuf> {
    let unpack = || -> Result<PathBuf> {
        let mut buffer = vec![0; RECOMMENDED_BUFFER_SIZE];
        let zip = ZipArchive::from_file(File::open(archive)?, &mut buffer)
            .context("it is no zip archive")?;
        // The list comes first, so that a refusal costs next to nothing.
        let entries = list(&zip, &mut buffer)?;
        let folder =
            cache.join("unpacked").join(&Hasher::default().add_file(archive)?.finish()[..16]);
        if !folder.is_dir() {
            let scratch = Scratch::new(cache)?;
            extract_all(&zip, &entries, scratch.path())?;
            scratch.keep_as(&folder)?;
        }
        Ok(folder)
    };
    unpack().with_context(|| format!("cannot unpack {}", text::path(archive)))
}

struct Entry {
    path: PathBuf,
    place: ZipArchiveEntryWayfinder,
    is_deflated: bool,
    is_link: bool,
    is_executable: bool,
}

/// The files and links, once all are known to be within bounds.
fn list(zip: &ZipArchive<FileReader>, buffer: &mut [u8]) -> Result<Vec<Entry>> {
    let too_many = || format!("it has more than {MOST_ENTRIES} entries");
    ensure!(zip.entries_hint() <= MOST_ENTRIES as u64, too_many());
    let (mut entries, mut count, mut bytes) = (Vec::new(), 0, 0_u64);
    let mut records = zip.entries(buffer);
    while let Some(record) = records.next_entry()? {
        // Some Windows programs write their own separator.
        let name = decode(record.file_path().as_bytes()).replace('\\', "/");
        let shown = text::visible(&name);
        let Some(path) = inside(Path::new(&name)) else {
            bail!("the entry '{shown}' leaves the folder")
        };
        count += 1;
        bytes = bytes.saturating_add(record.uncompressed_size_hint());
        ensure!(count <= MOST_ENTRIES, too_many());
        ensure!(bytes <= MOST_GIB << 30, "it holds more than {MOST_GIB} GiB");
        ensure!(!record.flags().is_encrypted(), "the entry '{shown}' needs a password");
        let method = record.compression_method();
        let is_deflated = method == CompressionMethod::DEFLATE;
        ensure!(is_deflated || method == CompressionMethod::STORE, "the entry '{shown}' is compressed with {method}, and only deflate is read; unpack it yourself");
        if !name.ends_with('/') {
            let (is_link, is_executable) =
                (record.mode().is_symlink(), record.mode().permissions() & 0o100 != 0);
            entries.push(Entry {
                path,
                place: record.wayfinder(),
                is_deflated,
                is_link,
                is_executable,
            });
        }
    }
    Ok(entries)
}

/// An old archive does not say which code page its names are in. Any will do that keeps them apart.
fn decode(name: &[u8]) -> String {
    String::from_utf8(name.into())
        .unwrap_or_else(|_| name.iter().copied().map(char::from).collect())
}

/// `path` with no `.` or `..` in it, unless it leads out of the folder that it counts from.
fn inside(path: &Path) -> Option<PathBuf> {
    let mut plain = PathBuf::new();
    for component in path.components() {
        match component {
            // `C:` is a drive where the archive may have been made.
            Component::Normal(name) if !name.as_encoded_bytes().ends_with(b":") => plain.push(name),
            Component::CurDir => {}
            Component::ParentDir if plain.pop() => {}
            _ => return None,
        }
    }
    Some(plain)
}

fn extract_all(zip: &ZipArchive<FileReader>, entries: &[Entry], folder: &Path) -> Result<()> {
    let mut links = Vec::new();
    for entry in entries {
        let extracted = extract(zip, entry, folder)
            .with_context(|| format!("the entry '{}'", text::path(&entry.path)))?;
        links.extend(extracted.map(|target| (entry.path.clone(), target)));
    }
    // A link to a folder becomes one to each file in it.
    let (to_folders, mut links): (Vec<_>, Vec<_>) =
        links.into_iter().partition(|(_, target)| folder.join(target).is_dir());
    for (path, target) in &to_folders {
        for entry in entries.iter().filter(|entry| entry.path != *path) {
            if let Ok(inner) = entry.path.strip_prefix(target) {
                links.push((path.join(inner), entry.path.clone()));
            }
        }
        ensure!(links.len() <= MOST_ENTRIES, "its links come to more than {MOST_ENTRIES} entries");
    }
    // A link becomes a second name for its file, so nothing is ever written through one. It may
    // point to another link, which then has to be made first.
    let link = |path: &Path, target: &Path| {
        folder.join(path).parent().map_or(Ok(()), fs::create_dir_all)?;
        fs::hard_link(folder.join(target), folder.join(path))
    };
    while let Some((path, target)) = links.first().cloned() {
        let before = links.len();
        links.retain(|(path, target)| link(path, target).is_err());
        let (path, target) = (text::path(&path), text::path(&target));
        ensure!(links.len() < before, "the link '{path}' to '{target}' finds no file in it");
    }
    Ok(())
}

/// Writes a file, or returns a link's target.
fn extract(zip: &ZipArchive<FileReader>, entry: &Entry, folder: &Path) -> Result<Option<PathBuf>> {
    let stored = zip.get_entry(entry.place)?;
    let plain: Box<dyn Read> = match entry.is_deflated {
        true => Box::new(DeflateDecoder::new(stored.reader())),
        false => Box::new(stored.reader()),
    };
    // This checks the sum, and fails as soon as there is more than the list said.
    let mut contents = stored.verifying_reader(plain);
    let path = folder.join(&entry.path);
    path.parent().map_or(Ok(()), fs::create_dir_all)?;
    if entry.is_link {
        let target = entry.path.with_file_name(io::read_to_string(contents.take(LONGEST_LINK))?);
        return inside(&target).context("it is a link that leaves the folder").map(Some);
    }
    let mut options = File::options();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(
        &mut options,
        if entry.is_executable { 0o755 } else { 0o644 },
    );
    io::copy(&mut contents, &mut options.write(true).create_new(true).open(path)?)?;
    Ok(None)
}
