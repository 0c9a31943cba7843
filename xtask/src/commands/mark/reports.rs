//! The flags for the files that `mark` writes, and the writing of those files.

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::feedback::FeedbackFolder;
use crate::present::sheet::{self, Sheet, CSV_START, PAGE_START};
use crate::support::files;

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
        files::check_apart(&[&self.json, &self.csv, &self.html, &self.feedback])?;
        files::check_report(self.json.as_deref(), "json", "{")?;
        files::check_report(self.csv.as_deref(), "csv", CSV_START)?;
        files::check_report(self.html.as_deref(), "html", PAGE_START)
    }

    /// Writes all that can be written, and returns what could not. `data` is where the cases are.
    pub fn write(&self, sheets: &[Sheet], faults: &[String], data: Option<&Path>) -> Vec<String> {
        let mut results = Vec::new();
        // This is written even with nothing marked, so that no script takes an earlier report for this run's.
        if let Some(path) = &self.json {
            results.push(files::replace(path, sheet::json(sheets, faults).as_bytes()));
        }
        // But a slip on the command line must not wipe the marks that a person has kept.
        if !sheets.is_empty() {
            if let Some(path) = &self.csv {
                results.push(sheet::csv(sheets).and_then(|csv| files::replace(path, &csv)));
            }
            if let Some(path) = &self.html {
                results.push(files::replace(path, sheet::page(sheets, faults).as_bytes()));
            }
            if let Some(folder) = &self.feedback {
                results.extend(write_feedback(folder, sheets, data));
            }
        }
        results.into_iter().filter_map(Result::err).map(|error| format!("{error:#}")).collect()
    }
}

/// The texts lie in `folder` as the solutions lie in theirs.
fn write_feedback(folder: &Path, sheets: &[Sheet], data: Option<&Path>) -> Vec<Result<()>> {
    let mut folder = FeedbackFolder::open(folder, data);
    let mut results = Vec::new();
    for sheet in sheets {
        let part = Path::new(if sheets.len() > 1 { sheet.problem.as_str() } else { "" });
        for row in &sheet.rows {
            let text = sheet::feedback(sheet, row);
            results.push(folder.write(part, &row.name, &sheet.problem, &text));
        }
    }
    results.push(folder.close());
    results
}
