//! Builds solutions and runs them on cases, on all cores, unless the marks are known already.

use std::collections::BTreeMap;

use anyhow::Result;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use super::cache::Store;
use super::fail_fast::FailFast;
use super::gather::Entrant;
use super::key::case_key;
use super::overtime::Overtime;
use crate::engine::evaluate::{Outcome, Tools};
use crate::engine::problem::{Case, Problem};
use crate::engine::program::{build, Built};
use crate::engine::run::Runner;
use crate::present::console::Console;
use crate::present::explain;
use crate::present::sheet::Mark;
use crate::support::files;
use crate::support::parallel::Jobs;

/// For how many of its smallest failures a solution keeps the diff. That bounds the memory.
const IN_DETAIL: usize = 20;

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
        let mut runs = Vec::new();
        let stops = fail_fast.then(|| FailFast::new(entrants, cases, &problem.scoring));
        for (row, build) in builds.iter().enumerate() {
            let mut marks = self.recall(build, &keys);
            if let Some(stops) = &stops {
                stops.record_all(row, &marks);
            }
            trim(&mut marks, &lengths);
            let unknown: Vec<_> = (0..cases.len()).filter(|&case| marks[case].is_none()).collect();
            runs.extend(unknown.iter().map(|&case| Cell { row, case }));
            rows.push(PendingRow { marks, unknown });
        }

        let factor = if fail_fast { 1.0 } else { problem.timing().below_too_slow };
        let overtime = |entrant| Overtime::new(entrant, factor);
        let overtimes: Vec<_> = entrants.iter().map(overtime).collect();
        let bar = progress("marking", runs.len());
        let work = |runner: &mut Runner, &Cell { row, case }: &Cell| {
            let mut run = || self.run(runner, &builds[row], &cases[case], &overtimes[row]);
            let mark = match &stops {
                Some(stops) => stops.run_if_needed(row, case, run),
                None => run(),
            };
            bar.inc(1);
            mark
        };
        self.jobs.each(&runs, work, |&Cell { row, case }, mark| {
            let pending = &mut rows[row];
            pending.marks[case] = Some(mark);
            // Results come in order, so this one completes its row.
            if pending.unknown.last() == Some(&case) {
                if let Err(error) = self.remember(&builds[row], pending, &keys) {
                    bar.suspend(|| Console::note(&format!("{error:#}")));
                }
                trim(&mut pending.marks, &lengths);
            }
        })?;
        let reused = builds.len() * cases.len() - runs.len();
        let mut marks: Vec<_> = rows.into_iter().map(PendingRow::finish).collect();
        if let Some(stops) = &stops {
            stops.hide_needless(&mut marks);
        }
        Ok((marks, reused))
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
        let with_key = |&case: &usize| keys[case].as_deref().zip(row.marks[case].as_ref());
        Store::of(name, &self.tools.cache).save(row.unknown.iter().filter_map(with_key))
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

/// One solution on one case, by their indices.
struct Cell {
    row: usize,
    case: usize,
}

/// A solution's marks, while some are still being run.
struct PendingRow {
    marks: Vec<Option<Mark>>,
    /// The cases whose marks were not known at the start.
    unknown: Vec<usize>,
}

impl PendingRow {
    fn finish(self) -> Vec<Mark> {
        self.marks.into_iter().flatten().collect()
    }
}

/// Drops the details of all failures but the first and the smallest.
fn trim(marks: &mut [Option<Mark>], lengths: &[u64]) {
    let has_failed = |&case: &usize| marks[case].as_ref().is_some_and(Mark::failed);
    let mut later: Vec<_> = (0..marks.len()).filter(has_failed).skip(1).collect();
    later.sort_by_key(|&case| lengths[case]);
    for case in later.into_iter().skip(IN_DETAIL) {
        if let Some(mark) = &mut marks[case] {
            mark.details = Vec::new();
        }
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
