//! The folders below `data/`, each with its YAML file.

use std::path::{Path, PathBuf};

use anyhow::{ensure, Result};

use super::yaml::Value;
use crate::{files, text};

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
        let file = [FILE_NAME, OLD_FILE_NAME]
            .iter()
            .map(|file| path.join(file))
            .find(|file| file.exists());
        let own = Value::load(&file.clone().unwrap_or(path.join(FILE_NAME)), constants)?;
        let layers = [&[own], above].concat();
        let mut children = files::children(&path)?;
        children.sort_by_key(
            |child| if child.is_dir() { child.clone() } else { child.with_extension("") },
        );
        let mut members = Vec::new();
        for child in children {
            let member = name.join(child.file_name().unwrap_or_default());
            let is_judged = member.starts_with("sample") || member.starts_with("secret");
            match child.extension().and_then(|extension| extension.to_str()) {
                _ if !is_judged => {}
                Some("files") => {}
                _ if child.is_dir() => members
                    .push(Member::Folder(Self::read_below(data, member, &layers, constants)?)),
                Some("in") => members.push(Member::Case(member.with_extension(""))),
                // These are listed too, so that their input is missed aloud.
                Some("ans" | "IN") if child.with_extension("in").symlink_metadata().is_err() => {
                    members.push(Member::Case(member.with_extension("")));
                }
                _ => {}
            }
        }
        Ok(Self { name, layers, has_file: file.is_some(), members })
    }

    pub fn own(&self) -> &Value {
        &self.layers[0]
    }

    /// A value that it sets or inherits, under either of its names.
    pub fn inherited(&self, keys: [&str; 2]) -> Value {
        let values = self.layers.iter().map(|layer| layer.any_of(keys));
        values.reduce(Value::or).unwrap_or_else(|| self.own().clone())
    }

    pub fn folders(&self) -> impl Iterator<Item = &Self> {
        self.members.iter().filter_map(|member| match member {
            Member::Folder(folder) => Some(folder),
            Member::Case(_) => None,
        })
    }

    /// The cases at any depth, each with the folder that it lies in.
    pub fn cases(&self) -> Vec<(&Path, &Self)> {
        let of_each = self.members.iter().flat_map(|member| match member {
            Member::Case(name) => vec![(name.as_path(), self)],
            Member::Folder(folder) => folder.cases(),
        });
        of_each.collect()
    }

    /// Whether it, or a folder in it, sets one of `keys`.
    pub fn sets(&self, keys: &[&str]) -> bool {
        keys.iter().any(|key| self.own().get(key).is_set())
            || self.folders().any(|folder| folder.sets(keys))
    }
}
