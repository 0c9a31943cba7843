//! `mark --contest`: several problems, and a folder or a zip of hand-ins for each author.

use std::path::{Path, PathBuf};
use std::slice;

use anyhow::{bail, ensure, Context, Result};

use super::marking::{Marked, Marking};
use super::single;
use crate::commands::cases;
use crate::engine::hand_ins::{bare_name, is_same_name, Author, Why};
use crate::engine::problem::archive::is_archive;
use crate::engine::problem::{is_package, looks_like_a_case, Purpose};
use crate::engine::program::is_made_by_a_tool;
use crate::present::console::Console;
use crate::present::doubt::name;
use crate::present::sheet::{standings_for_terminal, Sheet, Standings};
use crate::support::text;

/// Marks the solutions that come with each problem.
pub fn mark_submissions(contest: &Path, marking: &Marking, marked: &mut Marked) -> Result<()> {
    marking.check_separate(contest, &[])?;
    for problem in problems_in(contest, marking)? {
        if let Err(error) = single::mark(Some(&problem), &[], marking, marked) {
            marked.faults.push(format!("{error:#}"));
        }
    }
    Ok(())
}

pub fn mark_class(
    contest: &Path,
    class: &PathBuf,
    marking: &Marking,
    marked: &mut Marked,
) -> Result<()> {
    marking.check_separate(contest, slice::from_ref(class))?;
    let paths = problems_in(contest, marking)?;
    let problems: Vec<_> = paths.iter().map(|path| bare_name(path)).collect();
    let mut finder = marking.setup.finder();
    let class = finder.class(class, &problems)?;
    finder.notes.iter().for_each(|note| Console::note(note));

    let (mut unfit, mut unjudged) = (Vec::new(), Vec::new());
    for (index, (path, problem)) in paths.iter().zip(&problems).enumerate() {
        match sheet(path, index, &class.authors, marking, &mut marked.faults) {
            Ok(sheet) if sheet.rows.is_empty() => {}
            Ok(sheet) => {
                // A link may give the problem's folder another name than the contest has for it.
                marked.sheets.push(Sheet { problem: problem.clone(), ..sheet });
            }
            Err(error) => {
                unfit.push(format!("cannot mark {problem}: {error:#}"));
                unjudged.push(index);
            }
        }
    }
    // If the two folders were swapped, a table of zeros must not replace the marks that were kept.
    ensure!(unfit.len() < paths.len(), "no problem could be marked:\n  {}", unfit.join("\n  "));
    marked.faults.extend(unfit);
    for file in class.passed_over.iter().filter(|file| matches!(file.why, Why::InNoAuthorsFolder)) {
        marked
            .faults
            .push(format!("{} is not marked: move it into its author's folder", name(&file.name)));
    }

    let standings = marked.standings.insert(Standings { problems, class, unjudged });
    marking.console.say(standings_for_terminal(standings, &marked.sheets, marking.console))
}

/// Marks the problem at `path`, which is the one with this `index`.
fn sheet(
    path: &Path,
    index: usize,
    authors: &[Author],
    marking: &Marking,
    faults: &mut Vec<String>,
) -> Result<Sheet> {
    let home = marking.setup.home;
    let source = cases::open(Some(path), Purpose::Solution, home)?;
    ensure!(source.single_problem.is_some(), "it holds problems of its own");
    let prepared = marking.prepare(cases::select(&source, &[], home)?, Some(path), faults)?;
    let problem = prepared.data.problems.first().context("it has no cases")?;
    marking.sheet(&prepared, problem, false, |marker| marker.rows_of_authors(authors, index))
}

/// Each sub-folder or archive in `contest` is one problem.
fn problems_in(contest: &Path, marking: &Marking) -> Result<Vec<PathBuf>> {
    let shown = text::path(contest);
    let entries = marking.setup.finder().entries_of_contest(contest)?;
    let is_part_of_a_problem = |path: &PathBuf| match path.is_dir() {
        true => path.ends_with("sample") || path.ends_with("secret"),
        false => looks_like_a_case(path) || path.parent().is_some_and(is_package),
    };
    if entries.iter().any(is_part_of_a_problem) {
        bail!("{shown} is one problem; name it with --data, or name the folder above it");
    }

    let mut problems = Vec::<PathBuf>::new();
    for path in entries {
        if !is_archive(&path) && (!path.is_dir() || is_made_by_a_tool(&path)) {
            Console::note(&format!("{} is no problem's folder or archive", text::path(&path)));
            continue;
        }
        if let Some(twin) =
            problems.iter().find(|it| is_same_name(&bare_name(it), &bare_name(&path)))
        {
            let (twin, path) = (text::path(twin), text::path(&path));
            bail!("{twin} and {path} are problems whose names have the same letters and digits; rename one");
        }
        problems.push(path);
    }
    ensure!(!problems.is_empty(), "there are no problems in {shown}");
    Ok(problems)
}
