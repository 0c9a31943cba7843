//! Keeps count of what one run uses, and says when that is too much.

use std::collections::HashMap;
use std::time::{Duration, Instant};

use super::sys::Ended;
use super::tree::Sample;
use super::wire::Stop;
use crate::engine::run::job::{Limits, Usage};

/// The time between two looks at a running program.
pub const TICK: Duration = Duration::from_millis(10);

/// After this many wall-clock guards a run ends whatever it was seen to use, since work can
/// hide in children that are too brief to see.
const BACKSTOP: u32 = 20;

pub struct Watch {
    limits: Limits,
    started: Instant,
    sampled: Instant,
    ended_cpu: Duration,
    /// The CPU time last seen of each process. A child that nobody waits for leaves no other.
    seen_cpu: HashMap<i32, Duration>,
    /// Time spent asleep or blocked. Waiting for a core does not count, so a busy machine cannot
    /// trip the wall-clock guard.
    idle: Duration,
    /// Time spent waiting for an interactor, which no limit counts.
    excused: Duration,
    pub printed: [u64; 2],
    pub usage: Usage,
}

impl Watch {
    pub fn start(limits: Limits) -> Self {
        let (now, zero) = (Instant::now(), Duration::ZERO);
        Self {
            limits,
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
            // A long gap means that the helper itself was held up.
            self.idle += self.sampled.elapsed().min(5 * TICK);
        }
        self.sampled = Instant::now();
        self.seen_cpu.extend(sample.own_cpu.iter().copied());
        let seen = self.seen_cpu.values().sum();
        self.usage.cpu = self.usage.cpu.max(self.ended_cpu + sample.cpu).max(seen);
        self.usage.peak = self.usage.peak.max(Some(sample.resident));
    }

    /// Leaves the time since the last look out of every limit.
    pub fn excuse_this_wait(&mut self) {
        self.excused += self.sampled.elapsed();
    }

    pub fn has_seen(&self, pid: i32) -> bool {
        self.seen_cpu.contains_key(&pid)
    }

    pub fn count(&mut self, ended: &Ended) {
        self.ended_cpu += ended.cpu;
        self.usage.cpu = self.usage.cpu.max(self.ended_cpu);
        self.usage.peak = self.usage.peak.max(Some(ended.peak));
        self.usage.wall = self.started.elapsed();
    }

    pub fn exceeded(&self) -> Option<Stop> {
        let is_overdue = self.sampled - self.started > BACKSTOP * self.limits.wall() + self.excused;
        let [stdout, stderr] = self.printed;
        let printed =
            if self.limits.streams_share_output { stdout + stderr } else { stdout.max(stderr) };
        if printed > self.limits.output {
            Some(Stop::OutputLimit)
        } else if self.usage.peak > Some(self.limits.memory) {
            Some(Stop::MemoryLimit)
        } else if self.usage.cpu > self.limits.time || is_overdue {
            Some(Stop::TimeLimit)
        } else {
            (self.usage.cpu + self.idle > self.limits.wall()).then_some(Stop::WallGuard)
        }
    }
}
