//! Builds solutions and runs them on cases, on all cores, unless the marks are known already.

use std::collections::BTreeMap;
use std::sync::{Mutex, MutexGuard, PoisonError};

use anyhow::Result;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use super::cache::Store;
use super::fail_fast::FailFast;
use super::gather::Entrant;
use super::key::case_key;
use super::overtime::Overtime;
use super::pending::PendingRow;
use crate::engine::evaluate::{Outcome, Tools};
use crate::engine::problem::{Case, Problem, Stakes};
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

/// A solution while it is being marked. Several cores may work on it at once.
struct Row<'a> {
    entrant: &'a Entrant<'a>,
    build: &'a Build,
    overtime: Overtime<'a>,
    pending: Mutex<PendingRow<'a>>,
}

impl<'a> Row<'a> {
    fn pending(&self) -> MutexGuard<'_, PendingRow<'a>> {
        self.pending.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// The cases, and what is known of them for all rows alike.
struct Columns<'a> {
    cases: &'a [Case],
    /// The cache key of each case.
    keys: Vec<Option<String>>,
    /// The length of each case's input.
    lengths: Vec<u64>,
}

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
        let factor = if fail_fast { 1.0 } else { problem.timing().below_too_slow };
        let names = cases.iter().map(|case| case.name.as_path());
        let stakes = fail_fast.then(|| Stakes::new(&problem.scoring, names));
        let stops = |entrant| Some(FailFast::new(cases, stakes.as_ref()?, entrant));
        let mut rows = Vec::new();
        for (entrant, build) in entrants.iter().zip(builds) {
            let mut pending = PendingRow::new(self.recall(build, &keys), stops(entrant));
            pending.trim(&lengths);
            let overtime = Overtime::new(entrant, factor);
            rows.push(Row { entrant, build, overtime, pending: Mutex::new(pending) });
        }
        let runs: usize = rows.iter().map(|row| row.pending().count_waiting()).sum();

        let columns = Columns { cases, keys, lengths };
        let bar = progress("marking", runs);
        let work = |runner: &mut Runner, row: &&Row| self.run_row(runner, row, &columns, &bar);
        self.jobs.each(&self.turns(&rows), work, |_, ()| {})?;

        let mut all_marks = Vec::new();
        for row in &rows {
            let mut marks = row.pending().take_marks();
            if let Some(stops) = stops(row.entrant) {
                stops.hide_needless(&mut marks);
            }
            all_marks.push(marks);
        }
        Ok((all_marks, builds.len() * cases.len() - runs))
    }

    /// The order in which free cores turn to the rows.
    ///
    /// A core that joins another in a row may start a case that a failure then makes needless. So
    /// every row has one turn before any has a second. The solutions that are meant to be too slow
    /// come first, since a needless case of theirs costs a whole time limit.
    fn turns<'r, 'a>(&self, rows: &'r [Row<'a>]) -> Vec<&'r Row<'a>> {
        let is_too_slow = |row: &&Row| row.entrant.rules.iter().any(|it| it.must_be_too_slow());
        let (too_slow, others): (Vec<_>, Vec<_>) = rows.iter().partition(is_too_slow);
        let mut in_round = [too_slow, others].concat();
        let mut turns = Vec::new();
        for round in 0..self.jobs.count() {
            in_round.retain(|row| round < row.pending().count_waiting());
            if in_round.is_empty() {
                break;
            }
            turns.extend(&in_round);
        }
        turns
    }

    /// Runs the cases of `row` until none is waiting. The core that ends the last one keeps the
    /// row's marks for later runs.
    fn run_row(&self, runner: &mut Runner, row: &Row, columns: &Columns, bar: &ProgressBar) {
        loop {
            let Some(index) = row.pending().take_case() else { return };
            let case = &columns.cases[index];
            let is_needless = row.pending().stops.as_ref().is_some_and(|it| it.is_needless(index));
            let mark = if is_needless {
                Mark::not_run(case)
            } else {
                self.run(runner, row.build, case, &row.overtime)
            };
            bar.inc(1);

            let mut pending = row.pending();
            pending.add(index, mark);
            if pending.is_complete() {
                if let Err(error) = self.remember(row.build, &pending, &columns.keys) {
                    bar.suspend(|| Console::note(&format!("{error:#}")));
                }
                pending.trim(&columns.lengths);
            }
        }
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
