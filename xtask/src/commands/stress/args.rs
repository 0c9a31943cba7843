//! The flags of `stress`.

use std::path::PathBuf;
use std::time::Duration;

use crate::commands::flags::{JobsFlag, Overrides, SolutionFlags};
use crate::engine::problem::settings::seconds;

#[derive(clap::Args)]
pub struct Args {
    /// The problem [default: the one in --data, or in the current folder], and a source file to try
    #[arg(value_name = "PROBLEM | FILE")]
    pub words: Vec<PathBuf>,
    #[command(flatten)]
    pub solution: SolutionFlags,
    /// The solution whose answers are trusted: a source file or a command [default: the workspace's
    /// binary, which is otherwise the one on trial]
    #[arg(long, value_name = "PROGRAM")]
    pub reference: Option<String>,
    /// A source file or a command that prints an input. It gets a seed as its first argument,
    /// unless {seed} and {size} say otherwise [default: the workspace binary's generate]
    #[arg(long = "gen", value_name = "PROGRAM")]
    pub generator: Option<String>,
    /// How long to look for a failure; looking for a smaller one comes on top
    #[arg(long, value_name = "S", default_value = "10", value_parser = seconds)]
    pub seconds: Duration,
    /// The first input's seed; the others count up from it [default: picked]
    #[arg(long, value_name = "S")]
    pub seed: Option<u64>,
    /// Where the settings are read and a failure is saved [default: the workspace's judge-data, or
    /// else the current folder]
    #[arg(long, value_name = "DIR")]
    pub data: Option<PathBuf>,
    #[command(flatten)]
    pub jobs: JobsFlag,
    #[command(flatten)]
    pub overrides: Overrides,
}
