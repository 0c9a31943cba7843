//! Keeps count of what one run uses, and says when that is too much.

use std::time::{Duration, Instant};

use super::sys::Ended;
use super::tree;
use super::wire::Stop;
use crate::run::{Limits, Usage};

/// The time between two looks at a running program.
pub const TICK: Duration = Duration::from_millis(10);

pub struct Watch {
    limits: Limits,
    started: Instant,
    sampled: Instant,
    ended_cpu: Duration,
    /// Time spent asleep or blocked. Waiting for a core does not count, so a busy machine cannot
    /// trip the wall-clock guard.
    idle: Duration,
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
            idle: zero,
            printed: [0; 2],
            usage: Usage::default(),
        }
    }

    /// Looks at the living processes, if a tick has passed.
    pub fn tick(&mut self) {
        let since = self.sampled.elapsed();
        if since >= TICK {
            let sample = tree::sample();
            self.sampled = Instant::now();
            self.usage.cpu = self.usage.cpu.max(self.ended_cpu + sample.cpu);
            self.usage.peak = self.usage.peak.max(sample.resident);
            if !sample.is_busy {
                // A long gap means that the helper itself was held up.
                self.idle += since.min(5 * TICK);
            }
        }
    }

    pub fn count(&mut self, ended: &Ended) {
        self.ended_cpu += ended.cpu;
        self.usage.cpu = self.usage.cpu.max(self.ended_cpu);
        self.usage.peak = self.usage.peak.max(ended.peak);
        self.usage.wall = self.started.elapsed();
    }

    pub fn exceeded(&self) -> Option<Stop> {
        if self.printed.iter().any(|&bytes| bytes > self.limits.output) {
            Some(Stop::OutputLimit)
        } else if self.usage.peak > self.limits.memory {
            Some(Stop::MemoryLimit)
        } else if self.usage.cpu > self.limits.time {
            Some(Stop::TimeLimit)
        } else {
            (self.usage.cpu + self.idle > self.limits.wall()).then_some(Stop::WallGuard)
        }
    }
}
