//! Finds the files in a plain folder that look like validators, but that no setting names.

use std::path::Path;

use crate::engine::problem::{Data, Problem};
use crate::engine::program::Languages;
use crate::support::text;

/// One note for each such file, in a problem whose `problem.toml` names no validator.
pub fn unnamed_validators(data: &Data, languages: &Languages) -> Vec<String> {
    let mut notes = Vec::new();
    for problem in data.problems.iter().filter(|problem| !names_one(problem, data)) {
        for path in &data.others {
            let Ok(inner) = path.strip_prefix(&problem.folder) else { continue };
            let is_checker = problem.settings.tools().any(|tool| path.starts_with(&tool.path));
            if !is_checker && may_be_validator(inner, languages) {
                notes.push(format!(
                    "{} is not run; to check the inputs with it, put validator = \"{}\" in \
                     problem.toml",
                    text::path(path),
                    text::visible(text::slashed(inner))
                ));
            }
        }
    }
    notes
}

fn names_one(problem: &Problem, data: &Data) -> bool {
    let mut cases = data.cases.iter().filter(|case| case.problem == problem.name);
    problem.settings.validator.is_some() || cases.any(|case| case.settings.validator.is_some())
}

/// Names such as `validate.py`, `val.cpp` and `input_validators/check.py` are usual.
fn may_be_validator(inner: &Path, languages: &Languages) -> bool {
    let path = text::slashed(inner).to_lowercase();
    let is_named_so = path.contains("validat") || inner.file_stem() == Some("val".as_ref());
    let is_source = languages.of(inner).is_some();
    is_checktestdata(inner) || (is_source && is_named_so && !path.contains("output"))
}

/// Whether `path` describes legal inputs in the checktestdata language.
pub fn is_checktestdata(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension == "ctd")
}
