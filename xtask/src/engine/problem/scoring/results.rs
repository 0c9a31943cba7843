//! How a solution did on each case, in the terms that scoring rules and expectations use.

use crate::engine::verdict::Verdict;
use std::collections::BTreeMap;
use std::path::Path;

/// The results of the cases that were judged, by the name of each case.
pub type Results<'a> = BTreeMap<&'a Path, Earned>;

#[derive(Clone, Copy)]
pub struct Earned {
    pub verdict: Verdict,
    pub award: Option<Award>,
}

/// What a checker gave for an output that is right, or partly right.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub enum Award {
    Points(f64),
    /// A share of what the case is worth, from 0 to 1.
    Share(f64),
    /// The case did not pass, but earns this share of what it is worth, from 0 to 1.
    Partial(f64),
}

impl Earned {
    pub fn passed(&self) -> bool {
        self.verdict == Verdict::Accepted
    }

    /// Whether the case passed, or is at least partly right.
    pub fn earns(&self) -> bool {
        self.passed() || matches!(self.award, Some(Award::Partial(_)))
    }
}

/// How right the solution is on `case`: 1 if it passed, 0 if it failed, and else its share.
pub fn share_of(case: &Path, results: &Results) -> f64 {
    match results.get(case) {
        Some(Earned { award: Some(Award::Partial(share)), .. }) => *share,
        Some(result) if result.passed() => 1.0,
        _ => 0.0,
    }
}
