//! The files that `mark` writes. None replaces a file that is not an earlier one of its kind.

use std::collections::BTreeSet;
use std::path::{Component, Path, PathBuf};

use anyhow::Result;

use crate::files;
use crate::present::sheet::{self, Sheet, CSV_START, FEEDBACK_START, PAGE_START};

#[derive(clap::Args)]
pub struct Reports {
    /// Write the marks as JSON
    #[arg(long, value_name = "FILE")]
    json: Option<PathBuf>,
    /// Write the marks for a spreadsheet
    #[arg(long, value_name = "FILE")]
    csv: Option<PathBuf>,
    /// Write a page with the table and the diffs
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// Write a short text for the author of each solution
    #[arg(long, value_name = "DIR")]
    feedback: Option<PathBuf>,
}

impl Reports {
    pub fn check_paths(&self) -> Result<()> {
        files::check_report(self.json.as_deref(), "json", "{")?;
        files::check_report(self.csv.as_deref(), "csv", CSV_START)?;
        files::check_report(self.html.as_deref(), "html", PAGE_START)
    }

    /// Writes all that can be written, and returns what could not.
    pub fn write(&self, sheets: &[Sheet], faults: &[String]) -> Vec<String> {
        let mut results = Vec::new();
        results.extend(
            self.json
                .iter()
                .map(|path| files::replace(path, sheet::json(sheets, faults).as_bytes())),
        );
        results.extend(self.csv.iter().map(|path| files::replace(path, &sheet::csv(sheets)?)));
        results.extend(
            self.html
                .iter()
                .map(|path| files::replace(path, sheet::page(sheets, faults).as_bytes())),
        );
        results.extend(self.feedback.iter().flat_map(|folder| write_feedback(folder, sheets)));
        results.into_iter().filter_map(Result::err).map(|error| format!("{error:#}")).collect()
    }
}

/// The texts lie in `folder` as the solutions lie in theirs.
fn write_feedback(folder: &Path, sheets: &[Sheet]) -> Vec<Result<()>> {
    let (mut taken, mut results) = (BTreeSet::new(), Vec::new());
    for sheet in sheets {
        let folder = if sheets.len() > 1 { folder.join(&sheet.problem) } else { folder.into() };
        for row in &sheet.rows {
            let inside: PathBuf =
                row.name.components().filter(|part| matches!(part, Component::Normal(_))).collect();
            let stem = folder.join(inside);
            let (mut path, mut copy) = (files::named(&stem, "txt"), 1);
            while !taken.insert(path.clone()) {
                copy += 1;
                path = files::named(&stem, &format!("{copy}.txt"));
            }
            let checked = files::check_replaceable(&path, "feedback text", FEEDBACK_START);
            results.push(
                checked
                    .and_then(|()| files::replace(&path, sheet::feedback(sheet, row).as_bytes())),
            );
        }
    }
    results
}
