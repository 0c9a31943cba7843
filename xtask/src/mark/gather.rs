//! Finds the solutions among the files that people hand in.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use crate::problem::{Problem, Rule, SUBMISSIONS};
use crate::program::{is_one_program, missing_compiler, Languages, Source};
use crate::{files, text};

pub struct Entrant<'a> {
    /// What the reports call it.
    pub name: PathBuf,
    pub source: Source,
    /// What it is expected to get.
    pub rules: Vec<&'a Rule>,
}

pub struct Gathered<'a> {
    pub entrants: Vec<Entrant<'a>>,
    /// Each with why.
    pub passed_over: Vec<(String, String)>,
    /// Solutions that were asked for and cannot be marked.
    pub faults: Vec<String>,
    problem: &'a Problem,
    languages: &'a Languages,
    /// Whether these are the problem's own solutions, some of which may be for other machines.
    are_own: bool,
    /// What names count from.
    top: PathBuf,
    seen: BTreeSet<PathBuf>,
}

/// The solutions at `paths` or, with none, the problem's own.
pub fn gather<'a>(
    paths: &[PathBuf],
    problem: &'a Problem,
    languages: &'a Languages,
) -> Result<Gathered<'a>> {
    let listed = problem.package.as_ref().and_then(|package| package.solutions.clone());
    let (own, are_own) = (own_folder(problem), paths.is_empty());
    let top = match paths {
        [] => own.clone(),
        [only] if only.is_dir() => only.clone(),
        _ => PathBuf::new(),
    };
    let paths = match listed {
        _ if !are_own => paths.to_vec(),
        Some(listed) => listed,
        None => Vec::from_iter(own.is_dir().then_some(own)),
    };
    let (entrants, passed_over, faults) = (Vec::new(), Vec::new(), Vec::new());
    let mut gathered = Gathered {
        entrants,
        passed_over,
        faults,
        problem,
        languages,
        are_own,
        top,
        seen: BTreeSet::new(),
    };
    for path in &paths {
        fs::metadata(path).with_context(|| format!("cannot read {}", text::path(path)))?;
        gathered.visit(path, true);
    }
    gathered.forget_the_parts();
    Ok(gathered)
}

/// The folder from which a problem's rules name its solutions.
fn own_folder(problem: &Problem) -> PathBuf {
    match problem.package.as_ref().and_then(|package| package.solutions.as_ref()) {
        Some(_) => problem.folder.clone(),
        None => problem.folder.join(SUBMISSIONS),
    }
}

impl Gathered<'_> {
    /// A folder that was `given` holds solutions. One below it may be one.
    fn visit(&mut self, path: &Path, is_given: bool) {
        // A link may lead to a folder above it.
        let full = fs::canonicalize(path).unwrap_or(path.into());
        if !self.seen.insert(if path.is_dir() { full } else { path.into() }) {
            return;
        }
        let own_name = self.own_name(path);
        let is_program = || match own_name.as_ref().map(|name| name.iter().count()) {
            // By Kattis's rule, whatever lies in `accepted/` and its like is one solution.
            Some(2) => true,
            Some(_) => false,
            None => !is_given && is_one_program(path, self.languages),
        };
        if path.is_dir() && !is_program() {
            match files::children(path) {
                Ok(children) if children.is_empty() && !is_given => {
                    self.pass_over(path, "an empty folder")
                }
                Ok(children) => children.iter().for_each(|child| self.visit(child, false)),
                Err(error) => self.faults.push(format!("{error:#}")),
            }
        } else if !path.is_dir() && self.languages.of(path).is_none() {
            if !(own_name.is_some() && path.ends_with("submissions.yaml")) {
                self.pass_over(path, "no source in a known language");
            }
        } else {
            self.enter(path, own_name);
        }
    }

    fn enter(&mut self, path: &Path, own_name: Option<PathBuf>) {
        let source = Source::at(path, self.languages).map_err(|error| format!("{error:#}"));
        match source.and_then(|source| missing_compiler(&source).map_or(Ok(source), Err)) {
            Ok(source) => {
                let rules =
                    own_name.map(|name| self.problem.expectations.of(&name)).unwrap_or_default();
                for inner in files::below(path).unwrap_or_default().iter().filter(|_| path.is_dir())
                {
                    if self.languages.of(inner).is_none() && !self.languages.is_header(inner) {
                        self.pass_over(inner, "no source in a known language");
                    }
                }
                self.entrants.push(Entrant { name: self.name(path), source, rules });
            }
            Err(why) if self.are_own => self.pass_over(path, &why),
            Err(why) => self.faults.push(format!("{}: {why}", text::path(path))),
        }
    }

    /// A header is part of the solution that includes it, and was not passed over after all.
    fn forget_the_parts(&mut self) {
        let parts: BTreeSet<_> =
            self.entrants.iter().flat_map(|entrant| entrant.source.files()).collect();
        let is_part = |name: &str| {
            fs::canonicalize(self.top.join(name)).is_ok_and(|full| parts.contains(&full))
        };
        let mut passed_over = std::mem::take(&mut self.passed_over);
        passed_over.retain(|(name, _)| !is_part(name));
        self.passed_over = passed_over;
    }

    fn pass_over(&mut self, path: &Path, why: &str) {
        self.passed_over.push((text::visible(text::slashed(&self.name(path))), text::visible(why)));
    }

    fn name(&self, path: &Path) -> PathBuf {
        path.strip_prefix(&self.top).unwrap_or(path).into()
    }

    /// Its path among the problem's own solutions, if it is one of them.
    fn own_name(&self, path: &Path) -> Option<PathBuf> {
        // The folder is resolved and not the file, since one solution may be a link to another.
        let folder = fs::canonicalize(Path::new(".").join(path.parent()?)).ok()?;
        let own = fs::canonicalize(own_folder(self.problem)).ok()?;
        let name = folder.join(path.file_name()?).strip_prefix(own).ok()?.to_owned();
        // Hand-ins may be kept in `submissions/` too, in folders that no rule is about.
        let is_expected = !self.problem.expectations.of(&name).is_empty()
            || name.iter().count() < 2 && path.is_file();
        (is_expected || self.problem.package.is_some()).then_some(name)
    }
}
