//! One program of a run, from its start to its ending.

use std::fs::File;
use std::io;
use std::process::{Command, Stdio};

use anyhow::{bail, Context, Result};

use super::line_ends::LineEnds;
use super::watch::Watch;
use crate::engine::run::job::{CannotStart, End, Job, Speaker, Usage};
use crate::engine::run::platform::{Event, Platform, Stream};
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
