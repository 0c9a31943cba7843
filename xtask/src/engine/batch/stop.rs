//! Leaves out the cases that a program need not run once it has failed.
//!
//! Only the cases before a case decide whether it is needed. So a report is the same however many
//! programs run at once, and whatever results were known from earlier runs.

use super::result::CaseResult;
use crate::engine::problem::{Case, Losses, Rule, Stakes};
use crate::engine::verdict::Verdict;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Stop {
    Never,
    AtFirstFailure,
    /// A case is left out if it can no longer change the program's verdict or score.
    WhenSettled,
}

/// What one program's failures have settled so far. Cases are named by their indices.
pub struct Settled<'a> {
    stop: Stop,
    cases: &'a [Case],
    rules: &'a [Rule],
    losses: Option<Losses<'a>>,
    first_failure: usize,
    /// For each of the `rules`, the first case that failed as the rule requires.
    shown_at: Vec<usize>,
}

impl<'a> Settled<'a> {
    /// The `stakes` are needed only to stop [`Stop::WhenSettled`].
    pub fn new(
        stop: Stop,
        cases: &'a [Case],
        rules: &'a [Rule],
        stakes: Option<&'a Stakes>,
    ) -> Self {
        let (losses, shown_at) = (stakes.map(Stakes::losses), vec![usize::MAX; rules.len()]);
        Self { stop, cases, rules, losses, first_failure: usize::MAX, shown_at }
    }

    pub fn add(&mut self, case: usize, result: &CaseResult) {
        // A compile error takes no time on any case, and a judge's error says nothing of a score.
        let says_nothing = match self.stop {
            Stop::Never => true,
            Stop::AtFirstFailure => result.trouble.is_some(),
            Stop::WhenSettled => {
                matches!(result.verdict, Verdict::CompileError | Verdict::JudgeError)
            }
        };
        if says_nothing || !result.failed() {
            return;
        }
        self.first_failure = self.first_failure.min(case);
        for (rule, shown_at) in self.rules.iter().zip(&mut self.shown_at) {
            if rule.covers(&self.cases[case].name)
                && result.verdict.for_packages().is_among(&rule.required)
            {
                *shown_at = case.min(*shown_at);
            }
        }
        // A partly right case still earns something, and so do the cases that depend on it.
        if let Some(losses) =
            self.losses.as_mut().filter(|_| result.verdict != Verdict::PartlyRight)
        {
            losses.add_failure(case);
        }
    }

    pub fn is_needless(&self, case: usize) -> bool {
        let Some(losses) = &self.losses else { return self.first_failure < case };
        // A solution that must fail in one particular way goes on until it has.
        let has_shown_all = self.shown_at.iter().all(|&shown_at| shown_at < case);
        self.first_failure < case && has_shown_all && losses.is_needless(case)
    }

    /// A needless case may have a result, as it may have started before an earlier one had failed.
    pub fn hide_needless(mut self, results: &mut [CaseResult]) {
        for (case, result) in results.iter_mut().enumerate() {
            if self.is_needless(case) {
                *result = CaseResult::not_run(&self.cases[case]);
            }
            self.add(case, result);
        }
    }
}
