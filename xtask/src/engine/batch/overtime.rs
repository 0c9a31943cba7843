//! Lets a solution that is meant to be too slow run on past the limit, to see by how much it is.

use crate::engine::verdict::Verdict;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use anyhow::Result;

use crate::engine::evaluate::{evaluate, Outcome, Reason, Tools};
use crate::engine::problem::{Case, Rule};
use crate::engine::program::Built;
use crate::engine::run::{End, Runner};

pub struct Overtime<'a> {
    rules: &'a [Rule],
    /// How many times the limit the solution may take.
    factor: f64,
    /// Once one run has used all of that time, the margin is known, so later runs get no more.
    is_used_up: AtomicBool,
}

impl<'a> Overtime<'a> {
    pub fn new(rules: &'a [Rule], factor: f64) -> Self {
        Self { rules, factor: factor.max(1.0), is_used_up: AtomicBool::new(false) }
    }

    /// This gives the same verdict as [`evaluate`]. Only the time that it shows may be longer.
    pub fn evaluate(
        &self,
        runner: &mut Runner,
        built: &Built,
        case: &Case,
        tools: &Tools,
    ) -> Result<Outcome> {
        let is_due =
            self.rules.iter().any(|rule| rule.must_be_too_slow() && rule.covers(&case.name));
        let Some(program) = built.program().filter(|_| is_due && !self.is_used_up.load(Relaxed))
        else {
            return evaluate(runner, built, case, tools);
        };
        let mut longer = case.clone();
        longer.settings.limits.time = case.settings.limits.time.mul_f64(self.factor);
        let mut outcome = evaluate(runner, built, &longer, tools)?;
        outcome.limits.time = program.limits(case.settings.limits).time;
        if outcome.verdict() == Verdict::TimeLimit {
            self.is_used_up.store(true, Relaxed);
        } else if outcome.usage.cpu > outcome.limits.time {
            outcome.reason = Reason::Ended(End::TimeLimit);
        } else if outcome.usage.wall > outcome.limits.wall() {
            // Only a run under the true limit can tell whether it slept for too long.
            return evaluate(runner, built, case, tools);
        }
        Ok(outcome)
    }
}
