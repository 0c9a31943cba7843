//! Walks through hand-ins, and decides for each file and folder whether it is a solution.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::found::{Entrant, Gathered};
use super::zips::{is_other_archive, Zips};
use super::{hidden, parts};
use crate::commands::setup::{terms, Setup};
use crate::engine::problem::archive::is_archive;
use crate::engine::problem::{Problem, Rule, SUBMISSIONS};
use crate::engine::program::{by_product, NoCompiler, Project, Source};
use crate::present::sheet::PassedOver;
use crate::support::files;

const NO_SOURCE: &str = "no source in a known language";

/// Where a file or a folder was found.
#[derive(Clone, Copy, PartialEq)]
pub enum Within<'p> {
    CommandLine,
    /// A folder of many people's hand-ins.
    Pile,
    /// A sub-folder with several programs.
    SharedFolder,
    /// This folder, which holds only one source file.
    OwnFolder(&'p Path),
}

/// A file that is no solution, though it may yet turn out to be part of one.
struct Leftover {
    path: PathBuf,
    why: String,
}

pub struct Search<'a, 'b> {
    problem: &'a Problem,
    setup: &'b Setup<'b>,
    /// The folder from which the problem's rules name its solutions.
    pub own_folder: PathBuf,
    /// The folder that names in the reports count from.
    pub top: PathBuf,
    /// What the reports call `top` itself.
    pub top_name: PathBuf,
    /// What comes before the name of each thing below `top`, such as the name of its zip.
    prefix: PathBuf,
    pub zips: &'b mut Zips,
    /// How many zips, one within another, hold `top`.
    depth: usize,
    seen: BTreeSet<PathBuf>,
    found: Gathered<'a>,
    leftovers: Vec<Leftover>,
}

impl<'a, 'b> Search<'a, 'b> {
    pub fn new(problem: &'a Problem, setup: &'b Setup<'b>, zips: &'b mut Zips) -> Self {
        let lists_its_own = problem.package.as_ref().is_some_and(|it| it.solutions.is_some());
        let folder = &problem.folder;
        Self {
            problem,
            setup,
            own_folder: if lists_its_own { folder.clone() } else { folder.join(SUBMISSIONS) },
            top: PathBuf::new(),
            top_name: PathBuf::new(),
            prefix: PathBuf::new(),
            zips,
            depth: 0,
            seen: BTreeSet::new(),
            found: Gathered::default(),
            leftovers: Vec::new(),
        }
    }

    pub fn named(self, top: &Path, name: &Path) -> Self {
        Self { top: top.into(), top_name: name.into(), prefix: name.into(), ..self }
    }

    pub fn visit_with_hidden(&mut self, path: &Path, within: Within) {
        self.visit(path, within);
        for (hidden, why) in hidden::sources_below(path, &self.setup.languages) {
            self.pass_over(&hidden, why);
        }
    }

    pub fn visit(&mut self, path: &Path, within: Within) {
        // A link may lead to a folder above it.
        let identity = if path.is_dir() { fs::canonicalize(path).ok() } else { None };
        if !self.seen.insert(identity.unwrap_or(path.into())) {
            return;
        }
        match by_product(path) {
            Some(what) if self.rules(path).is_empty() => self.pass_over(path, what),
            _ if path.is_dir() => self.visit_folder(path, within),
            _ if is_archive(path) => self.visit_zip(path),
            // Anywhere else, it may be a program's data or a backup.
            _ if within == Within::Pile && is_other_archive(path) => self.visit_zip(path),
            _ if path.is_file() && !self.is_source(path) => self.pass_over(path, NO_SOURCE),
            _ => self.enter_file(path, within),
        }
    }

    /// Two people may hand in the very same zip, which is unpacked only once. So each zip gets a
    /// search of its own, which has seen nothing yet.
    fn visit_zip(&mut self, zip: &Path) {
        let name = self.name(zip);
        match self.zips.open(zip, self.depth) {
            Ok(folder) if self.problem.folder.starts_with(&folder) => {
                self.pass_over(zip, "it holds the cases");
            }
            Ok(folder) => {
                let mut inner =
                    Search::new(self.problem, self.setup, self.zips).named(&folder, &name);
                inner.depth = self.depth + 1;
                inner.visit_with_hidden(&folder, Within::SharedFolder);
                let found = inner.finish();
                self.found.add(found);
            }
            Err(error) => self.found.unopened.push(Zips::unopened(&name, &error)),
        }
    }

    fn visit_folder(&mut self, folder: &Path, within: Within) {
        // By Kattis's rule, whatever lies directly in `accepted/` and its like is one solution.
        let depth = files::path_below(folder, &self.own_folder).map(|name| name.iter().count());
        let has_rules = !self.rules(folder).is_empty();
        if files::is_same(folder, &self.own_folder) || (depth == Some(1) && has_rules) {
            return self.visit_children(folder, Within::Pile);
        } else if depth == Some(2) && has_rules {
            return self.enter_folder(folder);
        } else if let Within::OwnFolder(_) = within {
            return self.visit_children(folder, within);
        }
        let is_named = within == Within::CommandLine;
        let is_a_hand_in = within == Within::Pile || folder == self.top;
        match Project::read(folder, &self.setup.languages, None) {
            Ok(project) if self.is_own_folder(folder, &project, is_named) => {
                self.visit_children(folder, Within::OwnFolder(folder));
            }
            Ok(project) if parts::make_one_program(&project, is_named, self.setup) => {
                self.enter_project(folder, &project);
            }
            // With no source beside it, an archive is the hand-in itself, and no program's data.
            Ok(project) if project.files.is_empty() && is_a_hand_in => {
                self.visit_children(folder, Within::Pile);
            }
            _ if is_named => self.visit_children(folder, Within::Pile),
            Ok(project) if project.has_scripts_beside_src() => self.enter_project(folder, &project),
            _ => self.visit_children(folder, Within::SharedFolder),
        }
    }

    /// Whether `folder` has one source file, and all that is in it belongs to that.
    fn is_own_folder(&self, folder: &Path, project: &Project, is_named: bool) -> bool {
        let [only] = &project.files[..] else { return false };
        let inner = files::path_below(&only.path, folder).unwrap_or_default();
        // In a class's folder, the first hand-in to arrive does not own the folder above its own.
        let is_in_a_hand_in = is_named && inner.iter().count() > 1 && !inner.starts_with("src");
        !is_in_a_hand_in
            && !files::resolved(&self.problem.folder).starts_with(files::resolved(folder))
    }

    fn visit_children(&mut self, folder: &Path, within: Within) {
        match files::children(folder) {
            Ok(children) if children.is_empty() => {
                self.pass_over(folder, hidden::why_empty(folder))
            }
            Ok(children) => children.iter().for_each(|child| self.visit(child, within)),
            Err(error) => self.found.faults.push(format!("{error:#}")),
        }
    }

    fn enter_file(&mut self, file: &Path, within: Within) {
        let (path, is_alone) = match within {
            Within::OwnFolder(folder) => (folder, false),
            Within::SharedFolder => (file, false),
            Within::Pile => (file, true),
            Within::CommandLine => (file, !self.rules(file).is_empty() || self.has_company(file)),
        };
        let read = if is_alone { Source::alone } else { Source::at };
        self.enter(file, read(path, &self.setup.languages, terms::of_solution(path, self.problem)));
    }

    /// Whether another source file lies beside or below `file`.
    fn has_company(&self, file: &Path) -> bool {
        let Some(file) = files::located(file) else { return false };
        let mut others = files::walk(file.parent().unwrap_or(&file)).flatten();
        others.any(|other| other.path() != file && self.is_source(other.path()))
    }

    /// Enters the folder's program, and each other file there that may be the solution instead.
    ///
    /// If `stress.py` imports a `sol.py` that can be run too, either may be the solution. So may a
    /// program beside `src/`. The first row is then named by its file, as the folder's name would
    /// mislead.
    fn enter_project(&mut self, folder: &Path, project: &Project) {
        let as_named =
            |file: &Path| folder.join(files::path_below(file, folder).unwrap_or_default());
        let index = self.found.entrants.len();
        self.enter_folder(folder);
        let Some(main) =
            self.found.entrants[index..].iter().position(|it| it.source.path == folder)
        else {
            return;
        };
        let main = index + main;
        let main_file = self.found.entrants[main].source.main.clone();
        let mut others = project.rivals();
        others.extend(project.starts());
        for other in others.into_iter().filter(|other| other.path != main_file) {
            self.enter_file(&as_named(&other.path), Within::SharedFolder);
            self.found.entrants[main].name = self.name(&as_named(&main_file));
        }
    }

    fn enter_folder(&mut self, folder: &Path) {
        let inner = files::below(folder).unwrap_or_default();
        let (sources, others): (Vec<_>, Vec<_>) = inner.iter().partition(|it| self.is_source(it));
        if sources.is_empty() {
            return self.pass_over(folder, NO_SOURCE);
        }
        for file in others {
            self.visit(file, Within::SharedFolder);
        }
        let terms = terms::of_solution(folder, self.problem);
        self.enter(folder, Source::at(folder, &self.setup.languages, terms));
    }

    fn enter(&mut self, path: &Path, source: Result<Source>) {
        match source {
            Ok(source) => self.found.entrants.push(Entrant {
                name: self.name(path),
                parts: source.files.clone(),
                source,
                importer: None,
                rules: self.rules(path),
            }),
            // A package may have solutions in any language.
            Err(why) if why.is::<NoCompiler>() => self.pass_over(path, &why.to_string()),
            Err(error) => self.found.faults.push(format!("{error:#}")),
        }
    }

    fn pass_over(&mut self, path: &Path, why: &str) {
        self.leftovers.push(Leftover { path: path.into(), why: why.into() });
    }

    /// A header or a helper class is not listed at all, if a solution needs it.
    pub fn finish(mut self) -> Gathered<'a> {
        let parts = parts::take_out_helpers(&mut self.found.entrants, self.setup);
        for Leftover { path, why } in &self.leftovers {
            let is_part = fs::canonicalize(path).is_ok_and(|full| parts.contains(&full));
            if !is_part && *path != self.own_folder.join("submissions.yaml") {
                self.found.passed_over.push(PassedOver::new(&self.name(path), why));
            }
        }
        self.found
    }

    fn is_source(&self, path: &Path) -> bool {
        self.setup.languages.of(path).is_some()
    }

    fn name(&self, path: &Path) -> PathBuf {
        match path.strip_prefix(&self.top) {
            Ok(name) if name.as_os_str().is_empty() => self.top_name.clone(),
            Ok(name) => self.prefix.join(name),
            Err(_) => path.into(),
        }
    }

    fn rules(&self, path: &Path) -> Vec<&'a Rule> {
        let name = files::path_below(path, &self.own_folder);
        name.map(|name| self.problem.expectations.of(&name)).unwrap_or_default()
    }
}
