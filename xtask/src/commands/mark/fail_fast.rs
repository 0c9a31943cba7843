//! `--fail-fast`: leaves out each case that can no longer change a solution's verdict or score.
//!
//! Only the cases before a case decide whether it is needed. So the table is the same however many
//! programs run at once, and whatever results were known from earlier runs.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::{Mutex, MutexGuard, PoisonError};

use super::assess::class;
use super::gather::Entrant;
use crate::engine::evaluate::Verdict;
use crate::engine::problem::{Case, Rule, Scoring};
use crate::present::sheet::Mark;

pub struct FailFast<'a> {
    entrants: &'a [Entrant<'a>],
    cases: &'a [Case],
    scoring: &'a Scoring,
    /// Each solution's verdict on each case so far.
    verdicts: Mutex<Vec<Vec<Verdict>>>,
}

impl<'a> FailFast<'a> {
    pub fn new(entrants: &'a [Entrant<'a>], cases: &'a [Case], scoring: &'a Scoring) -> Self {
        let verdicts = Mutex::new(vec![vec![Verdict::NotRun; cases.len()]; entrants.len()]);
        Self { entrants, cases, scoring, verdicts }
    }

    /// Takes note of the marks that earlier runs have left for the solution in `row`.
    pub fn record_all(&self, row: usize, marks: &[Option<Mark>]) {
        let verdict =
            |mark: &Option<Mark>| mark.as_ref().map_or(Verdict::NotRun, |mark| mark.verdict);
        self.verdicts()[row] = marks.iter().map(verdict).collect();
    }

    pub fn run_if_needed(&self, row: usize, case: usize, run: impl FnOnce() -> Mark) -> Mark {
        let earlier = self.verdicts()[row][..case].to_vec();
        if self.is_needless(row, &earlier) {
            return Mark::not_run(&self.cases[case]);
        }
        let mark = run();
        self.verdicts()[row][case] = mark.verdict;
        mark
    }

    /// A needless case may have a mark, as it may have started before an earlier one had failed.
    pub fn hide_needless(&self, rows: &mut [Vec<Mark>]) {
        for (row, marks) in rows.iter_mut().enumerate() {
            let mut earlier = Vec::new();
            for (mark, case) in marks.iter_mut().zip(self.cases) {
                if self.is_needless(row, &earlier) {
                    *mark = Mark::not_run(case);
                }
                earlier.push(mark.verdict);
            }
        }
    }

    /// Whether the case that follows those with the `earlier` verdicts can be left out.
    fn is_needless(&self, row: usize, earlier: &[Verdict]) -> bool {
        let mut failures = Vec::new();
        for (case, &verdict) in self.cases.iter().zip(earlier) {
            // A compile error takes no time on any case, and a judge's error settles nothing.
            if !matches!(
                verdict,
                Verdict::Accepted | Verdict::NotRun | Verdict::CompileError | Verdict::JudgeError
            ) {
                failures.push((case.name.as_path(), verdict));
            }
        }
        // A solution that must fail in one particular way goes on until it has.
        let has_shown = |rule: &&Rule| {
            let shows = |&(case, verdict): &(&Path, Verdict)| {
                rule.covers(case) && class(verdict).is_among(&rule.required)
            };
            failures.iter().any(shows)
        };
        if failures.is_empty() || !self.entrants[row].rules.iter().all(has_shown) {
            return false;
        }
        // A partly right case still earns something, and so do the cases that depend on it.
        failures.retain(|&(_, verdict)| verdict != Verdict::PartlyRight);
        let failed: BTreeSet<_> = failures.into_iter().map(|(case, _)| case).collect();
        self.scoring.is_needless(&self.cases[earlier.len()].name, &failed)
    }

    fn verdicts(&self) -> MutexGuard<'_, Vec<Vec<Verdict>>> {
        self.verdicts.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
