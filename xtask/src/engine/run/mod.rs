//! Runs programs under limits.
//!
//! [`policy`] decides how a run ends, in the same way on every system. It asks the system only for
//! the few things that [`platform`] lists. `unix` and `windows` each supply those.
//! [`confinement`] says what a program may reach while it runs.

mod confinement;
mod job;
mod platform;
mod policy;
#[cfg(unix)]
mod unix;
#[cfg(windows)]
mod windows;

use std::io;

use anyhow::Result;

pub use self::confinement::{tells_of_denial, Access, Confinement, MOST_PROCESSES};
use self::job::Dialogue;
pub use self::job::{CannotStart, End, Environment, Exchange, Job, Limits, Run, Speaker, Usage};
use self::platform::Stream;
pub use self::policy::as_written_on_linux;
use self::policy::{Listener, Request};
use self::system::Supervisor;
pub use self::system::{
    clean_up_on_signal, is_disk_full, memory_caveat, serve_if_helper, stack_caveat,
    users_library_path, why_not_confinable, yield_to_shutdown,
};
#[cfg(unix)]
use self::unix as system;
#[cfg(windows)]
use self::windows as system;
use crate::support::parallel::Worker;

/// Runs one job at a time.
///
/// A program that cannot be started gives a [`CannotStart`] error. Any
/// other error is trouble with the machine, and says nothing about the program.
pub struct Runner(Supervisor);

impl Runner {
    pub fn start() -> Result<Self> {
        Supervisor::start().map(Self)
    }

    pub fn run(&mut self, job: &Job) -> Result<Run> {
        let mut record = Record::default();
        let request = Request { solution: job, interactor: None };
        let mut summary = self.0.supervise(request, &mut record)?;
        Ok(record.take_run(Speaker::Solution, job, summary.endings.remove(0)))
    }

    /// Runs two programs that talk to each other. The interactor ends well with any of the exit
    /// statuses in `accepts`.
    pub fn converse(
        &mut self,
        solution: &Job,
        interactor: &Job,
        accepts: &[i32],
    ) -> Result<Dialogue> {
        let mut record = Record { exchange: Some(Exchange::default()), ..Record::default() };
        let request = Request { solution, interactor: Some((interactor, accepts)) };
        let mut summary = self.0.supervise(request, &mut record)?;
        Ok(Dialogue {
            solution: record.take_run(Speaker::Solution, solution, summary.endings.remove(0)),
            interactor: record.take_run(Speaker::Interactor, interactor, summary.endings.remove(0)),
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

/// Keeps all of each stream, except that it keeps only the end of what a dialogue says.
#[derive(Default)]
struct Record {
    /// Indexed by speaker, and then by stream.
    printed: [[Vec<u8>; 2]; 2],
    /// `None` for a program that runs alone.
    exchange: Option<Exchange>,
}

impl Record {
    fn take_run(&mut self, speaker: Speaker, job: &Job, (end, usage): (End, Usage)) -> Run {
        let [stdout, stderr] = std::mem::take(&mut self.printed[speaker as usize]);
        let was_denied = job.access.is_some() && !stderr.is_empty() && tells_of_denial(&stderr);
        Run { end, usage, stdout, stderr, was_denied }
    }
}

impl Listener for Record {
    fn hear(&mut self, speaker: Speaker, stream: Stream, bytes: &[u8]) -> io::Result<()> {
        match (&mut self.exchange, stream) {
            (Some(exchange), Stream::Output) => exchange.record(speaker, bytes),
            _ => self.printed[speaker as usize][stream as usize].extend_from_slice(bytes),
        }
        Ok(())
    }
}
