//! Tells where a path leads, however it is spelled.

use std::fs;
use std::path::{Component, Path, PathBuf};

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
