//! The few things that the runner needs from an operating system.
//!
//! A platform starts, measures and kills. It knows nothing of verdicts.

use std::ffi::OsString;
use std::io;
use std::path::Path;
use std::process::Command;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::job::{End, Job, Speaker};

/// Holds at most one solution and one interactor at a time. "A program" means the process that was
/// started, together with every process that it starts.
pub trait Platform {
    /// Whether programs on this system end their lines with CRLF.
    const WRITES_CRLF: bool;

    /// Whether the disk that holds `folder` is so full that a write may have failed.
    fn is_disk_full(folder: &Path) -> bool;

    /// The name or path by which to start the job's program.
    fn program(job: &Job) -> OsString {
        job.command[0].clone()
    }

    /// Whether this error from [`Platform::start`] is the program's fault, and not the machine's.
    fn is_fault_of_program(error: &io::Error) -> bool;

    /// Starts `command`, and takes charge of those of its streams that are pipes.
    fn start(&mut self, speaker: Speaker, command: Command, job: &Job) -> io::Result<()>;

    /// Waits until something happens, but no longer than `timeout`. The standard output of a
    /// speaker that is `paused` is not read.
    fn wait(&mut self, paused: [bool; 2], timeout: Duration) -> io::Result<Vec<Event>>;

    /// Queues bytes for a program's standard input, and never blocks. If nobody reads that input
    /// any more, the bytes are dropped.
    fn send(&mut self, to: Speaker, bytes: &[u8]);

    /// Whether some of what was sent still waits for room in the pipe.
    fn has_unsent(&self, to: Speaker) -> bool;

    fn close_input(&mut self, of: Speaker);

    /// Measures the living processes of each speaker.
    fn sample(&mut self) -> [Sample; 2];

    /// Whether the program chose to sleep, as opposed to waiting for input. A system that cannot
    /// tell says no.
    fn is_napping(&self, sample: &Sample) -> bool;

    fn kill(&mut self, speaker: Speaker);

    /// Kills both programs, waits until they are gone, and reports the ends that `wait` has not.
    /// What is left in the pipes can still be read afterwards.
    fn kill_all(&mut self) -> Vec<Event>;
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Stream {
    Output,
    Error,
}

impl Stream {
    /// The streams in the order of their numbers, by which arrays of two are indexed.
    pub const BOTH: [Self; 2] = [Self::Output, Self::Error];
}

pub enum Event {
    Printed(Speaker, Stream, Vec<u8>),
    /// No more will come from this pipe.
    Closed(Speaker, Stream),
    Ended(Speaker, Ended),
}

impl Event {
    pub fn speaker(&self) -> Speaker {
        let (Self::Printed(speaker, ..) | Self::Closed(speaker, _) | Self::Ended(speaker, _)) =
            self;
        *speaker
    }
}

/// A process that has ended, and what it used.
pub struct Ended {
    /// How it ended. `None` unless it is the process that was started first.
    pub end: Option<End>,
    pub cpu: Duration,
    /// The most bytes that it had in memory, or 0 if the system does not tell.
    pub peak: u64,
}

/// What a program uses at one moment.
#[derive(Default)]
pub struct Sample {
    pub processes: Vec<Process>,
    /// The CPU time of its dead processes that no [`Event::Ended`] has reported yet.
    pub unreported_cpu: Duration,
}

impl Sample {
    pub fn is_busy(&self) -> bool {
        self.processes.iter().any(|process| process.is_busy)
    }
}

/// A living process.
pub struct Process {
    pub id: u32,
    pub cpu: Duration,
    /// The bytes that it has in memory.
    pub resident: u64,
    /// The part of those bytes that can be added to other processes' without counting any twice.
    pub own_share: Option<u64>,
    /// Whether one of its threads is running, or is only waiting for a core.
    pub is_busy: bool,
}
