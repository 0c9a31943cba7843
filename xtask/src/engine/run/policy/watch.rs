//! Keeps count of what one program uses, and says which limit it has passed.

use std::collections::HashMap;
use std::time::{Duration, Instant};

use crate::engine::run::confinement::MOST_PROCESSES;
use crate::engine::run::job::{End, Job, Limits, Usage};
use crate::engine::run::platform::{Ended, Sample};

/// The time between two looks at a running program.
pub const TICK: Duration = Duration::from_millis(10);

/// A run that has lasted this many times [`Limits::wall`] is ended, whatever it was seen to use.
/// Work can hide in children that live too briefly to be seen.
const BACKSTOP: u32 = 20;

pub struct Watch {
    limits: Limits,
    is_confined: bool,
    has_too_many_processes: bool,
    started: Instant,
    sampled: Instant,
    ended_cpu: Duration,
    /// The CPU time last seen of each process. For a child that nobody waits for, the system keeps
    /// no other record.
    seen_cpu: HashMap<u32, Duration>,
    /// Time spent asleep or blocked. Waiting for a core does not count, so a busy machine cannot
    /// trip the wall-clock guard.
    idle: Duration,
    /// Time spent waiting for an interactor, which no limit counts.
    excused: Duration,
    /// The bytes on each stream so far.
    pub printed: [u64; 2],
    pub usage: Usage,
}

impl Watch {
    pub fn start(job: &Job) -> Self {
        let (now, zero) = (Instant::now(), Duration::ZERO);
        Self {
            limits: job.limits,
            is_confined: job.access.is_some(),
            has_too_many_processes: false,
            started: now,
            sampled: now,
            ended_cpu: zero,
            seen_cpu: HashMap::new(),
            idle: zero,
            excused: zero,
            printed: [0; 2],
            usage: Usage::default(),
        }
    }

    /// Whether it is time for another look.
    pub fn is_due(&self) -> bool {
        self.sampled.elapsed() >= TICK
    }

    /// Takes in what the living processes use, and whether the time since the last look was idle.
    pub fn look(&mut self, sample: &Sample, is_idle: bool) {
        if is_idle {
            // A long gap means that the judge itself was held up.
            self.idle += self.sampled.elapsed().min(5 * TICK);
        }
        self.sampled = Instant::now();
        // The system's own limit, `RLIMIT_NPROC`, counts all the user's processes, and spares root.
        self.has_too_many_processes |= self.is_confined && sample.processes.len() > MOST_PROCESSES;
        let mut cpu = self.ended_cpu + sample.unreported_cpu;
        // Processes share pages, so a plain sum would count those several times. The program uses
        // the sum of the processes' own shares, and at least as much as its largest process.
        let mut shares = 0;
        for process in &sample.processes {
            self.seen_cpu.insert(process.id, process.cpu);
            cpu += process.cpu;
            shares += process.own_share.unwrap_or(0);
            self.note_memory(process.resident.max(shares));
        }
        self.usage.cpu = self.usage.cpu.max(cpu).max(self.seen_cpu.values().sum());
    }

    /// No program runs in no memory, so 0 means that the system did not tell.
    fn note_memory(&mut self, bytes: u64) {
        if bytes > 0 {
            self.usage.peak = self.usage.peak.max(Some(bytes));
        }
    }

    /// Leaves the time since the last look out of every limit.
    pub fn excuse_this_wait(&mut self) {
        self.excused += self.sampled.elapsed();
    }

    pub fn count(&mut self, ended: &Ended) {
        self.ended_cpu += ended.cpu;
        self.usage.cpu = self.usage.cpu.max(self.ended_cpu);
        self.note_memory(ended.peak);
        self.usage.wall = self.started.elapsed();
    }

    /// The limit that the program has passed, if any.
    pub fn exceeded(&self) -> Option<End> {
        let is_overdue = self.sampled - self.started > BACKSTOP * self.limits.wall() + self.excused;
        let [stdout, stderr] = self.printed;
        let printed = if self.limits.streams_share_output { stdout + stderr } else { stdout };
        if printed > self.limits.output || stderr > self.limits.stderr.unwrap_or(self.limits.output)
        {
            Some(End::OutputLimit)
        } else if self.has_too_many_processes {
            Some(End::ProcessLimit)
        } else if self.usage.peak > Some(self.limits.memory) {
            Some(End::MemoryLimit)
        } else if self.usage.cpu > self.limits.time || is_overdue {
            Some(End::TimeLimit)
        } else {
            (self.usage.cpu + self.idle > self.limits.wall()).then_some(End::WallGuard)
        }
    }
}
