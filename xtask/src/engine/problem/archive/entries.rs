//! Lists the entries of an archive, and refuses one that is too large or leaves its folder.

use std::path::{Component, Path, PathBuf};

use anyhow::{bail, ensure, Result};
use rawzip::extra_fields::ExtraFieldId;
use rawzip::{
    CompressionMethod, FileReader, ZipArchive, ZipArchiveEntryWayfinder, ZipFileHeaderRecord,
};

use crate::support::names::is_forbidden_on_windows;
use crate::support::text;

pub const MOST_ENTRIES: usize = 50_000;
const MOST_GIB: u64 = 4;

/// The bits of a Unix mode that hold a file's type, and their value for a folder. The reader turns
/// DOS attributes into such a mode.
const FILE_TYPE: u32 = 0o170_000;
const FOLDER: u32 = 0o040_000;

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
        let name = name_of(&record);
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
            is_folder: name.ends_with('/') || record.mode().value() & FILE_TYPE == FOLDER,
            place: record.wayfinder(),
            is_deflated,
            is_link: record.mode().is_symlink(),
            is_executable: record.mode().permissions() & 0o100 != 0,
        });
    }
    Ok(entries)
}

/// The name of an entry, with `/` between its parts. Some Windows programs write `\` there.
fn name_of(record: &ZipFileHeaderRecord) -> String {
    let stored = record.file_path().as_bytes();
    match std::str::from_utf8(unicode_path(record).unwrap_or(stored)) {
        Ok(name) => name.replace('\\', "/"),
        Err(_) => from_code_page(stored),
    }
}

/// The name in UTF-8, which a program may add beside one in its own code page. The field holds its
/// version, a checksum of the other name, and then the name (APPNOTE 4.6.9). A wrong checksum means
/// that the entry was renamed later, so the field is out of date.
fn unicode_path<'a>(record: &'a ZipFileHeaderRecord) -> Option<&'a [u8]> {
    let (_, field) =
        record.extra_fields().find(|(id, _)| *id == ExtraFieldId::INFO_ZIP_UNICODE_PATH)?;
    let checksum = rawzip::crc32(record.file_path().as_bytes()).to_le_bytes();
    field.strip_prefix(&[1])?.strip_prefix(&checksum).filter(|name| !name.is_empty())
}

/// Reads a name as code page 437, as the zip specification says.
///
/// Windows really uses the code page of its user. In Shift-JIS, GBK and Big5, the second byte of a
/// character may be that of `\`, so a `\` right after a byte above 127 separates nothing.
fn from_code_page(name: &[u8]) -> String {
    const UPPER_HALF: &str = "ÇüéâäàåçêëèïîìÄÅÉæÆôöòûùÿÖÜ¢£¥₧ƒáíóúñÑªº¿⌐¬½¼¡«»░▒▓│┤╡╢╖╕╣║╗╝╜╛┐\
                              └┴┬├─┼╞╟╚╔╩╦╠═╬╧╨╤╥╙╘╒╓╫╪┘┌█▄▌▐▀αßΓπΣσµτΦΘΩδ∞φε∩≡±≥≤⌠⌡÷≈°∙·√ⁿ²■\u{A0}";
    let mut decoded = String::new();
    let mut previous = 0;
    for &byte in name {
        decoded.extend(match byte {
            b'\\' if previous >= 128 => Some('_'),
            b'\\' => Some('/'),
            0..128 => Some(char::from(byte)),
            _ => UPPER_HALF.chars().nth(usize::from(byte - 128)),
        });
        previous = byte;
    }
    decoded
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
