//! The runner as the rest of the judge sees it.

use anyhow::Result;

use super::job::{Dialogue, Job, Run, Speaker};
use super::policy::Request;
use super::record::Record;
#[cfg(unix)]
use super::unix::Supervisor;
#[cfg(windows)]
use super::windows::Supervisor;
use crate::support::parallel::Worker;

/// Runs one job at a time.
///
/// A program that cannot be started gives a [`CannotStart`](super::job::CannotStart) error. Any
/// other error is trouble with the machine, and says nothing about the program.
pub struct Runner(Supervisor);

impl Runner {
    pub fn start() -> Result<Self> {
        Supervisor::start().map(Self)
    }

    pub fn run(&mut self, job: &Job) -> Result<Run> {
        self.run_with(job, &[])
    }

    /// Runs a job with the variables of `environment` added to the user's own.
    pub fn run_with(&mut self, job: &Job, environment: &[(String, String)]) -> Result<Run> {
        let mut record = Record::default();
        let request = Request { solution: job, environment, interactor: None };
        let mut summary = self.0.supervise(request, &mut record)?;
        Ok(record.take_run(Speaker::Solution, summary.endings.remove(0)))
    }

    /// Runs two programs that talk to each other. The interactor ends well with any of the exit
    /// statuses in `accepts`. Only the solution gets the `environment`.
    pub fn converse(
        &mut self,
        solution: &Job,
        environment: &[(String, String)],
        interactor: &Job,
        accepts: &[i32],
    ) -> Result<Dialogue> {
        let mut record = Record::of_dialogue();
        let request = Request { solution, environment, interactor: Some((interactor, accepts)) };
        let mut summary = self.0.supervise(request, &mut record)?;
        Ok(Dialogue {
            solution: record.take_run(Speaker::Solution, summary.endings.remove(0)),
            interactor: record.take_run(Speaker::Interactor, summary.endings.remove(0)),
            interactor_failed_first: summary.interactor_failed_first,
            exchange: record.exchange.unwrap_or_default(),
        })
    }
}

impl Worker for Runner {
    fn start() -> Result<Self> {
        Self::start()
    }
}
