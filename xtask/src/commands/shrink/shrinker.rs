//! Holds all that is needed to shrink one failing case: the case, the solution and the reference.

use std::path::Path;
use std::time::Duration;

use crate::commands::reference::Reference;
use crate::commands::setup::Setup;
use crate::engine::evaluate::Tools;
use crate::engine::problem::{Case, Problem};
use crate::engine::program::Built;

pub struct Shrinker<'a> {
    pub problem: &'a Problem,
    /// The failing case, whose settings hold for every smaller input too.
    pub case: &'a Case,
    pub solution: &'a Built,
    pub reference: &'a Reference,
    pub tools: &'a Tools,
    pub setup: &'a Setup<'a>,
    /// `--data` as it was typed, for the `add` command.
    pub data: Option<&'a Path>,
    /// How long smaller inputs are tried.
    pub time: Duration,
}
