//! One program of a run, from its start to its ending.

use std::collections::HashMap;
use std::fs::File;
use std::io;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use anyhow::{bail, Context, Result};

use crate::engine::run::confinement::MOST_PROCESSES;
use crate::engine::run::job::{CannotStart, End, Job, Limits, Speaker, Usage};
use crate::engine::run::platform::{Ended, Event, Platform, Sample, Stream};
use crate::support::text;

/// Takes the programs' output, piece by piece.
pub trait Listener {
    fn hear(&mut self, speaker: Speaker, stream: Stream, bytes: &[u8]) -> io::Result<()>;
}

pub struct Side<'a> {
    pub speaker: Speaker,
    job: &'a Job,
    pub watch: Watch,
    /// How its first process ended, once it has.
    own_end: Option<End>,
    /// Why the run is over for it. This is fixed before the program is killed.
    pub stop: Option<End>,
    /// Whether more may come through the pipe of each stream.
    pub is_open: [bool; 2],
    /// One for each stream. `None` on a system whose programs end their lines with LF.
    line_ends: Option<[LineEnds; 2]>,
}

impl<'a> Side<'a> {
    pub fn start_alone(platform: &mut impl Platform, job: &'a Job) -> Result<Self> {
        let stdin = match &job.input {
            Some(path) => File::open(path)
                .with_context(|| format!("cannot read {}", text::path(path)))?
                .into(),
            None => Stdio::null(),
        };
        Self::start(platform, Speaker::Solution, job, stdin)
    }

    pub fn start_in_dialogue(
        platform: &mut impl Platform,
        speaker: Speaker,
        job: &'a Job,
    ) -> Result<Self> {
        Self::start(platform, speaker, job, Stdio::piped())
    }

    /// Both output streams are pipes. Programs open them again, as in `echo b > /dev/stdout`, and
    /// that would empty a file.
    fn start<P: Platform>(
        platform: &mut P,
        speaker: Speaker,
        job: &'a Job,
        stdin: Stdio,
    ) -> Result<Self> {
        let mut command = Command::new(P::program(job));
        command.args(&job.command[1..]).stdin(stdin).stdout(Stdio::piped()).stderr(Stdio::piped());
        if !job.environment.is_inherited {
            command.env_clear();
        }
        for (name, value) in &job.environment.variables {
            command.env(name, value);
        }
        if let Some(folder) = &job.folder {
            command.current_dir(folder);
        }
        let watch = Watch::start(job);
        if let Err(error) = platform.start(speaker, command, job) {
            let why = format!("cannot start '{}': {error}", job.command[0].to_string_lossy());
            if P::is_fault_of_program(&error) {
                bail!(CannotStart { speaker, why });
            }
            bail!(why);
        }
        Ok(Self {
            speaker,
            job,
            watch,
            own_end: None,
            stop: None,
            is_open: [true; 2],
            line_ends: P::WRITES_CRLF.then(Default::default),
        })
    }

    /// Takes note of an event. Returns what it adds to standard output, for the other program.
    pub fn take(&mut self, event: Event, listener: &mut impl Listener) -> Result<Vec<u8>> {
        let (stream, bytes) = match event {
            Event::Printed(_, stream, bytes) => {
                self.watch.printed[stream as usize] += bytes.len() as u64;
                match &mut self.line_ends {
                    Some(line_ends) => (stream, line_ends[stream as usize].convert(&bytes)),
                    None => (stream, bytes),
                }
            }
            Event::Closed(_, stream) => {
                self.is_open[stream as usize] = false;
                let Some(line_ends) = &mut self.line_ends else { return Ok(Vec::new()) };
                (stream, line_ends[stream as usize].take_rest().to_vec())
            }
            Event::Ended(_, ended) => {
                self.watch.count(&ended);
                self.own_end = self.own_end.take().or(ended.end);
                return Ok(Vec::new());
            }
        };
        if !bytes.is_empty() {
            listener.hear(self.speaker, stream, &bytes)?;
        }
        Ok(if stream == Stream::Output { bytes } else { Vec::new() })
    }

    /// Returns whether the run is over for it. A limit counts even if it has ended by itself.
    pub fn stop_if_over(&mut self) -> bool {
        if self.stop.is_none() {
            self.stop = self.watch.exceeded().or(self.own_end.clone());
        }
        self.stop.is_some()
    }

    /// Whether it is worth reading on from its pipes.
    pub fn has_more_to_say(&self) -> bool {
        self.is_open.contains(&true) && self.watch.exceeded() != Some(End::OutputLimit)
    }

    /// Says how it ended. Its processes must be gone by now.
    pub fn finish<P: Platform>(self) -> Result<(End, Usage)> {
        if let Some(folder) = self.job.folder.as_ref().filter(|folder| P::is_disk_full(folder)) {
            bail!("the disk that holds {} is full", text::path(folder));
        }
        // The last measurements come after the kill, and may show that a limit was passed.
        let end = match self.stop {
            Some(limit @ (End::TimeLimit | End::MemoryLimit | End::OutputLimit)) => Some(limit),
            stop => self.watch.exceeded().or(stop).or(self.own_end),
        };
        Ok((end.context("the program could not be ended")?, self.watch.usage))
    }
}

/// The time between two looks at a running program.
pub const TICK: Duration = Duration::from_millis(10);

/// A run that has lasted this many times [`Limits::wall`] is ended, whatever it was seen to use.
/// Work can hide in children that live too briefly to be seen.
const BACKSTOP: u32 = 20;

/// Keeps count of what one program uses, and says which limit it has passed.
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

/// A file that a program wrote, with the line ends that it would have had on Linux.
pub fn as_written_on_linux(bytes: Vec<u8>) -> Vec<u8> {
    if !cfg!(windows) {
        return bytes;
    }
    text::replaced(&bytes, b"\r\n", b"\n")
}

/// Turns CRLF into LF in a stream that arrives in pieces.
///
/// On Windows, C's `printf("\n")` writes CRLF. Undoing that as the output is read means that a
/// checker or an interactor sees the same bytes as it would on Linux.
#[derive(Default)]
pub struct LineEnds {
    /// Whether the last piece ended in a CR, which is held back until the next byte is known.
    holds_cr: bool,
}

impl LineEnds {
    pub fn convert(&mut self, piece: &[u8]) -> Vec<u8> {
        let held = self.take_rest();
        let mut bytes = &[held, piece].concat()[..];
        if let Some(before) = bytes.strip_suffix(b"\r") {
            (bytes, self.holds_cr) = (before, true);
        }
        text::replaced(bytes, b"\r\n", b"\n")
    }

    /// What is still held back when the stream ends.
    fn take_rest(&mut self) -> &'static [u8] {
        if std::mem::take(&mut self.holds_cr) {
            b"\r"
        } else {
            b""
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_result_is_the_same_wherever_the_stream_is_cut() {
        let text = "a\r\n\r\r\nb\rc\n\r\n\r";
        for length in 1..=text.len() {
            let mut line_ends = LineEnds::default();
            let mut converted = Vec::new();
            for piece in text.as_bytes().chunks(length) {
                converted.extend(line_ends.convert(piece));
            }
            converted.extend(line_ends.take_rest());
            assert_eq!(converted, text.replace("\r\n", "\n").as_bytes());
        }
    }
}
