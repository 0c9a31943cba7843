//! Writes files. No write leaves half a file, and a report never replaces a source by a slip.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};

use anyhow::{ensure, Context, Result};

use super::paths::destination;
use super::read::read;
use crate::support::text;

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
