//! `mark --contest`: several problems, and a folder or a zip of hand-ins for each author.

mod hand_ins;
mod marks;
mod names;
mod tasks;

use std::path::Path;

use anyhow::{ensure, Result};

use self::hand_ins::HandIns;
use self::marks::Contest;
use self::tasks::tasks_in;
use super::gather::Zips;
use super::options::Options;
use super::reports::Marked;
use super::single;
use crate::commands::setup::Setup;
use crate::present::console::Console;
use crate::present::sheet::{Gap, Standings};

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
                for file in contest.files.iter().filter(|file| file.problem == Some(index)) {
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
