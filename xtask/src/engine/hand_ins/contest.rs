//! Sorts a contest's hand-ins by author and by problem, going by their names alone.
//!
//! Each folder or zip at the top is one author. Below that, a source file, a folder or a zip belongs
//! to the problem that it is named after.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::{ensure, Result};
use unicode_normalization::UnicodeNormalization;

use super::kinds::Kind;
use super::{unopened, Finder, HandIn, PassedOver, Why};
use crate::engine::doubt::Doubt;
use crate::engine::program::{is_made_by_a_tool, Reach};
use crate::support::{files, text};

pub struct Class {
    pub authors: Vec<Author>,
    /// What lies in no author's folder.
    pub passed_over: Vec<PassedOver>,
}

pub struct Author {
    pub name: String,
    /// Where the user keeps their work.
    pub origin: PathBuf,
    /// For each problem, all that is named after it.
    pub hand_ins: Vec<Option<HandIn>>,
    /// The sources that may solve a problem though their names do not say so. One that lies in the
    /// folder of another problem comes with the index of the problem that its own name points to.
    pub strays: Vec<(HandIn, Option<usize>)>,
    /// What could solve any of the problems, but cannot be tried.
    pub untried: Vec<Doubt>,
    pub passed_over: Vec<PassedOver>,
}

/// A folder's whole name, or a file's name without its extension.
pub fn bare_name(path: &Path) -> String {
    let name = if path.is_dir() { path.file_name() } else { path.file_stem() };
    let name = name.unwrap_or_default().to_string_lossy();
    // macOS stores `ö` as an `o` and a separate accent. This joins the two, as other systems do.
    name.strip_suffix(".tar").unwrap_or(&name).nfc().collect()
}

/// Names match by their letters and digits, so `add_two` and `AddTwo` are both `add-two`.
pub fn is_same_name(a: &str, b: &str) -> bool {
    let letters =
        |name: &str| String::from_iter(name.to_lowercase().matches(char::is_alphanumeric));
    a == b || (letters(a) == letters(b) && !letters(a).is_empty())
}

/// The index of the problem that `path` is named after. An editor may have made `sum.py.txt` of it.
fn problem_named(path: &Path, problems: &[String]) -> Option<usize> {
    let name = bare_name(path);
    let shorter =
        Path::new(&name).file_stem().filter(|_| !path.is_dir()).and_then(|it| it.to_str());
    let position = |name: &str| problems.iter().position(|problem| is_same_name(problem, name));
    position(&name).or_else(|| position(shorter?))
}

impl Finder<'_> {
    /// The authors in the folder or zip at `path`, with their hand-ins for `problems`.
    pub fn class(&mut self, path: &Path, problems: &[String]) -> Result<Class> {
        let mut class = Class { authors: Vec::new(), passed_over: Vec::new() };
        let mut named_after_problems = Vec::new();
        for entry in self.entries(path, Path::new(""), &mut class.passed_over)? {
            let name = Path::new(entry.file_name().unwrap_or_default());
            let kind = Kind::of(&entry, self.languages);
            let why = match kind {
                _ if entry.is_dir() => is_made_by_a_tool(&entry).then_some(Why::MadeByATool),
                Kind::Archive => None,
                Kind::Clutter => continue,
                _ if kind.may_be_a_solution() => Some(Why::InNoAuthorsFolder),
                _ => Some(Why::NoSource),
            };
            if let Some(why) = why {
                class.passed_over.push(PassedOver::new(name, &entry, why));
                continue;
            }
            // The folder `ada` and the zip `ada.zip` have one author.
            let own_name = bare_name(&entry);
            let index = class.authors.iter().position(|author| author.name == own_name);
            let index = index.unwrap_or_else(|| {
                named_after_problems
                    .extend(problem_named(&entry, problems).map(|_| own_name.clone()));
                class.authors.push(Author::new(own_name, path, problems.len()));
                class.authors.len() - 1
            });
            self.sort(&entry, name, 0, problems, &mut class.authors[index]);
        }

        let shown = text::path(path);
        ensure!(!class.authors.is_empty(), "{shown} has no folder or zip for any author");
        ensure!(
            named_after_problems.len() * 2 <= class.authors.len(),
            "{shown} has folders for problems ({}), and needs one for each author; give each author \
             a folder, or mark each problem on its own",
            text::some_of(named_after_problems)
        );
        Ok(class)
    }

    /// Looks through a folder or an archive of an author's, which lies within `depth` zips.
    fn sort(
        &mut self,
        path: &Path,
        name: &Path,
        depth: usize,
        problems: &[String],
        author: &mut Author,
    ) {
        if !path.is_dir() {
            return match self.unpack(path, depth) {
                Ok(folder) => self.sort(&folder, name, depth + 1, problems, author),
                Err(error) => author.untried.push(unopened(name, &error)),
            };
        }
        let top = files::resolved(path);
        let reach = Reach::Folder(top.clone());
        let name_of = |file: &Path| name.join(file.strip_prefix(&top).unwrap_or(file));
        let mut taken = BTreeSet::new();
        for file in self.list(&top, name, &mut author.untried, &mut author.passed_over) {
            let kind = Kind::of(&file, self.languages);
            if matches!(kind, Kind::Clutter | Kind::Header) {
                continue;
            }
            if !files::resolved(&file).starts_with(&top) {
                author.untried.push(Doubt::LeadsOutside(name_of(&file)));
                continue;
            }
            // The outermost name counts, so all in the folder `sum` belongs to the problem `sum`.
            let on_the_way = file.ancestors().take_while(|part| *part != top);
            let named =
                on_the_way.filter_map(|part| Some((part, problem_named(part, problems)?))).last();
            let own_problem = problem_named(&file, problems);

            if let Some((part, problem)) =
                named.filter(|(part, _)| taken.insert(part.to_path_buf()))
            {
                let new = || HandIn { name: name_of(part), ..HandIn::default() };
                let hand_in = author.hand_ins[problem].get_or_insert_with(new);
                if part.is_dir() || kind.may_be_a_solution() {
                    self.add_part(hand_in, part, &name_of(part), reach.clone(), depth);
                } else {
                    hand_in.others.push(PassedOver::new(&name_of(part), part, Why::NoSource));
                }
            }
            let is_astray = match named {
                Some((_, problem)) => own_problem.is_some_and(|own| own != problem),
                None => true,
            };
            match kind {
                Kind::Source | Kind::UnknownSource if is_astray => {
                    let mut stray = HandIn { name: name_of(&file), ..HandIn::default() };
                    self.add_part(&mut stray, &file, &name_of(&file), reach.clone(), depth);
                    author.strays.push((stray, own_problem));
                }
                Kind::Archive if named.is_none() => {
                    self.sort(&file, &name_of(&file), depth, problems, author);
                    continue;
                }
                _ => {}
            }
            if named.is_none() {
                let why =
                    if kind.may_be_a_solution() { Why::NamedAfterNoProblem } else { Why::NoSource };
                author.passed_over.push(PassedOver::new(&name_of(&file), &file, why));
            }
        }
    }
}

impl Author {
    /// Whether they have handed in anything that could solve the problem with this `index`.
    pub fn may_solve(&self, index: usize) -> bool {
        self.hand_ins[index].is_some() || !self.strays.is_empty() || !self.untried.is_empty()
    }

    fn new(name: String, class: &Path, problems: usize) -> Self {
        Self {
            origin: files::resolved(class).join(&name),
            name,
            hand_ins: vec![None; problems],
            strays: Vec::new(),
            untried: Vec::new(),
            passed_over: Vec::new(),
        }
    }
}
