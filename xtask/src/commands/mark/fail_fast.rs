//! `--fail-fast`: leaves out each case that can no longer change a solution's verdict or score.
//!
//! Only the cases before a case decide whether it is needed. So the table is the same however many
//! programs run at once, and whatever results were known from earlier runs.

use super::assess::class;
use super::gather::Entrant;
use crate::engine::evaluate::Verdict;
use crate::engine::problem::{Case, Losses, Stakes};
use crate::present::sheet::Mark;

/// What one solution's failures have settled so far. Cases are named by their indices.
pub struct FailFast<'a> {
    cases: &'a [Case],
    entrant: &'a Entrant<'a>,
    losses: Losses<'a>,
    first_failure: usize,
    /// For each of the solution's rules, the first case that failed as the rule requires.
    shown_at: Vec<usize>,
}

impl<'a> FailFast<'a> {
    pub fn new(cases: &'a [Case], stakes: &'a Stakes, entrant: &'a Entrant<'a>) -> Self {
        let shown_at = vec![usize::MAX; entrant.rules.len()];
        Self { cases, entrant, losses: stakes.losses(), first_failure: usize::MAX, shown_at }
    }

    /// A needless case may have a mark, as it may have started before an earlier one had failed.
    pub fn hide_needless(mut self, marks: &mut [Mark]) {
        for (case, mark) in marks.iter_mut().enumerate() {
            if self.is_needless(case) {
                *mark = Mark::not_run(&self.cases[case]);
            }
            self.add(case, mark);
        }
    }

    pub fn add(&mut self, case: usize, mark: &Mark) {
        // A compile error takes no time on any case, and a judge's error settles nothing.
        if !mark.failed() || matches!(mark.verdict, Verdict::CompileError | Verdict::JudgeError) {
            return;
        }
        self.first_failure = self.first_failure.min(case);
        for (rule, shown_at) in self.entrant.rules.iter().zip(&mut self.shown_at) {
            if rule.covers(&self.cases[case].name) && class(mark.verdict).is_among(&rule.required) {
                *shown_at = case.min(*shown_at);
            }
        }
        // A partly right case still earns something, and so do the cases that depend on it.
        if mark.verdict != Verdict::PartlyRight {
            self.losses.add_failure(case);
        }
    }

    pub fn is_needless(&self, case: usize) -> bool {
        // A file that another one imports counts as a solution if it passes any case at all.
        self.entrant.importer.is_none()
            && self.first_failure < case
            // A solution that must fail in one particular way goes on until it has.
            && self.shown_at.iter().all(|&shown_at| shown_at < case)
            && self.losses.is_needless(case)
    }
}
