//! Builds solutions and runs them on cases, on all cores, unless the marks are known already.

use std::collections::BTreeMap;
use std::sync::{Mutex, PoisonError};

use anyhow::Result;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use super::cache::Store;
use super::fail_fast::FailFast;
use super::gather::Entrant;
use super::key::case_key;
use super::overtime::Overtime;
use super::pending::PendingRow;
use crate::engine::evaluate::{Outcome, Tools};
use crate::engine::problem::{Case, Problem};
use crate::engine::program::{build, Built};
use crate::engine::run::Runner;
use crate::present::console::Console;
use crate::present::explain;
use crate::present::sheet::Mark;
use crate::support::files;
use crate::support::parallel::Jobs;

pub struct Marker {
    pub tools: Tools,
    pub jobs: Jobs,
    /// Whether to run even what has been run before.
    pub fresh: bool,
}

/// A solution, or why the machine could not build it.
pub type Build = Result<Built>;

impl Marker {
    pub fn build(&self, entrants: &[Entrant]) -> Result<Vec<Build>> {
        let bar = progress("building", entrants.len());
        let mut builds = Vec::new();
        self.jobs.each(
            entrants,
            |runner, Entrant { source, .. }| {
                let built = build(runner, source, &self.tools.cache);
                bar.inc(1);
                built
            },
            |_, built| builds.push(built),
        )?;
        Ok(builds)
    }

    /// The marks of each solution on each case, and how many of them were known already.
    pub fn mark(
        &self,
        entrants: &[Entrant],
        builds: &[Build],
        cases: &[Case],
        problem: &Problem,
        fail_fast: bool,
    ) -> Result<(Vec<Vec<Mark>>, usize)> {
        // A case that cannot be read has no key, and its runs will say why.
        let keys: Vec<_> = cases.iter().map(|case| case_key(case, &self.tools).ok()).collect();
        let lengths: Vec<_> = cases.iter().map(|case| files::length(&case.input)).collect();
        let mut rows = Vec::new();
        for build in builds {
            let mut row = PendingRow::new(self.recall(build, &keys));
            row.trim(&lengths);
            rows.push(row);
        }
        let runs: usize = rows.iter().map(PendingRow::count_waiting).sum();
        let turns = self.turns(entrants, &rows);
        let rows: Vec<_> = rows.into_iter().map(Mutex::new).collect();

        let stops = fail_fast.then_some(FailFast { cases, scoring: &problem.scoring });
        let factor = if fail_fast { 1.0 } else { problem.timing().below_too_slow };
        let overtime = |entrant| Overtime::new(entrant, factor);
        let overtimes: Vec<_> = entrants.iter().map(overtime).collect();
        let bar = progress("marking", runs);
        let run_cases = |runner: &mut Runner, &row: &usize| loop {
            let pending = || rows[row].lock().unwrap_or_else(PoisonError::into_inner);
            let Some(case) = pending().take_case() else { return };
            let is_needless =
                |stops: &FailFast| stops.is_needless(&entrants[row], case, &pending().failures);
            let mark = if stops.as_ref().is_some_and(is_needless) {
                Mark::not_run(&cases[case])
            } else {
                self.run(runner, &builds[row], &cases[case], &overtimes[row])
            };
            bar.inc(1);

            let mut pending = pending();
            pending.add(case, mark);
            if pending.is_complete() {
                if let Err(error) = self.remember(&builds[row], &pending, &keys) {
                    bar.suspend(|| Console::note(&format!("{error:#}")));
                }
                pending.trim(&lengths);
            }
        };
        self.jobs.each(&turns, run_cases, |_, ()| {})?;

        let mut all_marks = Vec::new();
        for (entrant, row) in entrants.iter().zip(rows) {
            let mut marks = row.into_inner().unwrap_or_else(PoisonError::into_inner).finish();
            if let Some(stops) = &stops {
                stops.hide_needless(entrant, &mut marks);
            }
            all_marks.push(marks);
        }
        Ok((all_marks, builds.len() * cases.len() - runs))
    }

    /// The order in which free cores turn to the rows. A core runs what is left of its row.
    ///
    /// A core that joins another in a row may start a case that a failure then makes needless. So
    /// every row has one turn before any has a second. The solutions that are meant to be too slow
    /// come first, since a needless case of theirs costs a whole time limit.
    fn turns(&self, entrants: &[Entrant], rows: &[PendingRow]) -> Vec<usize> {
        let is_too_slow = |&row: &usize| entrants[row].rules.iter().any(|it| it.must_be_too_slow());
        let (too_slow, others): (Vec<_>, Vec<_>) = (0..rows.len()).partition(is_too_slow);
        let mut turns = Vec::new();
        for round in 0..self.jobs.count() {
            let in_order = too_slow.iter().chain(&others);
            turns.extend(in_order.filter(|&&row| round < rows[row].count_waiting()));
        }
        turns
    }

    /// The marks that earlier runs have left, in the order of `keys`.
    fn recall(&self, build: &Build, keys: &[Option<String>]) -> Vec<Option<Mark>> {
        let known = match build {
            Ok(Built::Ready(_, name)) if !self.fresh => Store::of(name, &self.tools.cache).load(),
            _ => BTreeMap::new(),
        };
        keys.iter().map(|key| known.get(key.as_ref()?).cloned()).collect()
    }

    /// Keeps the new marks of `row` for later runs.
    fn remember(&self, build: &Build, row: &PendingRow, keys: &[Option<String>]) -> Result<()> {
        let Ok(Built::Ready(_, name)) = build else { return Ok(()) };
        let marks = row.new_marks().filter_map(|(case, mark)| Some((keys[case].as_deref()?, mark)));
        Store::of(name, &self.tools.cache).save(marks)
    }

    /// Whatever goes wrong is this mark's alone.
    fn run(&self, runner: &mut Runner, build: &Build, case: &Case, overtime: &Overtime) -> Mark {
        let built = match build {
            Ok(built) => built,
            Err(error) => return Mark::unjudged(&format!("{error:#}"), case),
        };
        match overtime.evaluate(runner, built, case, &self.tools) {
            Ok(outcome) => judged(&outcome, built),
            Err(error) => Mark::unjudged(&format!("{error:#}"), case),
        }
    }
}

fn judged(outcome: &Outcome, built: &Built) -> Mark {
    Mark {
        verdict: outcome.verdict(),
        usage: outcome.usage,
        limit: outcome.limits.time,
        award: outcome.award(),
        is_cleaned: outcome.cleaned.is_some(),
        summary: explain::summary(outcome),
        details: explain::details(outcome, built.program(), &Console::plain()),
    }
}

fn progress(doing: &'static str, steps: usize) -> ProgressBar {
    let style = ProgressStyle::with_template("{msg} {wide_bar} {pos}/{len}")
        .unwrap_or_else(|_| ProgressStyle::default_bar());
    ProgressBar::new(steps as u64)
        .with_style(style)
        .with_message(doing)
        .with_finish(ProgressFinish::AndClear)
}
