//! The folders below `data/`, each with its YAML file.

use std::path::{Path, PathBuf};

use anyhow::{ensure, Result};

use crate::engine::problem::yaml::Value;
use crate::support::{files, text};

/// The name in the legacy format and the early drafts.
const OLD_FILE_NAME: &str = "testdata.yaml";
const FILE_NAME: &str = "test_group.yaml";
/// A link to a folder above it would otherwise be followed for ever.
const DEEPEST: usize = 20;

pub struct Folder {
    /// From `data/` on.
    pub name: PathBuf,
    /// Its own file, and then those of the folders above it.
    pub layers: Vec<Value>,
    pub has_file: bool,
    /// In the order of their names' bytes, which is the format's.
    pub members: Vec<Member>,
}

pub enum Member {
    /// By its name, from `data/` on.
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
    pub fn read(data: &Path, constants: &[(String, String)]) -> Result<Self> {
        Self::read_below(data, PathBuf::new(), &[], constants)
    }

    fn read_below(
        data: &Path,
        name: PathBuf,
        above: &[Value],
        constants: &[(String, String)],
    ) -> Result<Self> {
        let path = data.join(&name);
        ensure!(above.len() < DEEPEST, "{}: the folders nest too deep", text::path(&path));
        let mut file = path.join(FILE_NAME);
        if !file.exists() && path.join(OLD_FILE_NAME).exists() {
            file = path.join(OLD_FILE_NAME);
        }
        let mut layers = vec![Value::load(&file, constants)?];
        layers.extend_from_slice(above);

        let mut members = Vec::new();
        for child in children_in_order(&path)? {
            let member = name.join(child.file_name().unwrap_or_default());
            let is_judged = member.starts_with("sample") || member.starts_with("secret");
            if !is_judged || child.extension().is_some_and(|extension| extension == "files") {
                continue;
            }
            if child.is_dir() {
                members.push(Member::Folder(Self::read_below(data, member, &layers, constants)?));
            } else if stands_for_a_case(&child) {
                members.push(Member::Case(member.with_extension("")));
            }
        }
        Ok(Self { name, layers, has_file: file.exists(), members })
    }

    pub fn own(&self) -> &Value {
        &self.layers[0]
    }

    /// A value that it sets or inherits, under any of its names.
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

    /// One that lies directly in it, by its name from `data/` on.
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

    /// Whether it, or a folder in it, sets one of `keys`.
    pub fn sets(&self, keys: &[&str]) -> bool {
        self.own().any_of(keys).is_set() || self.folders().any(|folder| folder.sets(keys))
    }
}

/// A case's place in the order does not depend on its files' extensions.
fn children_in_order(folder: &Path) -> Result<Vec<PathBuf>> {
    let name = |path: &PathBuf| if path.is_dir() { path.clone() } else { path.with_extension("") };
    let mut children = files::children(folder)?;
    children.sort_by_key(name);
    Ok(children)
}

fn stands_for_a_case(file: &Path) -> bool {
    match file.extension().unwrap_or_default().to_str() {
        Some("in") => true,
        // Without an input these are listed too, so that it is missed aloud.
        Some("ans" | "IN") => file.with_extension("in").symlink_metadata().is_err(),
        _ => false,
    }
}
