//! What the names of files mean.

use std::cmp::Ordering;
use std::ffi::OsStr;
use std::fs;
use std::path::Path;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    Input,
    Answer,
    Error,
    Args,
}

impl Kind {
    pub fn of(path: &Path) -> Option<Self> {
        match path.extension()?.to_ascii_lowercase().to_str()? {
            "in" => Some(Self::Input),
            "ans" | "out" => Some(Self::Answer),
            "err" => Some(Self::Error),
            "args" => Some(Self::Args),
            _ => None,
        }
    }
}

/// Editors and file managers leave such files about.
pub fn is_hidden(name: &OsStr) -> bool {
    name.as_encoded_bytes().starts_with(b".")
}

/// A compiler's `a.out` is no answer file.
pub(super) fn is_compiled(path: &Path) -> bool {
    let magic: [&[u8]; 2] = [b"\x7FELF", b"\xCF\xFA\xED\xFE"];
    path.ends_with("a.out")
        && path.is_file()
        && fs::read(path).is_ok_and(|bytes| magic.iter().any(|it| bytes.starts_with(it)))
}

/// Folder by folder, with 2 before 10.
pub(super) fn natural(a: &Path, b: &Path) -> Ordering {
    match a.iter().zip(b).find(|(a, b)| a != b) {
        Some((a, b)) => alphanumeric_sort::compare_os_str(a, b).then(a.cmp(b)),
        None => a.cmp(b),
    }
}

/// Whether `path` was probably meant as a case file, as `1.in.txt` is.
pub fn looks_like_a_case(path: &Path) -> bool {
    Kind::of(path).is_some()
        || (path.extension().is_some_and(|last| last.eq_ignore_ascii_case("txt"))
            && Kind::of(&path.with_extension("")).is_some())
}
