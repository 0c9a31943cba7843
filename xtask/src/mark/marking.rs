//! Marks the solutions to one problem.

use std::path::{Path, PathBuf};

use anyhow::{bail, ensure, Result};

use super::gather::{gather, Entrant};
use super::marker::Marker;
use super::{assess, timing};
use crate::console::Console;
use crate::evaluate::Verdict;
use crate::flags::{Overrides, Rerun, Solution};
use crate::present::sheet::{Mark, Row, Sheet};
use crate::problem::{Case, Problem, Scoring, STRESS};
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
    /// Adds what could not be judged to `faults`.
    pub fn sheet(
        &self,
        problem: &Problem,
        mut cases: Vec<Case>,
        faults: &mut Vec<String>,
    ) -> Result<Sheet> {
        if let Scoring::Refused(why) = &problem.scoring {
            bail!("{why}");
        }
        // What `stress` found against one student must not change what another is told.
        cases.retain(|case| self.paths.is_empty() || !case.is_in(STRESS));
        ensure!(!cases.is_empty(), "it has no cases to mark on");
        let gathered = gather(self.paths, problem, &self.setup.languages)?;
        faults.extend(gathered.faults.iter().cloned());
        if gathered.entrants.is_empty() {
            let others = gathered
                .passed_over
                .iter()
                .map(|(name, why)| format!("\n  passed over {name}: {why}"));
            bail!(
                "found no solution to mark{}",
                others
                    .chain(gathered.faults.iter().map(|fault| format!("\n  {fault}")))
                    .collect::<String>()
            );
        }
        let entrants = &gathered.entrants;
        let timing = problem.package.as_ref().map(|package| package.timing).unwrap_or_default();
        let (mut findings, mut overrides) = (Vec::new(), self.overrides.clone());
        let is_open = cases.iter().any(|case| case.settings.time_limit_is_open);
        if problem.package.is_some() && (self.paths.is_empty() || is_open) {
            Console::note(&format!(
                "the solutions in the package {} are built and run as you",
                problem.name
            ));
        }
        let builds = self.marker.build(entrants, problem)?;
        if is_open {
            let (limit, how) = if self.paths.is_empty() {
                timing::work_out_limit(entrants, &builds, &cases, timing, self.marker)?
            } else {
                let mut own = gather(&[], problem, &self.setup.languages)?.entrants;
                own.retain(|entrant| entrant.rules.iter().any(|rule| rule.must_be_in_time()));
                timing::work_out_limit(
                    &own,
                    &self.marker.build(&own, problem)?,
                    &cases,
                    timing,
                    self.marker,
                )?
            };
            cases.iter_mut().for_each(|case| case.settings.set_time_limit(limit));
            overrides.time_limit = Some(limit);
            findings.push(how);
        }

        let marks = self.marker.mark(&Vec::from_iter(&builds), &cases)?;
        let row = |(entrant, marks)| self.row(entrant, marks, problem, &cases, &overrides, faults);
        let rows: Vec<_> = entrants.iter().zip(marks).map(row).collect();
        findings.extend(
            entrants
                .iter()
                .zip(&rows)
                .filter_map(|(entrant, row)| assess::weakness(entrant, row, &cases)),
        );
        findings.extend(timing::margins(entrants, &builds, &rows, &cases, timing, self.marker)?);
        let cleaned =
            (0..cases.len()).filter(|&case| rows.iter().any(|row| row.marks[case].is_cleaned));
        if let Some(names) = Some(text::some_of(cleaned.map(|case| text::path(&cases[case].name))))
            .filter(|names| !names.is_empty())
        {
            findings.push(format!("a solution that failed on CRLF, a byte order mark or no final newline was judged on the clean form of {names}"));
        }
        if entrants.iter().any(|entrant| !entrant.rules.is_empty()) {
            findings.extend(problem.expectations.notes.iter().map(text::visible));
        }
        Ok(Sheet {
            problem: problem.name.clone(),
            cases,
            rows,
            passed_over: gathered.passed_over,
            findings,
        })
    }

    fn row(
        &self,
        entrant: &Entrant,
        marks: Vec<Mark>,
        problem: &Problem,
        cases: &[Case],
        overrides: &Overrides,
        faults: &mut Vec<String>,
    ) -> Row {
        let expected = entrant.rules.first().map(|rule| rule.name.clone());
        let mut row = Row {
            name: entrant.name.clone(),
            marks,
            score: None,
            expected,
            breach: None,
            rerun: None,
        };
        match assess::score(&row.marks, cases, &problem.scoring) {
            Ok(score) => row.score = score,
            Err(error) => faults.push(format!("{} could not be scored: {error:#}", row.label())),
        }
        row.breach = assess::breach(&row, &entrant.rules, cases);
        if let Some(case) = row.first_failure() {
            let here = std::env::current_dir().unwrap_or_default();
            let solution = &Solution::Source(
                entrant.source.path.strip_prefix(here).unwrap_or(&entrant.source.path).into(),
            );
            let rerun =
                Rerun { command: self.setup.home.command, data: self.data, solution, overrides };
            row.rerun = Some(rerun.of(&cases[case].filter()));
            if row.verdict() == Verdict::JudgeError {
                faults.push(format!(
                    "{} on {}: {}",
                    row.label(),
                    cases[case].label(),
                    row.marks[case].summary
                ));
            }
        }
        row
    }
}
