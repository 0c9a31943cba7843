//! Reads, lists and writes files, with errors that name them.
//!
//! No write leaves half a file, and a report never replaces a file that is no report.

use std::borrow::Cow;
use std::cmp;
use std::ffi::OsStr;
use std::fs::{self, DirEntry, File};
use std::io::{self, Read, Write};
use std::path::{Component, Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};

use anyhow::{anyhow, ensure, Context, Result};
use walkdir::WalkDir;

use crate::support::text;

// Reading.

pub fn read(path: &Path) -> Result<Vec<u8>> {
    fs::read(path).with_context(|| format!("cannot read {}", text::path(path)))
}

/// Reads a file that a person wrote, however their editor saved it.
pub fn read_text(path: &Path) -> Result<String> {
    let bytes = text::normalise(&text::decode(read(path)?)).into_owned();
    String::from_utf8(bytes).with_context(|| format!("{} is not UTF-8 text", text::path(path)))
}

/// A file's length, or 0 if it has gone.
pub fn length(path: &Path) -> u64 {
    fs::metadata(path).map_or(0, |file| file.len())
}

/// Whether the file starts as a compiled program does, on Linux or on macOS.
pub fn is_compiled(path: &Path) -> bool {
    const ELF: [u8; 4] = *b"\x7FELF";
    const MACH_O: [u8; 4] = *b"\xCF\xFA\xED\xFE";
    let mut start = [0; 4];
    let was_read = File::open(path).and_then(|mut file| file.read_exact(&mut start)).is_ok();
    was_read && [ELF, MACH_O].contains(&start)
}

/// Reads a file that a judged program has written. Gives `None` for anything but a plain file, since
/// a named pipe would never end and a link could lead to an answer.
pub fn read_plain(path: &Path) -> Option<Vec<u8>> {
    fs::symlink_metadata(path).ok().filter(fs::Metadata::is_file)?;
    fs::read(path).ok()
}

// Listing folders.

/// What lies directly in `folder`, in natural order, apart from what is hidden.
pub fn children(folder: &Path) -> Result<Vec<PathBuf>> {
    children_where(folder, |_| true)
}

/// The folders among the [`children`]. This is much quicker where there are thousands of files.
pub fn sub_folders(folder: &Path) -> Result<Vec<PathBuf>> {
    // The type of an entry is known without a call to the system, unless the entry is a link.
    let is_plain_file = |entry: &DirEntry| entry.file_type().is_ok_and(|kind| kind.is_file());
    children_where(folder, |entry| !is_plain_file(entry) && entry.path().is_dir())
}

fn children_where(folder: &Path, is_wanted: impl Fn(&DirEntry) -> bool) -> Result<Vec<PathBuf>> {
    let entries = fs::read_dir(folder).and_then(Iterator::collect::<Result<Vec<_>, _>>);
    let mut entries =
        entries.with_context(|| format!("cannot read the folder {}", text::path(folder)))?;
    entries.retain(|entry| is_wanted(entry) && !is_hidden(&entry.file_name()));
    let mut paths: Vec<_> = entries.iter().map(DirEntry::path).collect();
    paths.sort_by(|a, b| natural(a, b));
    Ok(paths)
}

/// The files at any depth below `folder`, in natural order, apart from what is hidden.
pub fn below(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut paths = Vec::new();
    for entry in walk(folder) {
        let entry = entry.map_err(|error| anyhow!(walk_fault(&error)))?;
        if entry.file_type().is_file() {
            paths.push(entry.into_path());
        }
    }
    paths.sort_by(|a, b| natural(a, b));
    Ok(paths)
}

/// All below `folder` that is not hidden, each folder before what it holds.
pub fn walk(folder: &Path) -> impl Iterator<Item = Result<walkdir::DirEntry, walkdir::Error>> {
    let entries = WalkDir::new(folder).min_depth(1).follow_links(true).into_iter();
    // A broken link is an error before it can be filtered.
    let is_hidden_error = |error: &walkdir::Error| {
        error.depth() > 0 && error.path().and_then(Path::file_name).is_some_and(is_hidden)
    };
    (entries.filter_entry(|entry| !is_hidden(entry.file_name())))
        .filter(move |entry| !entry.as_ref().is_err_and(is_hidden_error))
}

/// What went wrong in a [`walk`], with the system's reason.
pub fn walk_fault(error: &walkdir::Error) -> String {
    let path = error.path().map_or("a folder".into(), text::path);
    match error.io_error() {
        Some(reason) => format!("cannot read {path}: {reason}"),
        None => format!("cannot read {path}: it is a link to a folder above it"),
    }
}

/// Whether `name` is one that editors, file managers and interpreters give to their own files.
pub fn is_hidden(name: &OsStr) -> bool {
    name.as_encoded_bytes().starts_with(b".") || name == "__MACOSX" || name == "__pycache__"
}

/// Orders two paths folder by folder, with 2 before 10.
pub fn natural(a: &Path, b: &Path) -> cmp::Ordering {
    match a.iter().zip(b).find(|(a, b)| a != b) {
        Some((a, b)) => alphanumeric_sort::compare_os_str(a, b).then(a.cmp(b)),
        None => a.cmp(b),
    }
}

// The parts of a path, as text.

/// The last part of `path`. It is empty if there is none, as in `..`.
pub fn name(path: &Path) -> Cow<'_, str> {
    path.file_name().unwrap_or_default().to_string_lossy()
}

/// The [`name`] without its extension.
pub fn stem(path: &Path) -> Cow<'_, str> {
    path.file_stem().unwrap_or_default().to_string_lossy()
}

// Where a path leads, however it is spelled.

pub fn is_same(a: &Path, b: &Path) -> bool {
    matches!((fs::canonicalize(a), fs::canonicalize(b)), (Ok(a), Ok(b)) if a == b)
}

/// `path` with every link followed, or as it is if it leads nowhere.
pub fn resolved(path: &Path) -> PathBuf {
    fs::canonicalize(path).unwrap_or_else(|_| path.into())
}

/// `path` with the links in its folder followed. If the file itself is a link, it stays one.
pub fn located(path: &Path) -> Option<PathBuf> {
    Some(fs::canonicalize(Path::new(".").join(path.parent()?)).ok()?.join(path.file_name()?))
}

/// The way from `folder` down to `path`, however the two are spelled. Empty for `folder` itself.
pub fn path_within(path: &Path, folder: &Path) -> Option<PathBuf> {
    located(path)?.strip_prefix(fs::canonicalize(folder).ok()?).ok().map(PathBuf::from)
}

/// As [`path_within`], but gives `None` for `folder` itself.
pub fn path_below(path: &Path, folder: &Path) -> Option<PathBuf> {
    path_within(path, folder).filter(|below| below != Path::new(""))
}

/// The file that a write to `path` would reach, with every link followed. It need not exist yet.
pub fn destination(path: &Path) -> PathBuf {
    // Links may lead in a circle, so only as many are followed as Linux would follow.
    const MOST_LINKS: usize = 40;
    let mut path = std::path::absolute(path).unwrap_or_else(|_| path.into());
    for _ in 0..MOST_LINKS {
        let Ok(target) = fs::read_link(&path) else { break };
        path = path.with_file_name(target);
    }
    let mut destination = PathBuf::new();
    for part in path.components() {
        if part == Component::ParentDir {
            destination.pop();
        } else {
            destination = resolved(&destination.join(part));
        }
    }
    destination
}

/// `stem` plus an extension. Unlike `with_extension`, keeps the dots in a name such as `1.big`.
pub fn named(stem: &Path, extension: &str) -> PathBuf {
    let mut name = stem.as_os_str().to_owned();
    name.push(format!(".{extension}"));
    name.into()
}

// Writing.

/// Makes the folders that `path` is to lie in.
pub fn create_parent(path: &Path) -> io::Result<()> {
    path.parent().map_or(Ok(()), fs::create_dir_all)
}

/// Writes a file in a scratch folder, where nobody can see half of it.
pub fn put(path: &Path, contents: &[u8]) -> Result<()> {
    create_parent(path)
        .and_then(|()| fs::write(path, contents))
        .with_context(|| format!("cannot write {}", text::path(path)))
}

/// Writes a new file, and fails if the name is taken.
pub fn create(path: &Path, contents: &[u8]) -> Result<()> {
    write_via_draft(path, contents, |draft| match fs::hard_link(draft, path) {
        // Some file systems have no links.
        Err(_) if fs::symlink_metadata(path).is_err() => fs::rename(draft, path),
        linked => linked,
    })
}

/// Writes a file, whether or not there is one.
pub fn replace(path: &Path, contents: &[u8]) -> Result<()> {
    let old = fs::metadata(path).ok();
    if old.is_some() && is_stream(path) {
        let stream = File::options().append(true).open(path);
        return stream
            .and_then(|mut stream| stream.write_all(contents))
            .with_context(|| format!("cannot write {}", text::path(path)));
    }
    let path = &destination(path);
    write_via_draft(path, contents, |draft| {
        old.map_or(Ok(()), |old| fs::set_permissions(draft, old.permissions()))?;
        fs::rename(draft, path)
    })
}

/// Fails if two reports would be written to one file, however its path is spelled.
pub fn check_apart(paths: &[&Option<PathBuf>]) -> Result<()> {
    let mut destinations = Vec::new();
    for path in paths.iter().copied().flatten() {
        // Two reports may follow each other on a stream such as `/dev/stdout`.
        if path.exists() && !path.is_dir() && is_stream(path) {
            continue;
        }
        let destination = destination(path);
        ensure!(
            !destinations.contains(&destination),
            "{} is named for two reports",
            text::path(path)
        );
        destinations.push(destination);
    }
    Ok(())
}

/// Fails if a report at `path` would replace anything but an empty file or an earlier report.
pub fn check_report(path: Option<&Path>, starts: &[&str]) -> Result<()> {
    path.map_or(Ok(()), |path| check_replaceable(path, "report", starts))
}

/// Fails if writing to `path` would lose anything but an earlier file of the same `kind`. Such a
/// file is known by its first words, which are one of `starts`.
pub fn check_replaceable(path: &Path, kind: &str, starts: &[&str]) -> Result<()> {
    let old = if is_stream(path) { Vec::new() } else { read(path)? };
    let is_ours = old.is_empty() || starts.iter().any(|start| old.starts_with(start.as_bytes()));
    ensure!(
        is_ours,
        "{} exists and is not a {kind}; remove it or name another file",
        text::path(path)
    );
    Ok(())
}

/// Whether `path` is no plain file, as a pipe is not. `/dev/stdout` counts too, since it may stand
/// for a file that is being appended to.
fn is_stream(path: &Path) -> bool {
    let is_device = |folder: &Path| {
        ["/dev", "/dev/fd"].map(Path::new).contains(&folder) || folder.starts_with("/proc")
    };
    !path.is_file() || path.parent().is_some_and(is_device)
}

fn write_via_draft(
    path: &Path,
    contents: &[u8],
    publish: impl FnOnce(&Path) -> io::Result<()>,
) -> Result<()> {
    static DRAFTS: AtomicUsize = AtomicUsize::new(0);
    let number = DRAFTS.fetch_add(1, Ordering::Relaxed);
    let draft = path.with_file_name(format!(".draft-{}-{number}", std::process::id()));
    let result = create_parent(path)
        .and_then(|()| File::create(&draft)?.write_all(contents))
        .and_then(|()| publish(&draft));
    let _ = fs::remove_file(&draft);
    // Windows replaces no file that another program has open, as a spreadsheet has a CSV file.
    let advice = if cfg!(windows) && path.is_file() { " (close it, if it is open)" } else { "" };
    result.with_context(|| format!("cannot write {}{advice}", text::path(path)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_replace_overwrites_and_no_draft_stays() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("a");
        create(&path, b"1").unwrap();
        assert!(create(&path, b"2").is_err());
        assert_eq!(read(&path).unwrap(), b"1");
        replace(&path, b"3").unwrap();
        assert_eq!(read(&path).unwrap(), b"3");
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    }

    #[test]
    fn a_folder_named_fd_holds_ordinary_files() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("fd/a");
        create(&path, b"1").unwrap();
        assert!(check_replaceable(&path, "report", &["{"]).is_err());
        replace(&path, b"2").unwrap();
        assert_eq!(read(&path).unwrap(), b"2");
    }
}
