//! Marks the solutions to one problem.

use std::iter::zip;
use std::mem::take;
use std::path::{Path, PathBuf};

use anyhow::{bail, ensure, Result};

use super::gather::{gather, Entrant, Gathered};
use super::marker::{Build, Marker};
use super::{assess, findings, timing};
use crate::console::Console;
use crate::evaluate::Verdict;
use crate::flags::{Overrides, Rerun, Solution};
use crate::present::sheet::{Row, Sheet};
use crate::problem::{Case, Problem, Scoring, STRESS};
use crate::program::NoCompiler;
use crate::setup::Setup;
use crate::text;

pub struct Marking<'a> {
    /// Where the solutions are. With none, they are the problem's own.
    pub paths: &'a [PathBuf],
    /// As the user named it.
    pub data: Option<&'a Path>,
    pub overrides: &'a Overrides,
    pub setup: &'a Setup<'a>,
    pub marker: &'a Marker<'a>,
}

impl Marking<'_> {
    /// Adds what could not be judged to `faults`. Unless `cases` are all that the problem has,
    /// nobody gets a score.
    pub fn sheet(
        &self,
        problem: &Problem,
        mut cases: Vec<Case>,
        are_all: bool,
        faults: &mut Vec<String>,
    ) -> Result<Sheet> {
        if let Scoring::Refused(why) = &problem.scoring {
            bail!("{why}");
        }
        // What `stress` found against one student must not change what another is told.
        cases.retain(|case| self.paths.is_empty() || !case.is_in(STRESS));
        ensure!(!cases.is_empty(), "it has no cases to mark on");
        let Gathered { mut entrants, mut passed_over, faults: unfit } =
            gather(self.paths, problem, &self.setup.languages)?;
        let is_open = cases.iter().any(|case| case.settings.time_limit_is_open);
        if problem.package.is_some() && (self.paths.is_empty() || is_open) {
            let name = &problem.name;
            Console::note(&format!("the solutions in the package {name} are built and run as you"));
        }
        let mut builds = self.marker.build(&entrants, problem)?;
        if self.paths.is_empty() {
            passed_over.extend(remove_foreign(&mut entrants, &mut builds));
        }
        if entrants.is_empty() {
            let strays =
                passed_over.iter().map(|(name, why)| format!("\n  passed over {name}: {why}"));
            let unfit = unfit.iter().map(|fault| format!("\n  {fault}"));
            bail!("found no solution to mark{}", strays.chain(unfit).collect::<String>());
        }
        faults.extend(unfit);

        let (mut findings, mut overrides) = (Vec::new(), self.overrides.clone());
        if is_open {
            let (limit, how) =
                timing::work_out_limit(problem, &cases, &self.setup.languages, self.marker)?;
            cases.iter_mut().for_each(|case| case.settings.set_time_limit(limit));
            overrides.time_limit = Some(limit);
            findings.push(how);
        }

        let (marks, reused) = self.marker.mark(&builds, &cases)?;
        if reused > 0 {
            let all = builds.len() * cases.len();
            Console::note(&format!(
                "{reused} of {all} results were known; --fresh runs them again"
            ));
        }
        let mut rows = Vec::new();
        for (entrant, marks) in entrants.iter().zip(marks) {
            let mut row = Row::new(entrant.name.clone(), marks);
            match assess::score(&row.marks, &cases, &problem.scoring) {
                Ok(score) => row.score = score.filter(|_| are_all),
                Err(error) => {
                    faults.push(format!("{} could not be scored: {error:#}", row.label()))
                }
            }
            row.expected = entrant.rules.first().map(|rule| rule.name.clone());
            row.breach = assess::breach(&row, &entrant.rules, &cases);
            row.rerun =
                row.first_failure().map(|case| self.rerun(entrant, &cases[case], &overrides));
            if let Some(case) = row.first_failure().filter(|_| row.verdict() == Verdict::JudgeError)
            {
                faults.push(format!("{}: {}", row.label(), row.marks[case].summary));
            }
            rows.push(row);
        }

        findings.extend(findings::findings(&entrants, &rows, &cases));
        findings.extend(timing::room_above_accepted(&rows, &cases, problem.timing()));
        findings.extend(timing::room_below_too_slow(
            &entrants,
            &builds,
            &rows,
            &cases,
            problem.timing(),
            self.marker,
        )?);
        if rows.iter().any(|row| row.expected.is_some()) {
            findings.extend(problem.expectations.notes.iter().map(text::visible));
        }
        Ok(Sheet { problem: problem.name.clone(), cases, rows, passed_over, findings })
    }

    /// The command that shows how `entrant` fails `case`.
    fn rerun(&self, entrant: &Entrant, case: &Case, overrides: &Overrides) -> String {
        let (path, here) = (&entrant.source.path, std::env::current_dir().unwrap_or_default());
        let solution = &Solution::Source(path.strip_prefix(here).unwrap_or(path).into());
        let command = self.setup.home.command;
        Rerun { command, data: self.data, solution, overrides }.of(&case.filter())
    }
}

/// Removes the solutions in languages that only other machines have. Returns each name with why.
fn remove_foreign(entrants: &mut Vec<Entrant>, builds: &mut Vec<Build>) -> Vec<(String, String)> {
    let mut removed = Vec::new();
    for (entrant, build) in zip(take(entrants), take(builds)) {
        match build {
            Err(why) if why.is::<NoCompiler>() => {
                removed.push((text::path(&entrant.name), text::visible(why.to_string())))
            }
            build => {
                entrants.push(entrant);
                builds.push(build);
            }
        }
    }
    removed
}
