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
pub type Build = Result<Built, String>;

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
            |_, built| builds.push(built.map_err(|error| format!("{error:#}"))),
        )?;
        Ok(builds)
    }

    /// The marks of each solution on each case.
    pub fn mark(&self, builds: &[&Build], cases: &[Case]) -> Result<Vec<Vec<Mark>>> {
        // A case that cannot be read has no key, and its runs will say why.
        let keys: Vec<_> = cases.iter().map(|case| case_key(case, self.tools).ok()).collect();
        let lengths: Vec<_> = cases.iter().map(|case| files::length(&case.input)).collect();
        let mut rows: Vec<_> =
            builds.iter().map(|build| self.recall(build, &keys, &lengths)).collect();
        let unknown = |(row, marks): (usize, &Vec<Option<Mark>>)| {
            Vec::from_iter(
                (0..cases.len()).filter(|&case| marks[case].is_none()).map(|case| (row, case)),
            )
        };
        let runs: Vec<_> = rows.iter().enumerate().flat_map(unknown).collect();

        let (bar, mut new) = (progress("marking", runs.len()), Vec::new());
        self.jobs.each(
            &runs,
            |runner, &(row, case)| {
                let mark = self.run(runner, builds[row], &cases[case]);
                bar.inc(1);
                mark
            },
            |&(row, case), mark| {
                rows[row][case] = Some(mark);
                new.push(case);
                if rows[row][case..].iter().all(Option::is_some) {
                    let marks = new
                        .drain(..)
                        .filter_map(|case| keys[case].as_deref().zip(rows[row][case].as_ref()));
                    if let Some(Err(error)) = self.store(builds[row]).map(|store| store.save(marks))
                    {
                        bar.suspend(|| Console::note(&format!("{error:#}")));
                    }
                    trim(&mut rows[row], &lengths);
                }
            },
        )?;
        Ok(rows.into_iter().map(|marks| marks.into_iter().flatten().collect()).collect())
    }

    fn store(&self, build: &Build) -> Option<Store> {
        match build {
            Ok(Built::Ready(_, name)) => Some(Store::of(name, self.cache)),
            _ => None,
        }
    }

    fn recall(&self, build: &Build, keys: &[Option<String>], lengths: &[u64]) -> Vec<Option<Mark>> {
        let known =
            self.store(build).filter(|_| !self.fresh).map(|store| store.load()).unwrap_or_default();
        let mut marks: Vec<_> = keys.iter().map(|key| known.get(key.as_ref()?).cloned()).collect();
        trim(&mut marks, lengths);
        marks
    }

    /// Whatever goes wrong is this mark's alone.
    pub fn run(&self, runner: &mut Runner, build: &Build, case: &Case) -> Mark {
        let outcome = build.clone().and_then(|built| {
            evaluate(runner, &built, case, self.tools).map_err(|error| format!("{error:#}"))
        });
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

/// Drops the details of all failures but the first and the smallest.
fn trim(marks: &mut [Option<Mark>], lengths: &[u64]) {
    let mut failures: Vec<_> = marks
        .iter_mut()
        .zip(lengths)
        .filter_map(|(mark, length)| Some((mark.as_mut().filter(|mark| !mark.passed())?, length)))
        .skip(1)
        .collect();
    failures.sort_by_key(|&(_, length)| length);
    failures.into_iter().skip(IN_DETAIL).for_each(|(mark, _)| mark.details = Vec::new());
}

fn progress(doing: &'static str, steps: usize) -> ProgressBar {
    let style = ProgressStyle::with_template("{msg} {wide_bar} {pos}/{len}")
        .unwrap_or_else(|_| ProgressStyle::default_bar());
    ProgressBar::new(steps as u64)
        .with_style(style)
        .with_message(doing)
        .with_finish(ProgressFinish::AndClear)
}
