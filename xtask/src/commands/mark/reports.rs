//! The flags for the files that `mark` writes, and the writing of those files.

use std::path::{Component, Path, PathBuf};

use anyhow::Result;

use super::feedback::FeedbackFolder;
use super::marking::Marked;
use crate::present::export;
use crate::present::sheet::{self, Sheet, CSV_START, PAGE_START, STANDINGS_CSV_START};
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
    /// Write a short text for each solution, or in a contest for each author
    #[arg(long, value_name = "DIR")]
    pub feedback: Option<PathBuf>,
}

impl Reports {
    pub fn check_paths(&self) -> Result<()> {
        files::check_apart(&[&self.json, &self.csv, &self.html, &self.feedback])?;
        files::check_report(self.json.as_deref(), &export::JSON_STARTS)?;
        files::check_report(self.csv.as_deref(), &[CSV_START, STANDINGS_CSV_START])?;
        files::check_report(self.html.as_deref(), &[PAGE_START])
    }

    /// Writes all that can be written, and returns what could not. `data` is where the cases are.
    pub fn write(&self, marked: &Marked, data: &Path) -> Vec<String> {
        let Marked { sheets, standings, faults } = marked;
        let standings = standings.as_ref();
        let faults =
            &Vec::from_iter(faults.iter().cloned().chain(sheets.iter().flat_map(Sheet::faults)));
        let mut results = Vec::new();
        // A slip on the command line must not wipe the marks that a person has kept.
        if !sheets.is_empty() || standings.is_some() {
            if let Some(path) = &self.json {
                results
                    .push(files::replace(path, sheet::json(standings, sheets, faults).as_bytes()));
            }
            if let Some(path) = &self.csv {
                let csv = match standings {
                    Some(standings) => sheet::standings_csv(standings, sheets),
                    None => sheet::csv(sheets),
                };
                results.push(csv.and_then(|csv| files::replace(path, &csv)));
            }
            if let Some(path) = &self.html {
                results
                    .push(files::replace(path, sheet::page(standings, sheets, faults).as_bytes()));
            }
            if let Some(folder) = &self.feedback {
                results.extend(write_feedback(folder, marked, data));
            }
        }
        results.into_iter().filter_map(Result::err).map(|error| format!("{error:#}")).collect()
    }
}

/// The texts lie in `folder` as the solutions lie in theirs. A contest has one for each author.
fn write_feedback(folder: &Path, marked: &Marked, data: &Path) -> Vec<Result<()>> {
    let Marked { sheets, standings, .. } = marked;
    let mut folder = FeedbackFolder::open(folder, data);
    let mut results = Vec::new();
    if let Some(standings) = standings {
        for author in &standings.class.authors {
            let text = sheet::feedback_for_author(standings, author, sheets);
            results.push(folder.write(author.name.as_ref(), "", &author.origin, &text));
        }
    } else {
        for sheet in sheets {
            let part = Path::new(if sheets.len() > 1 { sheet.problem.as_str() } else { "" });
            for row in &sheet.rows {
                let name: PathBuf = part.components().chain(inner_parts(&row.name)).collect();
                results.push(folder.write(
                    &name,
                    &sheet.problem,
                    &row.origin,
                    &sheet::feedback(sheet, row),
                ));
            }
        }
    }
    results.push(folder.close());
    results
}

/// A name such as `../sol.py` must not lead out of the folder of texts.
fn inner_parts(name: &Path) -> impl Iterator<Item = Component<'_>> {
    name.components().filter(|part| matches!(part, Component::Normal(_)))
}
