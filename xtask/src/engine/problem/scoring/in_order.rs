//! DMOJ's scoring, which takes the cases in order and skips some of them after a failure.
//!
//! We judge every case, and here give nothing for those that DMOJ would have skipped.

use std::path::PathBuf;

use super::{share_of, Earned, Results};

/// A batch, or a case that is in no batch. It earns the least that any of its cases earns.
pub struct Step {
    pub cases: Vec<StepCase>,
    /// The indices of the earlier steps that must pass for this one to be run.
    pub needs: Vec<usize>,
}

pub struct StepCase {
    pub name: PathBuf,
    pub worth: f64,
    /// Whether a partly right output skips other cases, as a wrong one does.
    pub partial_is_failure: bool,
}

impl StepCase {
    fn has_failed(&self, results: &Results) -> bool {
        !results.get(self.name.as_path()).is_some_and(Earned::earns)
            || (self.partial_is_failure && share_of(&self.name, results) < 1.0)
    }
}

pub fn points(steps: &[Step], results: &Results) -> f64 {
    let mut total = 0.0;
    let mut has_passed = vec![false; steps.len()];
    for (index, step) in steps.iter().enumerate() {
        if !step.needs.iter().all(|&earlier| has_passed[earlier]) {
            continue;
        }
        let failure = step.cases.iter().position(|case| case.has_failed(results));
        has_passed[index] = failure.is_none();
        // A failure skips the rest of its batch, and a skipped case earns nothing.
        if failure.is_none_or(|at| at + 1 == step.cases.len()) {
            let earned = step.cases.iter().map(|case| case.worth * share_of(&case.name, results));
            total += earned.reduce(f64::min).unwrap_or(0.0);
        }
        // A failure on a case of no points skips all that is left.
        if failure.is_some_and(|at| step.cases[at].worth == 0.0) {
            break;
        }
    }
    to_one_decimal(total)
}

pub fn most(steps: &[Step]) -> f64 {
    let worth = |step: &Step| step.cases.iter().map(|case| case.worth).fold(0.0, f64::max);
    to_one_decimal(steps.iter().map(worth).sum())
}

/// DMOJ's site rounds a total in this way, so that 0.25 becomes 0.2.
fn to_one_decimal(points: f64) -> f64 {
    format!("{points:.1}").parse().unwrap_or(points)
}
