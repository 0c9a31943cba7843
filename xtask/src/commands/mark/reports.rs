//! The flags for the files that `mark` writes, and the writing of those files.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Component, Path, PathBuf};

use anyhow::{bail, ensure, Result};

use super::marking::Marked;
use crate::present::console::Console;
use crate::present::sheet::{Sheet, CSV_START, PAGE_START, STANDINGS_CSV_START};
use crate::present::{export, sheet};
use crate::support::hash::Hasher;
use crate::support::{files, text};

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
        if let Some(path) =
            self.csv.as_deref().filter(|path| path.is_file() && files::length(path) > 0)
        {
            let (old, shown) = (files::read(path)?, text::path(path));
            ensure!(
                sheet::has_only_our_columns(&old),
                "{shown} has columns that `mark` did not write; remove it or name another file"
            );
        }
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
            results.push(folder.write(
                author.name.as_ref(),
                &standings.problems.join("/"),
                &author.origin,
                &text,
            ));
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

const LOG: &str = ".written";

/// A folder of feedback texts, in which `mark` replaces only what it wrote on the same work.
///
/// A coach may have added words to a text, and may use one folder for several problems. So a log
/// in the folder has two hashes for each text that `mark` has written. One is of the text alone,
/// and tells it from an edited one. The other also covers the name of its file, and the work that
/// it is about: the problem, and the place of the hand-in.
pub struct FeedbackFolder {
    folder: PathBuf,
    /// Where the cases are. It tells apart two problems that have one name.
    data: PathBuf,
    log: BTreeSet<String>,
    /// The files that this run has used.
    taken: BTreeSet<PathBuf>,
    /// The work that this run has written about.
    works: Vec<String>,
}

impl FeedbackFolder {
    pub fn open(folder: &Path, data: &Path) -> Self {
        let log = fs::read_to_string(folder.join(LOG)).unwrap_or_default();
        Self {
            folder: folder.into(),
            data: files::resolved(data),
            log: log.lines().map(String::from).collect(),
            taken: BTreeSet::new(),
            works: Vec::new(),
        }
    }

    /// Writes the `text` on the hand-in at `origin`. Its `name` is a path within the folder.
    ///
    /// The file is `NAME.txt`. If that holds the text on other work, it is `NAME.2.txt`, and
    /// so on.
    pub fn write(&mut self, name: &Path, problem: &str, origin: &Path, text: &str) -> Result<()> {
        let work = &Hasher::default().add_path(&self.data).add(problem).add_path(origin).finish();
        let stem = self.folder.join(name);
        let usual = files::named(&stem, "txt");
        let mut path = usual.clone();
        let mut copy = 1;
        while !self.is_free(&path, work)? {
            copy += 1;
            path = files::named(&stem, &format!("{copy}.txt"));
        }
        if path != usual {
            let (usual, path) = (text::path(&usual), text::path(&path));
            Console::note(&format!("{usual} is about other work, so the new text is {path}"));
        }
        files::replace(&path, text.as_bytes())?;
        self.taken.insert(files::resolved(&path));
        self.works.push(work.clone());
        let of_text = hash(text.as_bytes());
        self.log.extend([self.hash_with(work, &path, &of_text), of_text]);
        Ok(())
    }

    pub fn close(self) -> Result<()> {
        // A text is named after a program's file, so a hand-in's new text may have another name than
        // its old one. The author must not get both.
        for path in files::below(&self.folder).unwrap_or_default() {
            let is_superseded = |text: Vec<u8>| {
                let of_text = hash(&text);
                let is_about =
                    |work: &String| self.log.contains(&self.hash_with(work, &path, &of_text));
                self.log.contains(&of_text) && self.works.iter().any(is_about)
            };
            let is_stale = !self.taken.contains(&files::resolved(&path))
                && fs::read(&path).is_ok_and(is_superseded);
            if is_stale && fs::remove_file(&path).is_ok() {
                Console::note(&format!(
                    "removed {}, as its hand-in has a new text",
                    text::path(&path)
                ));
            }
        }
        files::replace(&self.folder.join(LOG), Vec::from_iter(self.log).join("\n").as_bytes())
    }

    fn hash_with(&self, work: &str, path: &Path, hash_of_text: &str) -> String {
        let name = path.strip_prefix(&self.folder).unwrap_or(path);
        Hasher::default().add(work).add(text::slashed(name)).add(hash_of_text).finish()
    }

    /// Whether a text on `work` may be written at `path`. An edited text there is an error.
    fn is_free(&self, path: &Path, work: &str) -> Result<bool> {
        let Ok(old) = fs::read(path) else { return Ok(true) };
        let of_text = hash(&old);
        if !self.log.contains(&of_text) {
            bail!("{} is not as `mark` left it, so it stays", text::path(path));
        }
        let is_on_this_work = self.log.contains(&self.hash_with(work, path, &of_text));
        Ok(is_on_this_work && !self.taken.contains(&files::resolved(path)))
    }
}

fn hash(text: &[u8]) -> String {
    Hasher::default().add(text).finish()
}
