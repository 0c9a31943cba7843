//! Builds solutions and runs them on cases, on all cores, unless the marks are known already.

use std::path::Path;

use anyhow::Result;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use super::cache::{case_key, Store};
use super::gather::Entrant;
use crate::console::Console;
use crate::evaluate::{evaluate, Reason, Tools, Verdict};
use crate::parallel::Jobs;
use crate::present::explain;
use crate::present::sheet::Mark;
use crate::problem::{Case, Problem};
use crate::program::{build, Built};
use crate::run::{Runner, Usage};
use crate::setup::constants_for;
use crate::{files, text};

/// For how many of its smallest failures a solution keeps the diff. That bounds the memory.
const IN_DETAIL: usize = 20;

pub struct Marker<'a> {
    pub tools: &'a Tools,
    pub cache: &'a Path,
    pub jobs: Jobs,
    /// Whether to run even what has been run before.
    pub fresh: bool,
}

/// A solution, or why the machine could not build it.
pub type Build = Result<Built>;

impl Marker<'_> {
    pub fn build(&self, entrants: &[Entrant], problem: &Problem) -> Result<Vec<Build>> {
        let (bar, mut builds) = (progress("building", entrants.len()), Vec::new());
        self.jobs.each(
            entrants,
            |runner, Entrant { source, .. }| {
                let built = build(runner, source, constants_for(&source.path, problem), self.cache);
                bar.inc(1);
                built
            },
            |_, built| builds.push(built),
        )?;
        Ok(builds)
    }

    /// The marks of each solution on each case, and how many of them were known already.
    pub fn mark(&self, builds: &[Build], cases: &[Case]) -> Result<(Vec<Vec<Mark>>, usize)> {
        // A case that cannot be read has no key, and its runs will say why.
        let keys: Vec<_> = cases.iter().map(|case| case_key(case, self.tools).ok()).collect();
        let lengths: Vec<_> = cases.iter().map(|case| files::length(&case.input)).collect();
        let mut rows = Vec::new();
        let mut runs = Vec::new();
        for (row, build) in builds.iter().enumerate() {
            let mut marks = self.recall(build, &keys);
            trim(&mut marks, &lengths);
            let unknown: Vec<_> = (0..cases.len()).filter(|&case| marks[case].is_none()).collect();
            runs.extend(unknown.iter().map(|&case| (row, case)));
            rows.push(PendingRow { marks, unknown });
        }

        let bar = progress("marking", runs.len());
        let work = |runner: &mut Runner, &(row, case): &(usize, usize)| {
            let mark = self.run(runner, &builds[row], &cases[case]);
            bar.inc(1);
            mark
        };
        self.jobs.each(&runs, work, |&(row, case), mark| {
            let pending = &mut rows[row];
            pending.marks[case] = Some(mark);
            // Results come in order, so this one completes its row.
            if pending.unknown.last() == Some(&case) {
                let saved =
                    self.store(&builds[row]).map(|store| store.save(pending.new_marks(&keys)));
                if let Some(Err(error)) = saved {
                    bar.suspend(|| Console::note(&format!("{error:#}")));
                }
                trim(&mut pending.marks, &lengths);
            }
        })?;
        let marks = rows.into_iter().map(|row| row.marks.into_iter().flatten().collect());
        Ok((marks.collect(), builds.len() * cases.len() - runs.len()))
    }

    fn store(&self, build: &Build) -> Option<Store> {
        match build {
            Ok(Built::Ready(_, name)) => Some(Store::of(name, self.cache)),
            _ => None,
        }
    }

    fn recall(&self, build: &Build, keys: &[Option<String>]) -> Vec<Option<Mark>> {
        let store = self.store(build).filter(|_| !self.fresh);
        let known = store.map(|store| store.load()).unwrap_or_default();
        keys.iter().map(|key| known.get(key.as_ref()?).cloned()).collect()
    }

    /// Whatever goes wrong is this mark's alone.
    pub fn run(&self, runner: &mut Runner, build: &Build, case: &Case) -> Mark {
        let outcome = match build {
            Ok(built) => {
                evaluate(runner, built, case, self.tools).map_err(|error| format!("{error:#}"))
            }
            Err(error) => Err(format!("{error:#}")),
        };
        match outcome {
            Ok(outcome) => Mark {
                verdict: outcome.verdict(),
                usage: outcome.usage,
                limit: outcome.limits.time,
                award: if let Reason::Passed(award) = outcome.reason { award } else { None },
                is_cleaned: outcome.cleaned.is_some(),
                summary: explain::summary(&outcome),
                details: explain::details(
                    &outcome,
                    build.as_ref().ok().and_then(Built::program),
                    &Console::plain(),
                ),
            },
            Err(fault) => Mark {
                verdict: Verdict::JudgeError,
                usage: Usage::default(),
                limit: case.settings.limits.time,
                award: None,
                is_cleaned: false,
                summary: text::visible(fault),
                details: Vec::new(),
            },
        }
    }
}

/// A solution's marks, while some are still being run.
struct PendingRow {
    marks: Vec<Option<Mark>>,
    /// The cases whose marks were not known at the start.
    unknown: Vec<usize>,
}

impl PendingRow {
    fn new_marks<'a>(
        &'a self,
        keys: &'a [Option<String>],
    ) -> impl Iterator<Item = (&'a str, &'a Mark)> {
        self.unknown.iter().filter_map(|&case| keys[case].as_deref().zip(self.marks[case].as_ref()))
    }
}

/// Drops the details of all failures but the first and the smallest.
fn trim(marks: &mut [Option<Mark>], lengths: &[u64]) {
    let has_failed = |&case: &usize| marks[case].as_ref().is_some_and(|mark| !mark.passed());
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
