//! Finds the solutions among the files that people hand in.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use crate::engine::problem::{Problem, Rule, SUBMISSIONS};
use crate::engine::program::{by_product, Languages, Project, Source};
use crate::present::sheet::PassedOver;
use crate::support::{files, text};

const NO_SOURCE: &str = "no source in a known language";

pub struct Entrant<'a> {
    /// What the reports call it.
    pub name: PathBuf,
    pub source: Source,
    /// What it is expected to get.
    pub rules: Vec<&'a Rule>,
}

#[derive(Default)]
pub struct Gathered<'a> {
    pub entrants: Vec<Entrant<'a>>,
    pub passed_over: Vec<PassedOver>,
    /// Solutions that cannot be marked.
    pub faults: Vec<String>,
}

/// The solutions at `paths` or, with none, the problem's own.
pub fn gather<'a>(
    paths: &[PathBuf],
    problem: &'a Problem,
    languages: &Languages,
) -> Result<Gathered<'a>> {
    let listed = problem.package.as_ref().and_then(|package| package.solutions.clone());
    let own_folder = match listed {
        Some(_) => problem.folder.clone(),
        None => problem.folder.join(SUBMISSIONS),
    };
    let (places, top) = match (paths, listed) {
        ([], Some(listed)) => (listed, own_folder.clone()),
        ([], None) if !own_folder.is_dir() => return Ok(Gathered::default()),
        ([], None) => (vec![own_folder.clone()], own_folder.clone()),
        ([only], _) if only.is_dir() => (vec![only.clone()], only.clone()),
        _ => (paths.to_vec(), PathBuf::new()),
    };
    let mut search = Search {
        problem,
        languages,
        own_folder,
        top,
        seen: BTreeSet::new(),
        found: Gathered::default(),
        strays: Vec::new(),
    };
    for path in &places {
        fs::metadata(path).with_context(|| format!("cannot read {}", text::path(path)))?;
        search.visit(path);
    }
    Ok(search.finish())
}

enum Kind {
    Solution,
    /// To be searched.
    Folder,
    /// With what it is instead.
    Other(&'static str),
}

/// What is no solution, though it may yet turn out to be part of one.
struct Stray {
    path: PathBuf,
    why: &'static str,
}

struct Search<'a, 'b> {
    problem: &'a Problem,
    languages: &'b Languages,
    /// From which the problem's rules name its solutions.
    own_folder: PathBuf,
    /// What names count from.
    top: PathBuf,
    seen: BTreeSet<PathBuf>,
    found: Gathered<'a>,
    strays: Vec<Stray>,
}

impl<'a> Search<'a, '_> {
    fn visit(&mut self, path: &Path) {
        // A link may lead to a folder above it.
        let identity = if path.is_dir() { fs::canonicalize(path).ok() } else { None };
        if !self.seen.insert(identity.unwrap_or(path.into())) {
            return;
        }
        match self.classify(path) {
            Kind::Solution => self.enter(path),
            Kind::Other(what) => self.pass_over(path, what),
            Kind::Folder => self.visit_children(path),
        }
    }

    fn visit_children(&mut self, folder: &Path) {
        match files::children(folder) {
            Ok(children) if children.is_empty() => self.pass_over(folder, "an empty folder"),
            Ok(children) => children.iter().for_each(|child| self.visit(child)),
            Err(error) => self.found.faults.push(format!("{error:#}")),
        }
    }

    fn classify(&self, path: &Path) -> Kind {
        match by_product(path) {
            Some(what) if !self.has_rules(path) => Kind::Other(what),
            _ if path.is_dir() && !self.is_one_program(path) => Kind::Folder,
            _ if path.is_file() && self.languages.of(path).is_none() => Kind::Other(NO_SOURCE),
            _ => Kind::Solution,
        }
    }

    fn is_one_program(&self, folder: &Path) -> bool {
        // By Kattis's rule, whatever lies directly in `accepted/` and its like is one solution.
        let depth = files::path_below(folder, &self.own_folder).map(|name| name.iter().count());
        match depth {
            Some(1) if self.has_rules(folder) => false,
            Some(2) if self.has_rules(folder) => true,
            _ if files::is_same(folder, &self.own_folder) => false,
            _ => Project::read(folder, self.languages).is_ok_and(|it| it.is_one_program()),
        }
    }

    fn enter(&mut self, path: &Path) {
        let inner = if path.is_dir() { files::below(path).unwrap_or_default() } else { Vec::new() };
        let (sources, others): (Vec<_>, Vec<_>) =
            inner.into_iter().partition(|file| self.languages.of(file).is_some());
        if path.is_dir() && sources.is_empty() {
            self.pass_over(path, NO_SOURCE);
            return;
        }
        match Source::at(path, self.languages) {
            Ok(source) => {
                for file in &others {
                    self.pass_over(file, NO_SOURCE);
                }
                let entrant = Entrant { name: self.name(path), source, rules: self.rules(path) };
                self.found.entrants.push(entrant);
            }
            Err(error) => self.found.faults.push(format!("{error:#}")),
        }
    }

    fn pass_over(&mut self, path: &Path, why: &'static str) {
        self.strays.push(Stray { path: path.into(), why });
    }

    /// A header or a helper class is neither a solution nor a stray, if a solution needs it.
    fn finish(mut self) -> Gathered<'a> {
        let mut parts = BTreeSet::new();
        for Entrant { source, .. } in &self.found.entrants {
            parts.extend(source.files.iter().filter(|file| **file != source.main).cloned());
        }
        self.found.entrants.retain(|it| !parts.contains(&it.source.main) || it.source.has_entry());
        for Stray { path, why } in &self.strays {
            let is_part = fs::canonicalize(path).is_ok_and(|full| parts.contains(&full));
            if !is_part && *path != self.own_folder.join("submissions.yaml") {
                let name = text::visible(text::slashed(&self.name(path)));
                self.found.passed_over.push(PassedOver { name, why: text::visible(why) });
            }
        }
        self.found
    }

    fn name(&self, path: &Path) -> PathBuf {
        match path.strip_prefix(&self.top) {
            Ok(name) if !name.as_os_str().is_empty() => name.into(),
            _ => path.into(),
        }
    }

    fn has_rules(&self, path: &Path) -> bool {
        !self.rules(path).is_empty()
    }

    fn rules(&self, path: &Path) -> Vec<&'a Rule> {
        let name = files::path_below(path, &self.own_folder);
        name.map(|name| self.problem.expectations.of(&name)).unwrap_or_default()
    }
}
