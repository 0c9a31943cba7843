//! Which cases to judge, with which solution, and under which flags.

use crate::commands::flags::{Overrides, Selection, Solution};
use crate::support::parallel::Jobs;

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Bless {
    Missing,
    All,
}

pub struct Options<'a> {
    pub selection: &'a Selection,
    pub solution: Solution,
    pub overrides: &'a Overrides,
    pub jobs: Jobs,
    /// Whether to list every case, and every failure in full.
    pub verbose: bool,
    pub fail_fast: bool,
    /// Whether to build the solution with its language's checks on.
    pub debug: bool,
    pub bless: Option<Bless>,
}
