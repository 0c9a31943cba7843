//! The flags that say how `mark` judges, whether it marks one problem or a contest.

use crate::commands::flags::{JobsFlag, Overrides};

#[derive(clap::Args)]
pub struct Options {
    /// Run every case again, even if its result is known
    #[arg(long)]
    pub fresh: bool,
    /// Leave out the cases that can no longer change a solution's verdict or score
    #[arg(long)]
    pub fail_fast: bool,
    /// Run failed solutions again with checks on, and add the faulty line. No mark changes
    #[arg(long)]
    pub debug: bool,
    #[command(flatten)]
    pub jobs: JobsFlag,
    #[command(flatten)]
    pub overrides: Overrides,
}
