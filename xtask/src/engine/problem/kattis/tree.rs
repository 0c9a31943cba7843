//! The folders below `data/`, each with its YAML file.

use std::path::{Path, PathBuf};

use anyhow::{ensure, Result};

use super::metadata::Metadata;
use crate::engine::problem::yaml::Value;
use crate::support::{files, text};

/// The name in the legacy format and the early drafts.
const OLD_FILE_NAME: &str = "testdata.yaml";
const FILE_NAME: &str = "test_group.yaml";
/// A link to a folder above it would otherwise be followed for ever.
const DEEPEST: usize = 20;

pub struct Folder {
    /// The folder's path below `data/`.
    pub name: PathBuf,
    /// The folder's own YAML file, and then those of the folders above it.
    pub layers: Vec<Value>,
    pub has_file: bool,
    /// The members are sorted by the bytes of their names, as the format says: `10` before `2`.
    pub members: Vec<Member>,
    /// The files and folders in it that would hold cases, but for their names.
    pub misnamed: Vec<PathBuf>,
}

pub enum Member {
    /// A case is named by its path below `data/`, without an extension.
    Case(PathBuf),
    Folder(Folder),
}

pub struct ListedCase<'a> {
    pub name: &'a Path,
    /// The folder that it lies in.
    pub group: &'a Folder,
}

impl Folder {
    /// Reads `data/`, of which only `sample` and `secret` hold cases.
    pub fn read(data: &Path, metadata: &Metadata) -> Result<Self> {
        Self::read_below(data, PathBuf::new(), &[], metadata)
    }

    fn read_below(
        data: &Path,
        name: PathBuf,
        above: &[Value],
        metadata: &Metadata,
    ) -> Result<Self> {
        let path = data.join(&name);
        ensure!(above.len() < DEEPEST, "{}: the folders nest too deep", text::path(&path));
        let mut file = path.join(FILE_NAME);
        if !file.exists() && path.join(OLD_FILE_NAME).exists() {
            file = path.join(OLD_FILE_NAME);
        }
        let mut layers = vec![Value::load(&file, &metadata.constants)?];
        layers.extend_from_slice(above);

        let (mut members, mut misnamed) = (Vec::new(), Vec::new());
        for child in children_in_order(&path)? {
            let member = name.join(child.file_name().unwrap_or_default());
            let is_judged = member.starts_with("sample") || member.starts_with("secret");
            if !is_judged || child.extension().is_some_and(|extension| extension == "files") {
                continue;
            }
            // DOMjudge runs a legacy package's cases whatever their names are.
            if !metadata.is_legacy && !has_legal_name(&child) {
                if child.is_dir() || child.extension().is_some_and(|extension| extension == "in") {
                    misnamed.push(child);
                }
            } else if child.is_dir() {
                members.push(Member::Folder(Self::read_below(data, member, &layers, metadata)?));
            } else if stands_for_a_case(&child) {
                members.push(Member::Case(member.with_extension("")));
            }
        }
        Ok(Self { name, layers, has_file: file.exists(), members, misnamed })
    }

    pub fn own(&self) -> &Value {
        &self.layers[0]
    }

    /// The value that this folder sets or inherits. `keys` are the names that the key has had.
    pub fn inherited(&self, keys: &[&str]) -> Value {
        let values = self.layers.iter().map(|layer| layer.any_of(keys));
        values.reduce(Value::or).unwrap_or_else(|| self.own().clone())
    }

    pub fn folders(&self) -> impl Iterator<Item = &Self> {
        self.members.iter().filter_map(|member| match member {
            Member::Folder(folder) => Some(folder),
            Member::Case(_) => None,
        })
    }

    /// The folder that lies directly in this one and has this path below `data/`.
    pub fn folder(&self, name: &str) -> Option<&Self> {
        self.folders().find(|folder| folder.name == Path::new(name))
    }

    /// The cases at any depth.
    pub fn cases(&self) -> Vec<ListedCase<'_>> {
        let mut cases = Vec::new();
        for member in &self.members {
            match member {
                Member::Case(name) => cases.push(ListedCase { name, group: self }),
                Member::Folder(folder) => cases.extend(folder.cases()),
            }
        }
        cases
    }

    pub fn case_names(&self) -> Vec<PathBuf> {
        self.cases().iter().map(|case| case.name.into()).collect()
    }

    /// This folder, and the folders in it at any depth.
    pub fn with_inner_folders(&self) -> Vec<&Self> {
        let mut all = vec![self];
        all.extend(self.folders().flat_map(Self::with_inner_folders));
        all
    }
}

/// A case's place in the order does not depend on its files' extensions.
fn children_in_order(folder: &Path) -> Result<Vec<PathBuf>> {
    let name = |path: &PathBuf| if path.is_dir() { path.clone() } else { path.with_extension("") };
    let mut children = files::children(folder)?;
    children.sort_by_key(name);
    Ok(children)
}

/// The format says to act as if a file or a folder with any other name were not there.
fn has_legal_name(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().as_encoded_bytes();
    let is_legal = |byte: &u8| byte.is_ascii_alphanumeric() || b"_.-".contains(byte);
    name.iter().all(is_legal) && !name.starts_with(b"-")
}

fn stands_for_a_case(file: &Path) -> bool {
    match file.extension().unwrap_or_default().to_str() {
        Some("in") => true,
        // These are listed if they have no input, so that the missing input is reported.
        Some("ans" | "IN") => file.with_extension("in").symlink_metadata().is_err(),
        _ => false,
    }
}
