//! Reading and writing files, with errors that name them. No write leaves half a file.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};

use anyhow::{ensure, Context, Result};

use crate::text;

pub fn read(path: &Path) -> Result<Vec<u8>> {
    fs::read(path).with_context(|| format!("cannot read {}", text::path(path)))
}

/// Reads a file that a person wrote, however their editor saved it.
pub fn read_text(path: &Path) -> Result<String> {
    let bytes = text::normalise(&text::decode(read(path)?)).into_owned();
    String::from_utf8(bytes).with_context(|| format!("{} is not UTF-8 text", text::path(path)))
}

/// `stem` plus an extension. Unlike `with_extension`, keeps the dots in a name such as `1.big`.
pub fn named(stem: &Path, extension: &str) -> PathBuf {
    let mut name = stem.as_os_str().to_owned();
    name.push(format!(".{extension}"));
    name.into()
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
    let path = &fs::canonicalize(path).unwrap_or_else(|_| path.into());
    write_via_draft(path, contents, |draft| {
        old.map_or(Ok(()), |old| fs::set_permissions(draft, old.permissions()))?;
        fs::rename(draft, path)
    })
}

/// Fails if writing to `path` would lose anything but an earlier `kind` of ours, which `starts` so.
pub fn check_replaceable(path: &Path, kind: &str, starts: &str) -> Result<()> {
    let old = if is_stream(path) { Vec::new() } else { read(path)? };
    let is_ours = old.is_empty() || old.starts_with(starts.as_bytes());
    ensure!(
        is_ours,
        "{} exists and is not a {kind}; remove it or name another file",
        text::path(path)
    );
    Ok(())
}

/// Such as a pipe, or `/dev/stdout`, which may stand for a file that is being appended to.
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
    let result = (path.parent().map_or(Ok(()), fs::create_dir_all))
        .and_then(|()| File::create(&draft)?.write_all(contents))
        .and_then(|()| publish(&draft));
    let _ = fs::remove_file(&draft);
    result.with_context(|| format!("cannot write {}", text::path(path)))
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
        assert!(check_replaceable(&path, "report", "{").is_err());
        replace(&path, b"2").unwrap();
        assert_eq!(read(&path).unwrap(), b"2");
    }
}
