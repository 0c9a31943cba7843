//! Finds the answers that are shared through links, which `--bless=all` must not rewrite.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use anyhow::{bail, Result};

use crate::engine::problem::{Case, Problem};
use crate::support::{files, text};

/// All the paths by which each file of some problems can be reached.
#[derive(Default)]
pub struct Links(BTreeMap<PathBuf, BTreeSet<PathBuf>>);

impl Links {
    /// Looks at whole folders, since a case that is not selected may share an answer too.
    pub fn in_folders_of(problems: &[Problem]) -> Self {
        let mut links = Self::default();
        for problem in problems {
            for entry in files::walk(&problem.folder).flatten() {
                let path = entry.into_path();
                links.0.entry(files::resolved(&path)).or_default().insert(path);
            }
        }
        links
    }

    /// Fails if a new `answer` for `case` would change a file of another case.
    pub fn check_is_own(&self, answer: &Path, case: &Case) -> Result<()> {
        // A package may link one whole case into several groups. Those all need the same answer.
        let twins: Vec<_> =
            self.paths_to(&case.input).map(|input| input.with_extension("")).collect();
        for other in self.paths_to(answer).filter(|other| *other != answer) {
            let is_of_a_twin = other.extension() == answer.extension()
                && twins.contains(&other.with_extension(""));
            if !is_of_a_twin {
                bail!(
                    "{} is not rewritten, as a link makes it the same file as {}",
                    text::path(answer),
                    text::path(other)
                );
            }
        }
        Ok(())
    }

    fn paths_to(&self, file: &Path) -> impl Iterator<Item = &PathBuf> {
        self.0.get(&files::resolved(file)).into_iter().flatten()
    }
}
