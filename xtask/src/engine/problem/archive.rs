//! Unpacks a zip archive into the cache.
//!
//! The entries are listed first, and the archive is refused if it is too large or if a name leaves
//! its folder. Then the files are written, and last the links between them.

use std::fs::File;
use std::io::Read;
use std::path::{Component, Path, PathBuf};
use std::{fs, io};

use anyhow::{anyhow, bail, ensure, Context, Result};
use flate2::read::DeflateDecoder;
use rawzip::extra_fields::ExtraFieldId;
use rawzip::{
    CompressionMethod, FileReader, ZipArchive, ZipArchiveEntryWayfinder, ZipFileHeaderRecord,
    RECOMMENDED_BUFFER_SIZE,
};

use super::plain::is_named_as_a_case;
use crate::support::cache::mark_as_used;
use crate::support::files::create_parent;
use crate::support::hash::Hasher;
use crate::support::scratch::Scratch;
use crate::support::text;

pub fn is_archive(path: &Path) -> bool {
    let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
    (extension == "zip" || extension == "kpp") && !path.is_dir()
}

pub struct Unpacked {
    /// The folder in the cache that holds the archive's files.
    pub folder: PathBuf,
    /// One note for each link that was left out.
    pub notes: Vec<String>,
}

/// Unpacks `archive` below `cache`, unless it is there already. An archive that cannot be unpacked
/// takes nothing from `budget`, so that it spoils no other.
pub fn unpack(archive: &Path, cache: &Path, budget: &mut Budget) -> Result<Unpacked> {
    let mut spent = *budget;
    let unpacked = find_or_extract(archive, cache, &mut spent)
        .with_context(|| format!("cannot unpack {}", text::path(archive)))?;
    *budget = spent;
    Ok(unpacked)
}

fn find_or_extract(archive: &Path, cache: &Path, budget: &mut Budget) -> Result<Unpacked> {
    let mut buffer = vec![0; RECOMMENDED_BUFFER_SIZE];
    let file = File::open(archive)?;
    let zip = ZipArchive::from_file(file, &mut buffer).context("it is no zip archive")?;
    // The list comes first, so that a refusal costs next to nothing.
    let entries = list(&zip, &mut buffer, budget)?;
    let mut hasher = Hasher::default();
    // The names count too, since another version of the judge may read them in another way.
    for entry in &entries {
        hasher.add_path(&entry.path);
    }
    let hash = hasher.add_file(archive)?.finish();
    let folder = cache.join("unpacked").join(&hash[..16]);
    if !folder.is_dir() {
        let scratch = Scratch::new(cache)?;
        extract_all(&zip, &entries, scratch.path())?;
        scratch.keep_as(&folder)?;
    }
    mark_as_used(&folder);
    let mut notes = Vec::new();
    for entry in entries.iter().filter(|entry| entry.is_link) {
        if !folder.join(&entry.path).exists() {
            let (link, archive) = (text::path(&entry.path), text::path(archive));
            notes.push(format!("the link '{link}' is left out, as it finds no file in {archive}"));
        }
    }
    Ok(Unpacked { folder, notes })
}

const MOST_ENTRIES: usize = 50_000;
const MOST_GIB: u64 = 4;

/// The bits of a Unix mode that hold a file's type, and their value for a folder. The reader turns
/// DOS attributes into such a mode.
const FILE_TYPE: u32 = 0o170_000;
const FOLDER: u32 = 0o040_000;

/// How much has been unpacked so far. Archives that share a budget share the limits too.
#[derive(Clone, Copy, Default)]
pub struct Budget {
    entries: usize,
    bytes: u64,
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

struct Entry {
    path: PathBuf,
    place: ZipArchiveEntryWayfinder,
    is_folder: bool,
    is_deflated: bool,
    is_link: bool,
    #[cfg_attr(not(unix), allow(dead_code, reason = "only Unix has the bit"))]
    is_executable: bool,
}

/// Returns the files and links, once all are known to be within the limits.
fn list(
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
fn inside(path: &Path) -> Option<PathBuf> {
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

/// The contents of a link are the path of its target, so they are short.
const LONGEST_LINK: u64 = 4096;

/// A symbolic link. Both paths are relative to the top of the archive.
struct Link {
    path: PathBuf,
    target: PathBuf,
}

fn extract_all(zip: &ZipArchive<FileReader>, entries: &[Entry], folder: &Path) -> Result<()> {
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

/// Windows takes these for devices, in any letter case and with any extension.
const DEVICES: [&str; 4] = ["con", "prn", "aux", "nul"];
/// These are devices when one digit follows.
const PORTS: [&str; 2] = ["com", "lpt"];

/// Whether Windows would refuse a file of this `name`, or would take the name for something else.
fn is_forbidden_on_windows(name: &str) -> bool {
    let stem = name.split('.').next().unwrap_or(name).trim_end_matches(' ').to_ascii_lowercase();
    let port = stem.strip_suffix(|c: char| matches!(c, '1'..='9'));
    DEVICES.contains(&stem.as_str())
        || port.is_some_and(|port| PORTS.contains(&port))
        || name.contains(|c: char| c < ' ' || r#"<>:"|?*"#.contains(c))
        || (name.ends_with(['.', ' ']) && name != "." && name != "..")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn archives_share_a_budget_and_a_refused_one_takes_nothing() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("two.zip");
        let mut writer = rawzip::ZipArchiveWriter::new(File::create(&path).unwrap());
        writer.new_dir("a/").create().unwrap();
        writer.new_dir("b/").create().unwrap();
        writer.finish().unwrap();

        // Scratch folders belong to the whole process, so the cache must outlive this test.
        let cache = std::env::temp_dir().join("xtask-unit-tests");
        let mut budget = Budget { entries: MOST_ENTRIES - 3, bytes: 0 };
        assert!(unpack(&path, &cache, &mut budget).is_ok());
        assert!(unpack(&path, &cache, &mut budget).is_err());
        assert_eq!(budget.entries, MOST_ENTRIES - 1);
    }

    #[test]
    fn devices_and_special_characters_are_forbidden() {
        for name in ["aux.in", "NUL", "com1.tar.gz", "what?.txt", "C:x", "1.", "a ", "a\tb"] {
            assert!(is_forbidden_on_windows(name), "{name}");
        }
        for name in ["auxiliary.in", "com10", "1.aux", "José 2.py", ".", "..", ".git", ""] {
            assert!(!is_forbidden_on_windows(name), "{name}");
        }
    }
}
