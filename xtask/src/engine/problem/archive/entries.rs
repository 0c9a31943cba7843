//! Lists the entries of an archive, and refuses one that is too large or leaves its folder.

use std::path::{Component, Path, PathBuf};

use anyhow::{bail, ensure, Result};
use rawzip::{CompressionMethod, FileReader, ZipArchive, ZipArchiveEntryWayfinder};

use crate::support::names::is_forbidden_on_windows;
use crate::support::text;

pub const MOST_ENTRIES: usize = 50_000;
const MOST_GIB: u64 = 4;

/// How much has been unpacked so far. Archives that share a budget share the limits too.
#[derive(Clone, Copy, Default)]
pub struct Budget {
    pub(super) entries: usize,
    pub(super) bytes: u64,
}

impl Budget {
    /// Counts one more entry, and fails if that passes a limit.
    fn spend(&mut self, bytes: u64) -> Result<()> {
        self.entries += 1;
        self.bytes = self.bytes.saturating_add(bytes);
        ensure!(self.entries <= MOST_ENTRIES, "that would unpack more than {MOST_ENTRIES} entries");
        ensure!(self.bytes <= MOST_GIB << 30, "that would unpack more than {MOST_GIB} GiB");
        Ok(())
    }
}

pub struct Entry {
    pub path: PathBuf,
    pub place: ZipArchiveEntryWayfinder,
    pub is_folder: bool,
    pub is_deflated: bool,
    pub is_link: bool,
    #[cfg_attr(not(unix), allow(dead_code, reason = "only Unix has the bit"))]
    pub is_executable: bool,
}

/// Returns the files and links, once all are known to be within the limits.
pub fn list(
    zip: &ZipArchive<FileReader>,
    buffer: &mut [u8],
    budget: &mut Budget,
) -> Result<Vec<Entry>> {
    ensure!(zip.entries_hint() <= MOST_ENTRIES as u64, "it has more than {MOST_ENTRIES} entries");
    let mut entries = Vec::new();
    let mut records = zip.entries(buffer);
    while let Some(record) = records.next_entry()? {
        // Some Windows programs write their own separator.
        let name = decode(record.file_path().as_bytes()).replace('\\', "/");
        // Some programs write an entry for the top folder itself, which leads nowhere else.
        if name == "/" {
            continue;
        }
        let shown = text::visible(&name);
        let Some(path) = inside(Path::new(&name)) else {
            bail!("the entry '{shown}' leaves the folder")
        };
        ensure!(
            !(cfg!(windows) && name.split('/').any(is_forbidden_on_windows)),
            "the entry '{shown}' has a name that Windows forbids"
        );
        budget.spend(record.uncompressed_size_hint())?;
        ensure!(!record.flags().is_encrypted(), "the entry '{shown}' needs a password");
        let method = record.compression_method();
        let is_deflated = method == CompressionMethod::DEFLATE;
        ensure!(
            is_deflated || method == CompressionMethod::STORE,
            "the entry '{shown}' is compressed with {method}, and only deflate is read; unpack it \
             yourself"
        );
        entries.push(Entry {
            path,
            is_folder: name.ends_with('/'),
            place: record.wayfinder(),
            is_deflated,
            is_link: record.mode().is_symlink(),
            is_executable: record.mode().permissions() & 0o100 != 0,
        });
    }
    Ok(entries)
}

/// A name that is not UTF-8 is in code page 437, as the zip specification says.
fn decode(name: &[u8]) -> String {
    const UPPER_HALF: &str = "ÇüéâäàåçêëèïîìÄÅÉæÆôöòûùÿÖÜ¢£¥₧ƒáíóúñÑªº¿⌐¬½¼¡«»░▒▓│┤╡╢╖╕╣║╗╝╜╛┐\
                              └┴┬├─┼╞╟╚╔╩╦╠═╬╧╨╤╥╙╘╒╓╫╪┘┌█▄▌▐▀αßΓπΣσµτΦΘΩδ∞φε∩≡±≥≤⌠⌡÷≈°∙·√ⁿ²■\u{A0}";
    let decode_byte = |&byte: &u8| match byte.checked_sub(128) {
        Some(index) => UPPER_HALF.chars().nth(index.into()).unwrap_or(char::REPLACEMENT_CHARACTER),
        None => char::from(byte),
    };
    String::from_utf8(name.into()).unwrap_or_else(|_| name.iter().map(decode_byte).collect())
}

/// `C:` is a drive where the archive may have been made. On Windows, `C:x` lies on that drive too.
fn is_drive(name: &[u8]) -> bool {
    name.ends_with(b":") || (cfg!(windows) && name.get(1) == Some(&b':'))
}

/// `path` with no `.` or `..` in it, unless it leads out of the folder that it counts from.
pub fn inside(path: &Path) -> Option<PathBuf> {
    let mut plain = PathBuf::new();
    for component in path.components() {
        match component {
            Component::Normal(name) if !is_drive(name.as_encoded_bytes()) => plain.push(name),
            Component::CurDir => {}
            Component::ParentDir if plain.pop() => {}
            _ => return None,
        }
    }
    Some(plain)
}
