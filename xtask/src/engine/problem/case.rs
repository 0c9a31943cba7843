//! A case, the same whatever layout or package it came from.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use super::settings::Settings;
use crate::support::text;

/// The sub-folder of a problem for cases that go beyond its statement.
pub const EXTRA: &str = "extra";
/// The sub-folder for the cases that `stress` has found.
pub const STRESS: &str = "stress";
/// The sub-folder for solutions.
pub const SUBMISSIONS: &str = "submissions";

#[derive(Clone)]
pub struct Case {
    pub problem: String,
    /// The path below the problem's folder, without an extension.
    pub name: PathBuf,
    pub input: PathBuf,
    pub answer: Answer,
    /// The text of the `.err` file.
    pub complaints: Option<String>,
    pub args: Vec<OsString>,
    /// A folder whose files the solution finds where it runs.
    pub files: Option<PathBuf>,
    pub settings: Settings,
}

#[derive(Clone)]
pub enum Answer {
    Stored(PathBuf),
    /// The case has no answer. This is the path at which one belongs.
    Missing(PathBuf),
    /// No case of the problem has an answer, since a checker may work them out. This is the path at
    /// which one would belong.
    NoneStored(PathBuf),
    /// The case has no answer, and none may be written, for this reason.
    Withheld(String),
}

impl Case {
    /// A case with no arguments, no files and no expected complaints.
    pub fn plain(
        problem: &str,
        name: PathBuf,
        input: PathBuf,
        answer: Answer,
        settings: Settings,
    ) -> Self {
        let problem = problem.into();
        Self {
            problem,
            name,
            input,
            answer,
            complaints: None,
            args: Vec::new(),
            files: None,
            settings,
        }
    }

    /// The path by which a filter names this case, such as `sum/secret/1`.
    pub fn id(&self) -> PathBuf {
        Path::new(&self.problem).join(&self.name)
    }

    /// The filter that selects only this case. If a folder has the case's name, the filter is the
    /// input's name with its extension.
    pub fn filter(&self) -> PathBuf {
        let mut filter = self.id();
        if self.input.with_extension("").is_dir() {
            filter.set_file_name(self.input.file_name().unwrap_or_default());
        }
        // A case is named with `/` on every system.
        if cfg!(windows) {
            filter = text::slashed(&filter).into();
        }
        filter
    }

    /// The id of this case, as reports show it.
    pub fn label(&self) -> String {
        text::path(&self.id())
    }

    /// Whether it lies in the problem's sub-folder of this name.
    pub fn is_in(&self, folder: &str) -> bool {
        self.name.parent().is_some_and(|parent| parent.starts_with(folder))
    }

    pub fn answer_file(&self) -> Option<&Path> {
        match &self.answer {
            Answer::Stored(path) => Some(path),
            _ => None,
        }
    }

    /// Where an answer may be written, if the case has none.
    pub fn answer_place(&self) -> Option<&Path> {
        match &self.answer {
            Answer::Missing(place) | Answer::NoneStored(place) => Some(place),
            _ => None,
        }
    }

    /// The complaint about a case that has nothing to check an output against.
    pub fn unanswered(&self) -> Option<String> {
        if self.complaints.is_some() || self.settings.interactor.is_some() {
            return None;
        }
        let advice = match &self.answer {
            Answer::Stored(_) => return None,
            Answer::NoneStored(_) if !self.settings.checkers.is_empty() => return None,
            Answer::Missing(path) | Answer::NoneStored(path) => format!("add {}", text::path(path)),
            Answer::Withheld(why) => why.clone(),
        };
        Some(format!("{}: no answer file; {advice}", text::path(&self.input)))
    }
}
