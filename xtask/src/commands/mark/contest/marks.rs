//! Marks one problem of a contest, with at most one solution from each author.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{ensure, Context, Result};

use super::hand_ins::HandIn;
use super::names::problem_named;
use super::tasks::Task;
use crate::commands::cases;
use crate::commands::mark::gather::{gather_hand_in, Gathered, Zips};
use crate::commands::mark::marking::Marking;
use crate::commands::mark::options::Options;
use crate::commands::setup::Setup;
use crate::engine::problem::{Problem, Purpose};
use crate::engine::program::starts_itself;
use crate::present::sheet::{Author, Gap, PassedOver, Row, Sheet, Standings};
use crate::support::files;

/// A contest while it is being marked.
pub struct Contest<'a> {
    pub standings: Standings,
    pub files: Vec<HandIn>,
    pub zips: Zips,
    pub options: &'a Options,
    pub setup: &'a Setup<'a>,
}

impl Contest<'_> {
    /// Marks the problem with this `index`. Gives `None` if nobody has a solution to it.
    pub fn sheet(
        &mut self,
        index: usize,
        task: &Task,
        faults: &mut Vec<String>,
    ) -> Result<Option<Sheet>> {
        let home = self.setup.home;
        let source = cases::open(Some(&task.path), Purpose::Solution, home)?;
        ensure!(source.single_problem.is_some(), "it holds problems of its own");
        let data = cases::select(&source, &[], home)?;
        let marking = Marking::new(data, Some(&task.path), self.options, self.setup, faults)?;
        let problem = marking.data.problems.first().context("it has no cases")?;

        let mut all = Gathered::default();
        let mut authors_by_solution = BTreeMap::new();
        for author in 0..self.standings.authors.len() {
            let mut found = self.solution_of(author, index, problem, faults);
            for entrant in &mut found.entrants {
                let importer = self.importer_of(&entrant.source.main, author);
                entrant.importer = entrant.importer.take().or(importer);
                authors_by_solution.insert(entrant.name.clone(), author);
            }
            all.add(found);
        }
        if all.entrants.is_empty() {
            return Ok(None);
        }
        let mut sheet = marking.sheet(problem, all, false, faults)?;
        // A link may give the problem's folder another name than the contest has for it.
        sheet.problem = task.name.clone();
        for row in &mut sheet.rows {
            let Some(author) = authors_by_solution.remove(&row.name) else { continue };
            row.author = Some(self.standings.authors[author].name.clone());
            self.unlist_parts_of(row, author, index);
        }
        // Each solution that is left got no row, since it turned out to be another file's helper.
        for (name, author) in authors_by_solution {
            let Author { gaps, passed_over, .. } = &mut self.standings.authors[author];
            gaps[index] = Gap::NotMarked;
            passed_over.extend(sheet.passed_over.iter().filter(|it| it.is_about(&name)).cloned());
        }
        sheet.passed_over.clear();
        Ok(Some(sheet).filter(|sheet| !sheet.rows.is_empty()))
    }

    /// The name of the author's file that is named after no problem and that needs `file`, as a
    /// `main.c` needs `sum.c`.
    fn importer_of(&self, file: &Path, author: usize) -> Option<PathBuf> {
        let mut unnamed =
            self.files.iter().filter(|it| it.author == author && it.problem.is_none());
        unnamed.find(|it| it.needs(file, &self.setup.languages)).map(|it| it.name.clone())
    }

    /// Takes the headers and helpers of a marked solution off the list of files that were not marked.
    fn unlist_parts_of(&mut self, row: &Row, author: usize, index: usize) {
        for file in self.files.iter().filter(|file| file.author == author) {
            let is_for_no_other = file.problem.is_none_or(|problem| problem == index);
            let is_part = files::located(&file.path).is_some_and(|path| row.parts.contains(&path));
            if is_for_no_other && is_part {
                self.standings.authors[author].passed_over.retain(|it| !it.is_about(&file.name));
            }
        }
    }

    /// Finds one author's solution to one problem. If there is not exactly one, this notes why.
    fn solution_of<'p>(
        &mut self,
        author: usize,
        index: usize,
        problem: &'p Problem,
        faults: &mut Vec<String>,
    ) -> Gathered<'p> {
        let mut found = Gathered::default();
        let own_files: Vec<_> = self.files.iter().filter(|file| file.author == author).collect();
        let named: Vec<_> = own_files.iter().filter(|file| file.problem == Some(index)).collect();
        for file in &named {
            let languages = &self.setup.languages;
            let is_alone = own_files.iter().any(|other| file.is_shadowed_by(other, languages));
            let HandIn { path, name, .. } = file;
            found.add(gather_hand_in(path, name, is_alone, problem, self.setup, &mut self.zips));
        }
        let Gathered { mut entrants, passed_over: listed, unopened, faults: unfit } = found;
        let Standings { problems, authors, .. } = &mut self.standings;
        let Author { gaps, passed_over, .. } = &mut authors[author];
        passed_over.extend(listed);
        if entrants.is_empty() && named.iter().any(|file| !file.is_empty_folder()) {
            gaps[index] = Gap::NoSource;
        }

        entrants.retain(|entrant| {
            let other = problem_named(&entrant.source.main, problems);
            let Some(other) = other.filter(|&other| other != index) else { return true };
            passed_over.push(PassedOver::new(&entrant.name, "it is named after two problems"));
            for problem in [index, other] {
                if gaps[problem] == Gap::NoSolution {
                    gaps[problem] = Gap::NotMarked;
                }
            }
            false
        });
        // A file that another one imports is part of that one, unless it can be run as well.
        entrants.retain(|it| it.importer.is_none() || starts_itself(&it.source.main));
        if entrants.len() > 1 {
            gaps[index] = Gap::Several(entrants.len());
            let why = format!("one of {} solutions to {}", entrants.len(), problems[index]);
            passed_over
                .extend(entrants.drain(..).map(|entrant| PassedOver::new(&entrant.name, &why)));
        } else if !unopened.is_empty() {
            gaps[index] = Gap::Unopened;
        } else if !unfit.is_empty() {
            gaps[index] = Gap::NotMarked;
        }
        faults.extend(unfit);
        faults.extend(unopened.iter().map(PassedOver::to_string));
        passed_over.extend(unopened);
        Gathered { entrants, ..Gathered::default() }
    }
}
