//! The files that `mark` writes. None replaces a file that is not an earlier one of its kind.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Component, Path, PathBuf};

use anyhow::{bail, Result};

use crate::present::sheet::{self, Sheet, CSV_START, PAGE_START};
use crate::support::hash::Hasher;
use crate::support::{files, text};

/// Lists the feedback texts as they were written, so that one with a coach's own words is known.
const WRITTEN: &str = ".written";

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

    /// Writes all that can be written, and returns what could not.
    pub fn write(&self, sheets: &[Sheet], faults: &[String]) -> Vec<String> {
        let mut results = Vec::new();
        // Even with nothing marked, so that no script takes an earlier report for this run's.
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
                results.extend(write_feedback(folder, sheets));
            }
        }
        results.into_iter().filter_map(Result::err).map(|error| format!("{error:#}")).collect()
    }
}

/// The texts lie in `folder` as the solutions lie in theirs.
fn write_feedback(folder: &Path, sheets: &[Sheet]) -> Vec<Result<()>> {
    let log = folder.join(WRITTEN);
    let logged = fs::read_to_string(&log).unwrap_or_default();
    let mut written: BTreeSet<String> = logged.lines().map(String::from).collect();
    let mut taken = BTreeSet::new();
    let mut results = Vec::new();
    for sheet in sheets {
        let folder = if sheets.len() > 1 { folder.join(&sheet.problem) } else { folder.into() };
        for row in &sheet.rows {
            let path = free_path(&folder, &row.name, &mut taken);
            let text = sheet::feedback(sheet, row);
            written.insert(hash(text.as_bytes()));
            results.push(replace_unless_edited(&path, &text, &written));
        }
    }
    results.push(files::replace(&log, Vec::from_iter(written).join("\n").as_bytes()));
    results
}

/// `written` holds the hash of each text that `mark` has made.
fn replace_unless_edited(path: &Path, text: &str, written: &BTreeSet<String>) -> Result<()> {
    if fs::read(path).is_ok_and(|old| !written.contains(&hash(&old))) {
        bail!("{} is not as `mark` left it, so it stays", text::path(path));
    }
    files::replace(path, text.as_bytes())
}

fn hash(text: &[u8]) -> String {
    Hasher::default().add(text).finish()
}

/// A path within `folder` for the text on `solution`, which no other text has `taken`.
fn free_path(folder: &Path, solution: &Path, taken: &mut BTreeSet<PathBuf>) -> PathBuf {
    let inside = solution.components().filter(|part| matches!(part, Component::Normal(_)));
    let stem = folder.join(inside.collect::<PathBuf>());
    let mut path = files::named(&stem, "txt");
    let mut copy = 1;
    while !taken.insert(path.clone()) {
        copy += 1;
        path = files::named(&stem, &format!("{copy}.txt"));
    }
    path
}
