//! What a solution has earned on each case.

use std::collections::BTreeMap;
use std::path::Path;

/// What a checker gave for an output that is right, or partly right.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub enum Award {
    Points(f64),
    /// A share of what the case is worth, from 0 to 1.
    Share(f64),
    /// The case did not pass, but earns this share of what it is worth, from 0 to 1.
    Partial(f64),
}

/// The cases that a solution passed or got partly right, by name.
pub type Passed<'a> = BTreeMap<&'a Path, Option<Award>>;

/// How right the solution is on `case`: 1 if it passed, 0 if it failed, and else its share.
pub fn share_of(case: &Path, passed: &Passed) -> f64 {
    match passed.get(case) {
        None => 0.0,
        Some(Some(Award::Partial(share))) => *share,
        Some(_) => 1.0,
    }
}
