//! What a solution has earned on each case.

use std::collections::BTreeMap;
use std::path::Path;

/// What a checker gave for a right answer.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub enum Award {
    Points(f64),
    /// A share of what the case is worth, from 0 to 1.
    Share(f64),
}

/// The cases that a solution passed, by name.
pub type Passed<'a> = BTreeMap<&'a Path, Option<Award>>;
