//! A case: the files that share a name.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use anyhow::{anyhow, bail, Result};

use super::names::Kind;
use super::settings::Settings;
use crate::{files, shell, text};

pub struct Case {
    pub problem: String,
    /// The path below the problem's folder, without an extension.
    pub name: PathBuf,
    pub input: PathBuf,
    pub answer: Option<PathBuf>,
    /// The text of the `.err` file.
    pub complaints: Option<String>,
    pub args: Vec<OsString>,
    pub settings: Settings,
}

impl Case {
    /// Makes a case of `paths`, or says what is wrong with them.
    pub(super) fn new(
        problem: &str,
        name: PathBuf,
        paths: &[PathBuf],
        settings: Settings,
    ) -> Result<Self> {
        let one = |kind| {
            let mut found = paths.iter().filter(|path| Kind::of(path) == Some(kind));
            match (found.next(), found.next()) {
                (Some(a), Some(b)) => {
                    bail!("both {} and {} exist; keep one", text::path(a), text::path(b))
                }
                (only, _) => Ok(only.cloned()),
            }
        };
        let Some(input) = one(Kind::Input)? else {
            let orphans: Vec<_> = paths.iter().map(|path| text::path(path)).collect();
            bail!("{}: no input file (.in) goes with it", orphans.join(", "));
        };
        let complaints = one(Kind::Error)?.map(|path| files::read_text(&path)).transpose()?;
        let args = match one(Kind::Args)? {
            Some(path) => shell::split(&files::read_text(&path)?)
                .map_err(|why| anyhow!("{}: {why}", text::path(&path)))?,
            None => Vec::new(),
        };
        Ok(Self {
            problem: problem.into(),
            name,
            input,
            answer: one(Kind::Answer)?,
            complaints,
            args,
            settings,
        })
    }

    /// As a filter names it.
    pub fn id(&self) -> PathBuf {
        Path::new(&self.problem).join(&self.name)
    }

    /// The same, for reports.
    pub fn label(&self) -> String {
        text::path(&self.id())
    }

    /// Whether it goes beyond the statement.
    pub fn is_extra(&self) -> bool {
        super::filter::is_extra(&self.id())
    }

    /// The complaint about a case that expects nothing.
    pub fn unanswered(&self) -> Option<String> {
        (self.answer.is_none() && self.complaints.is_none()).then(|| {
            format!(
                "{}: no answer file (.ans, .out or .err); add one, or use judge --bless",
                text::path(&self.input)
            )
        })
    }
}
