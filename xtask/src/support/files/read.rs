//! Reads a file, or a little about it.

use std::fs::{self, File};
use std::io::Read;
use std::path::Path;

use anyhow::{Context, Result};

use crate::support::text;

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
