//! Sorts a contest's hand-ins by author and by problem, going by their names alone.
//!
//! Each sub-folder or zip at the top is one author. Below that, a source file, a folder or a zip
//! belongs to the problem that it is named after, in any letter case. All else is listed.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::{ensure, Result};

use super::names::{bare_name, problem_named};
use crate::commands::mark::feedback::is_feedback_folder;
use crate::commands::mark::gather::{hidden_sources_below, is_other_archive, why_empty, Zips};
use crate::engine::problem::archive::is_archive;
use crate::engine::program::{by_product, likely_helpers, provides, Languages, Source, Terms};
use crate::present::sheet::{Author, Gap, PassedOver};
use crate::support::{files, text};

#[derive(Default)]
pub struct HandIns {
    pub authors: Vec<Author>,
    pub files: Vec<HandIn>,
    /// What lies in no author's folder.
    pub passed_over: Vec<PassedOver>,
    pub faults: Vec<String>,
}

/// A folder or a zip that is named after a problem, or a file outside those.
pub struct HandIn {
    /// The author and the problem are given by their indices.
    pub author: usize,
    /// The problem that it is named after, if any.
    pub problem: Option<usize>,
    pub path: PathBuf,
    /// What the reports call it, such as `ada.zip/sum.py`.
    pub name: PathBuf,
}

impl HandIn {
    /// Whether `other` lies beside this, and would be imported in place of a module of the library.
    /// A `queue.py` that solves the problem `queue` would break every `import queue` beside it.
    pub fn is_shadowed_by(&self, other: &Self, languages: &Languages) -> bool {
        let (Some(own), Some(others)) = (languages.of(&self.path), languages.of(&other.path))
        else {
            return false;
        };
        // C and C++ include headers, and no solution is one.
        own.headers.is_empty()
            && other.problem.is_some_and(|problem| self.problem != Some(problem))
            && self.path.parent() == other.path.parent()
            && own.name == others.name
            && provides(own, &bare_name(&other.path))
    }

    /// A course's template may have a folder for each problem, which an author leaves empty.
    pub fn is_empty_folder(&self) -> bool {
        self.path.is_dir() && files::below(&self.path).is_ok_and(|files| files.is_empty())
    }

    /// Whether this is a source file that imports `file`, or seems to need it in order to link.
    pub fn needs(&self, file: &Path, languages: &Languages) -> bool {
        let Ok(source) = Source::at(&self.path, languages, Terms::default()) else { return false };
        let helpers = likely_helpers(&source, &[file.into()]);
        source.with_units(helpers).files.contains(file)
    }
}

impl HandIns {
    pub fn read(
        given: &Path,
        problems: &[String],
        languages: &Languages,
        zips: &mut Zips,
    ) -> Result<Self> {
        let (top, beside_top) = if is_archive(given) {
            top_of_zip(zips.open(given, 0)?, problems)?
        } else {
            (given.into(), Vec::new())
        };
        let mut sorter =
            Sorter { problems, languages, zips, sorted: Self::default(), above: BTreeSet::new() };
        for path in [beside_top, files::children(&top)?].concat() {
            let name = Path::new(path.file_name().unwrap_or_default());
            if is_feedback_folder(&path) {
                sorter.sorted.passed_over.push(PassedOver::new(name, "it holds feedback texts"));
            } else if is_folder_or_archive(&path) {
                let author = sorter.author(bare_name(&path));
                sorter.search(&path, name, author, 0);
            } else {
                sorter
                    .sorted
                    .passed_over
                    .push(PassedOver::new(name, "it is in no author's folder"));
            }
        }
        let mut sorted = sorter.sorted;
        for (path, why) in hidden_sources_below(&top, languages) {
            let name = path.strip_prefix(&top)?;
            let owner = bare_name(&top.join(name.iter().next().unwrap_or_default()));
            let author = sorted.authors.iter_mut().find(|author| author.name == owner);
            let list = author.map_or(&mut sorted.passed_over, |author| &mut author.passed_over);
            list.push(PassedOver::new(name, why));
        }
        ensure!(
            !sorted.authors.is_empty(),
            "{} has no folder or zip for any author",
            text::path(given)
        );
        Ok(sorted)
    }
}

/// The folder of an unpacked zip that the authors lie in, and the loose files beside that folder.
///
/// A zip of the hand-ins' folder holds that one folder, and so does a zip with only one author.
/// The one folder is the hand-ins' if it has a folder or a zip that is not named after a problem.
fn top_of_zip(unpacked: PathBuf, problems: &[String]) -> Result<(PathBuf, Vec<PathBuf>)> {
    let (holders, loose): (Vec<_>, Vec<_>) =
        files::children(&unpacked)?.into_iter().partition(|path| is_folder_or_archive(path));
    let is_an_author =
        |path: &PathBuf| is_folder_or_archive(path) && problem_named(path, problems).is_none();
    match &holders[..] {
        [only] if only.is_dir() && files::children(only)?.iter().any(is_an_author) => {
            Ok((only.clone(), loose))
        }
        _ => Ok((unpacked, Vec::new())),
    }
}

fn is_folder_or_archive(path: &Path) -> bool {
    path.is_dir() || is_archive(path) || is_other_archive(path)
}

struct Sorter<'a> {
    problems: &'a [String],
    languages: &'a Languages,
    zips: &'a mut Zips,
    sorted: HandIns,
    /// The folders that the search is in at the moment. A link may lead back to one of them.
    above: BTreeSet<PathBuf>,
}

impl Sorter<'_> {
    /// The index of the author called `name`. The folder `ada` and the zip `ada.zip` have one.
    fn author(&mut self, name: String) -> usize {
        let authors = &mut self.sorted.authors;
        authors.iter().position(|author| author.name == name).unwrap_or_else(|| {
            let gaps = vec![Gap::NoSolution; self.problems.len()];
            authors.push(Author { name, gaps, passed_over: Vec::new() });
            authors.len() - 1
        })
    }

    /// Looks through a folder or a zip, which lies within `depth` zips of its author's.
    fn search(&mut self, path: &Path, name: &Path, author: usize, depth: usize) {
        if path.is_dir() {
            return self.search_folder(path, name, author, depth);
        }
        match self.zips.open(path, depth) {
            Ok(folder) => {
                self.search_folder(&folder, name, author, depth + 1);
                for (hidden, why) in hidden_sources_below(&folder, self.languages) {
                    self.pass_over(
                        &name.join(hidden.strip_prefix(&folder).unwrap_or(&hidden)),
                        why,
                        author,
                    );
                }
            }
            Err(error) => self.give_up_on(Zips::unopened(name, &error), author),
        }
    }

    fn search_folder(&mut self, folder: &Path, name: &Path, author: usize, depth: usize) {
        if !self.above.insert(files::resolved(folder)) {
            return;
        }
        match files::children(folder) {
            Ok(children) if children.is_empty() => self.pass_over(name, why_empty(folder), author),
            Ok(children) => {
                for child in children {
                    self.sort(
                        &child,
                        &name.join(child.file_name().unwrap_or_default()),
                        author,
                        depth,
                    );
                }
            }
            Err(error) => {
                self.give_up_on(PassedOver::new(name, &format!("{error:#}")), author);
            }
        }
        self.above.remove(&files::resolved(folder));
    }

    fn sort(&mut self, path: &Path, name: &Path, author: usize, depth: usize) {
        let problem = problem_named(path, self.problems);
        let hand_in = HandIn { author, problem, path: path.into(), name: name.into() };
        if is_other_archive(path) {
            self.search(path, name, author, depth);
        } else if problem.is_some() {
            self.sorted.files.push(hand_in);
        } else if let Some(what) = by_product(path) {
            self.pass_over(name, what, author);
        } else if path.is_dir() || is_archive(path) {
            self.search(path, name, author, depth);
        } else {
            self.pass_over(name, "it is named after no problem", author);
            self.sorted.files.push(hand_in);
        }
    }

    fn pass_over(&mut self, name: &Path, why: &str, author: usize) {
        self.sorted.authors[author].passed_over.push(PassedOver::new(name, why));
    }

    /// Notes a zip or a folder that cannot be read. It may hold a solution to any problem.
    fn give_up_on(&mut self, unread: PassedOver, author: usize) {
        self.sorted.faults.push(unread.to_string());
        let author = &mut self.sorted.authors[author];
        author.passed_over.push(unread);
        author.gaps.fill(Gap::Unopened);
    }
}
