//! A hand-in with a `Cargo.toml`, which cargo builds offline.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use toml::de::{DeTable, DeValue};

use super::languages::Languages;
use super::place::{Place, Reach};
use super::source::Source;
use crate::support::{files, text};

const MANIFEST: &str = "Cargo.toml";
/// This is the language's name in the table.
pub const LANGUAGE: &str = "cargo";

pub struct Package {
    folder: PathBuf,
    /// The folder of its workspace, which may be its own.
    root: PathBuf,
    manifest: String,
}

impl Package {
    /// The package that a Rust `file` lies in, if that is its author's.
    pub fn around(file: &Path, place: &Place) -> Option<Self> {
        let Reach::Folder(top) = &place.reach else { return None };
        let is_rust = file.extension() == Some("rs".as_ref());
        let mut folders = file.ancestors().skip(1).take_while(|it| is_rust && it.starts_with(top));
        let manifest_in = |folder: &Path| files::read_text(&folder.join(MANIFEST)).ok();

        let (folder, manifest) = folders.clone().find_map(|it| Some((it, manifest_in(it)?)))?;
        let root = folders.find(|it| manifest_in(it).is_some_and(|text| is_a_workspace(&text)));
        Some(Self { folder: folder.into(), root: root.unwrap_or(folder).into(), manifest })
    }

    /// The name of the binary that starts in `file`, by cargo's rules.
    fn binary_in(&self, file: &Path) -> Option<String> {
        let manifest = DeValue::Table(
            DeTable::parse(&self.manifest)
                .unwrap_or_else(|_| toml::Spanned::new(0..0, DeTable::new()))
                .into_inner(),
        );
        let text =
            |table: &DeValue, key: &str| Some(table.get(key)?.get_ref().as_str()?.to_owned());
        let listed = manifest.get("bin").and_then(|list| list.get_ref().as_array());
        for binary in listed.into_iter().flatten().map(|binary| binary.get_ref()) {
            if text(binary, "path").is_some_and(|it| files::is_same(&self.folder.join(it), file)) {
                return text(binary, "name");
            }
        }
        let inner: Vec<_> =
            file.strip_prefix(&self.folder).ok()?.iter().filter_map(|it| it.to_str()).collect();
        match inner[..] {
            ["src", "bin", name] => name.strip_suffix(".rs").map(String::from),
            ["src", "bin", name, "main.rs"] => Some(name.into()),
            // A manifest that names no package is still handed to cargo, which says what is wrong.
            ["src", "main.rs"] => {
                let package = manifest.get("package").and_then(|it| text(it.get_ref(), "name"));
                Some(package.unwrap_or("main".into()))
            }
            _ => None,
        }
    }

    /// Makes cargo build `source`, if that is one of the package's binaries.
    pub fn adopt_if_a_binary(&self, source: &mut Source, languages: &Languages) {
        let Some(binary) = &self.binary_in(&source.main) else { return };
        let Some(language) = languages.with_code(LANGUAGE) else { return };
        source.language = language.clone();
        let Source { language, place, .. } = source;
        for word in language.build.iter_mut().flatten().chain(&mut language.run) {
            *word = word.replace("{binary}", binary);
        }
        let is_needed = |file: &PathBuf| {
            language.has_code(file) || file.ends_with(MANIFEST) || file.ends_with("Cargo.lock")
        };
        source.code = place.files_in(place.top()).into_iter().filter(is_needed).collect();
        source.build_folder = self.root.clone();
        source.working_folder = self.folder.clone();
    }
}

fn is_a_workspace(manifest: &str) -> bool {
    DeTable::parse(manifest).is_ok_and(|table| table.get_ref().contains_key("workspace"))
}

/// Makes the manifest at the root of `source` that of a workspace, if `path` is that manifest.
/// Cargo would otherwise look for a workspace above the copy, and might find the judge's own.
pub fn close_workspace(path: &Path, contents: &mut Vec<u8>, source: &Source) {
    let is_root = source.language.name == LANGUAGE && path == source.build_folder.join(MANIFEST);
    if is_root && !is_a_workspace(&String::from_utf8_lossy(contents)) {
        contents.extend(b"\n[workspace]\n");
    }
}

/// Whether cargo got as far as the code. It may instead lack a crate, or be too old for the manifest.
pub fn blames_the_code(message: &[u8]) -> bool {
    text::mentions(message, &["error: could not compile"])
}

/// Cargo reads the settings in every folder above the one that it starts in, and those above the
/// cache are the user's. So this starts cargo's `command` at the root of the file system.
pub fn away_from_settings(command: Vec<OsString>) -> Vec<OsString> {
    const SCRIPT: &str =
        r#"manifest=$PWD/Cargo.toml; cd / && exec "$@" --manifest-path "$manifest""#;
    let shell = ["sh", "-c", SCRIPT, "sh"].into_iter().filter(|_| cfg!(unix));
    shell.map(OsString::from).chain(command).collect()
}
