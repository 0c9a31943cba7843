//! Keeps marks for later runs. Each solution has one JSON file, with its mark for each case's key.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;

use crate::engine::evaluate::Verdict;
use crate::present::sheet::Mark;
use crate::support::files;
use crate::support::hash::Hasher;

/// The kept marks of one solution.
pub struct Store(PathBuf);

impl Store {
    /// `solution` is the name of its build.
    pub fn of(solution: &str, cache: &Path) -> Self {
        // A new version of the judge may judge otherwise.
        let mut hasher = Hasher::default();
        hasher.add(solution).add_stamp(&std::env::current_exe().unwrap_or_default());
        Self(cache.join("marks").join(hasher.finish()))
    }

    /// The marks by the key of each case. A file that cannot be read holds none.
    pub fn load(&self) -> BTreeMap<String, Mark> {
        serde_json::from_slice(&fs::read(&self.0).unwrap_or_default()).unwrap_or_default()
    }

    /// Adds `marks`, apart from those that may be the machine's doing.
    pub fn save<'a>(&self, marks: impl Iterator<Item = (&'a str, &'a Mark)>) -> Result<()> {
        let mut kept = self.load();
        for (key, mark) in marks {
            match mark.verdict {
                Verdict::TimeLimit | Verdict::JudgeError => kept.remove(key),
                Verdict::NotRun => None,
                _ => kept.insert(key.into(), mark.clone()),
            };
        }
        files::replace(&self.0, &serde_json::to_vec(&kept)?)
    }
}
