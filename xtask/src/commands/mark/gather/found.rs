//! What a search for solutions finds.

use std::collections::BTreeSet;
use std::path::PathBuf;

use crate::engine::problem::Rule;
use crate::engine::program::Source;
use crate::present::sheet::PassedOver;

/// A solution that takes part in the marking.
pub struct Entrant<'a> {
    /// What the reports call it.
    pub name: PathBuf,
    pub source: Source,
    /// The source files that it is made of.
    pub parts: BTreeSet<PathBuf>,
    /// A solution that imports this one, which may thus be a helper and no solution at all.
    pub importer: Option<PathBuf>,
    /// What it is expected to get.
    pub rules: Vec<&'a Rule>,
}

#[derive(Default)]
pub struct Gathered<'a> {
    pub entrants: Vec<Entrant<'a>>,
    pub passed_over: Vec<PassedOver>,
    /// The zips that cannot be opened, each with the reason.
    pub unopened: Vec<PassedOver>,
    /// Solutions that cannot be marked.
    pub faults: Vec<String>,
}

impl Gathered<'_> {
    pub fn add(&mut self, other: Self) {
        self.entrants.extend(other.entrants);
        self.passed_over.extend(other.passed_over);
        self.unopened.extend(other.unopened);
        self.faults.extend(other.faults);
    }
}
