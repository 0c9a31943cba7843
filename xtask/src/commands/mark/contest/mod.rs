//! `mark --contest`: several problems, and a folder or a zip of hand-ins for each author.

mod hand_ins;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{bail, ensure, Context, Result};

use self::hand_ins::{HandIn, HandIns};
use super::feedback::is_feedback_folder;
use super::gather::{gather_hand_in, inside_wrapper, Gathered, Zips};
use super::marking::Marking;
use super::options::Options;
use super::reports::Marked;
use super::single;
use crate::commands::cases;
use crate::commands::setup::Setup;
use crate::engine::problem::archive::is_archive;
use crate::engine::problem::{is_package, looks_like_a_case, Problem, Purpose};
use crate::engine::program::starts_itself;
use crate::present::console::Console;
use crate::present::sheet::{Author, Gap, PassedOver, Sheet, Standings};
use crate::support::{files, text};

/// One problem of a contest.
struct Task {
    name: String,
    /// Its folder or its archive.
    path: PathBuf,
}

/// Marks the solutions that come with each problem.
pub fn mark_submissions(
    contest: &Path,
    options: &Options,
    setup: &Setup,
    console: &Console,
    marked: &mut Marked,
) -> Result<()> {
    for task in tasks_in(contest, None, setup)? {
        if let Err(error) = single::mark(Some(&task.path), &[], options, setup, console, marked) {
            marked.faults.push(format!("{error:#}"));
        }
    }
    Ok(())
}

pub fn mark_hand_ins(
    contest: &Path,
    hand_ins: &Path,
    options: &Options,
    setup: &Setup,
    console: &Console,
    marked: &mut Marked,
) -> Result<()> {
    let tasks = tasks_in(contest, Some(hand_ins), setup)?;
    let problems: Vec<_> = tasks.iter().map(|task| task.name.clone()).collect();
    let mut zips = Zips::new(&setup.home.cache);
    let HandIns { authors, files, passed_over, faults } =
        HandIns::read(hand_ins, &problems, &setup.languages, &mut zips)?;
    marked.faults.extend(faults);

    let standings = Standings { problems, authors, passed_over };
    let mut contest = Contest { standings, files, zips, options, setup };
    let mut unfit = Vec::new();
    for (index, task) in tasks.iter().enumerate() {
        match contest.sheet(index, task, &mut marked.faults) {
            Ok(sheet) => marked.sheets.extend(sheet),
            Err(error) => {
                unfit.push(format!("cannot mark {}: {error:#}", task.name));
                for file in contest.files.iter().filter(|file| file.problem == index) {
                    contest.standings.authors[file.author].gaps[index] = Gap::NotMarked;
                }
            }
        }
    }
    // If the two folders were swapped, a table of zeros must not replace the marks that were kept.
    ensure!(unfit.len() < tasks.len(), "no problem could be marked:\n  {}", unfit.join("\n  "));
    marked.faults.extend(unfit);
    let text = contest.standings.terminal(&marked.sheets, console);
    marked.standings = Some(contest.standings);
    console.say(text)
}

/// Each sub-folder or archive in `contest` is one problem, unless it is the `hand_ins`.
fn tasks_in(contest: &Path, hand_ins: Option<&Path>, setup: &Setup) -> Result<Vec<Task>> {
    let shown = text::path(contest);
    let mut folder = contest.to_owned();
    if is_archive(contest) {
        folder = inside_wrapper(Zips::new(&setup.home.cache).open(contest, 0)?);
    }
    let children = files::children(&folder)?;
    let has_cases = children.iter().any(|path| path.is_file() && looks_like_a_case(path));
    let has_parts = ["sample", "secret"].iter().any(|part| folder.join(part).is_dir());
    if is_package(&folder) || has_cases || has_parts {
        bail!("{shown} is one problem; name it with --data, or name the folder above it");
    }

    let mut tasks: Vec<Task> = Vec::new();
    for path in children {
        if hand_ins.is_some_and(|hand_ins| files::is_same(hand_ins, &path))
            || is_feedback_folder(&path)
        {
            continue;
        }
        if !path.is_dir() && !is_archive(&path) {
            Console::note(&format!("{} is no folder or archive, so no problem", text::path(&path)));
            continue;
        }
        let name = hand_ins::bare_name(&path);
        if let Some(twin) = tasks.iter().find(|task| hand_ins::is_same_name(&task.name, &name)) {
            bail!(
                "{} and {} are problems of one name; keep one",
                text::path(&twin.path),
                text::path(&path)
            );
        }
        tasks.push(Task { name, path });
    }
    ensure!(!tasks.is_empty(), "there are no problems in {shown}");
    Ok(tasks)
}

/// A contest while it is being marked.
struct Contest<'a> {
    standings: Standings,
    files: Vec<HandIn>,
    zips: Zips,
    options: &'a Options,
    setup: &'a Setup<'a>,
}

impl Contest<'_> {
    /// Marks the problem with this `index`. Gives `None` if nobody has a solution to it.
    fn sheet(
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
            let found = self.solution_of(author, index, problem, faults);
            for entrant in &found.entrants {
                let author = self.standings.authors[author].name.clone();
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
            row.author = authors_by_solution.remove(&row.name);
        }
        Ok(Some(sheet))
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
        for file in own_files.iter().filter(|file| file.problem == index) {
            let languages = &self.setup.languages;
            let is_alone = own_files.iter().any(|other| file.is_shadowed_by(other, languages));
            let HandIn { path, name, .. } = file;
            found.add(gather_hand_in(path, name, is_alone, problem, self.setup, &mut self.zips));
        }
        let Gathered { mut entrants, passed_over: listed, unopened, faults: unfit } = found;
        let Standings { problems, authors, .. } = &mut self.standings;
        let Author { gaps, passed_over, .. } = &mut authors[author];
        passed_over.extend(listed);

        entrants.retain(|entrant| {
            let named = hand_ins::problem_named(&entrant.source.main, problems);
            let is_in_doubt = named.is_some_and(|named| named != index);
            if is_in_doubt {
                passed_over.push(PassedOver::new(&entrant.name, "it is named after two problems"));
            }
            !is_in_doubt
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
