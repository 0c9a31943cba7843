//! Keeps a failing input as a case, beside those that the problem has.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{ensure, Context, Result};

use super::attempt::Counterexample;
use crate::home::Home;
use crate::problem::{holds_problems, is_package, looks_like_a_case, Case, Place, Purpose, STRESS};
use crate::{files, text};

/// The problem's own folder, which need not exist yet.
///
/// With a `problem`, `data` holds its folder or, if it has the problem's name, is that folder.
pub fn place(problem: Option<&str>, data: Option<&Path>, home: &Home) -> Result<Place> {
    let Some(problem) = problem else {
        let data = data.context("name a problem, or its folder with --data")?;
        if !data.exists() {
            return Ok(Place::of_problem(
                &data.file_name().unwrap_or_default().to_string_lossy(),
                data,
            ));
        }
        let place = Place::open(Some(data), Purpose::Solution, home)?;
        ensure!(place.lone.is_some(), "{} holds several problems; name one", text::path(data));
        ensure!(!place.is_archive(), "a case cannot be saved into an archive; unpack it first");
        return Ok(place);
    };
    ensure!(
        Path::new(problem).file_name() == Some(problem.as_ref()),
        "'{problem}' is no problem's name; give a folder with --data"
    );
    let root = data.map_or_else(
        || home.workspace().map(|workspace| workspace.data()),
        |data| Ok(data.into()),
    )?;
    if !holds_problems(&root, home) {
        if fs::canonicalize(&root).is_ok_and(|full| full.ends_with(problem)) {
            return Ok(Place::of_problem(problem, &root));
        }
        let mut files = walkdir::WalkDir::new(&root).max_depth(2).into_iter().flatten();
        let is_flat = is_package(&root)
            || files.any(|file| {
                looks_like_a_case(file.path()) && !file.path().starts_with(root.join(problem))
            });
        ensure!(!is_flat && !root.is_file(), "{} holds cases itself; leave out '{problem}', or name a folder for {problem}/ to go in", text::path(&root));
    }
    Ok(Place::of_problem(problem, &root.join(problem)))
}

pub struct Store<'a> {
    pub folder: &'a Path,
    pub cases: &'a [Case],
}

impl Store<'_> {
    /// The stored cases with this very input.
    fn with_input<'a>(&'a self, found: &'a Counterexample) -> impl Iterator<Item = &'a Case> {
        let is_plain = |case: &&Case| case.args.is_empty() && case.complaints.is_none();
        let is_same = |case: &&Case| {
            files::length(&case.input) == found.input.len() as u64
                && fs::read(&case.input).is_ok_and(|input| input == found.input)
        };
        self.cases.iter().filter(is_plain).filter(is_same)
    }

    /// A stored case with this very input and answer.
    pub fn twin<'a>(&'a self, found: &'a Counterexample) -> Option<&'a Case> {
        self.with_input(found).find(|case| agrees(case, found))
    }

    /// A stored case with this very input, and another answer. One of the two is wrong.
    pub fn rival<'a>(&'a self, found: &'a Counterexample) -> Option<&'a Path> {
        self.with_input(found).filter(|case| !agrees(case, found)).find_map(Case::answer_file)
    }

    /// Returns the case's name.
    pub fn save(&self, found: &Counterexample) -> Result<PathBuf> {
        let size = found.size.map(|size| format!("size-{size}-")).unwrap_or_default();
        let suffixes =
            std::iter::once(String::new()).chain((2..1000).map(|copy| format!("-{copy}")));
        let mut names = suffixes
            .map(|suffix| Path::new(STRESS).join(format!("{size}seed-{}{suffix}", found.seed)));
        let is_free = |name: &PathBuf| {
            ["in", "ans", "out", "err", "args"].iter().all(|kind| !self.file(name, kind).exists())
        };
        let name = names.find(is_free).context("found no free name for the case")?;
        files::create(&self.file(&name, "in"), &found.input)?;
        if let Some(answer) = &found.answer {
            files::create(&self.file(&name, "ans"), answer)?;
        }
        Ok(name)
    }

    pub fn file(&self, name: &Path, extension: &str) -> PathBuf {
        files::named(&self.folder.join(name), extension)
    }
}

/// Where a tool decides, two answers may differ and both be right.
fn agrees(case: &Case, found: &Counterexample) -> bool {
    let stored = case.answer_file().and_then(|path| fs::read(path).ok()).map(text::decode);
    let rules = case.settings.rules();
    let is_same = |(stored, new): (Vec<u8>, &Vec<u8>)| {
        rules.first_difference(&rules.prepare(&stored), &rules.prepare(new)).is_none()
    };
    case.settings.tools().next().is_some() || stored.zip(found.answer.as_ref()).is_some_and(is_same)
}
