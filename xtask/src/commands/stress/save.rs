//! Keeps a failing input as a case, beside those that the problem has.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::hunt::Counterexample;
use crate::commands::cases;
use crate::engine::problem::settings::Kind;
use crate::engine::problem::{Case, STRESS};
use crate::support::files;

pub struct Store<'a> {
    pub folder: &'a Path,
    pub cases: &'a [Case],
}

impl Store<'_> {
    /// The stored cases with this very input.
    fn with_input<'a>(&'a self, found: &'a Counterexample) -> impl Iterator<Item = &'a Case> {
        let is_plain = |case: &&Case| case.args.is_empty() && case.complaints.is_none();
        let is_same = |case: &&Case| {
            files::length(&case.input) == found.input.len() as u64
                && fs::read(&case.input).is_ok_and(|input| input == found.input)
        };
        self.cases.iter().filter(is_plain).filter(is_same)
    }

    /// A stored case with this very input and answer.
    pub fn twin<'a>(&'a self, found: &'a Counterexample) -> Option<&'a Case> {
        self.with_input(found).find(|case| agrees(case, found))
    }

    /// A stored case with this very input, and another answer. One of the two is wrong.
    pub fn rival<'a>(&'a self, found: &'a Counterexample) -> Option<&'a Path> {
        self.with_input(found).filter(|case| !agrees(case, found)).find_map(Case::answer_file)
    }

    /// Returns the case's name.
    pub fn save(&self, found: &Counterexample) -> Result<PathBuf> {
        let name = self.free_name(found).context("found no free name for the case")?;
        files::create(&self.file(&name, "in"), &found.input)?;
        if let Some(answer) = &found.answer {
            files::create(&self.file(&name, "ans"), answer)?;
        }
        Ok(name)
    }

    fn free_name(&self, found: &Counterexample) -> Option<PathBuf> {
        let stem = match found.size {
            Some(size) => format!("size-{size}-seed-{}", found.seed),
            None => format!("seed-{}", found.seed),
        };
        for copy in 1..1000 {
            let suffix = if copy == 1 { String::new() } else { format!("-{copy}") };
            let name = Path::new(STRESS).join(format!("{stem}{suffix}"));
            let extensions = ["in", "ans", "out", "err", "args"];
            if !extensions.iter().any(|extension| self.file(&name, extension).exists()) {
                return Some(name);
            }
        }
        None
    }

    pub fn file(&self, name: &Path, extension: &str) -> PathBuf {
        files::named(&self.folder.join(name), extension)
    }
}

/// Whether the stored answer and the new one can both be right.
fn agrees(case: &Case, found: &Counterexample) -> bool {
    // Where a checker or an interactor decides, two different answers can both be right.
    if !matches!(case.settings.kind(), Kind::Compared(_)) {
        return true;
    }
    let (Some(path), Some(new)) = (case.answer_file(), &found.answer) else { return false };
    cases::file_has_text(path, new, case.settings.rules())
}
