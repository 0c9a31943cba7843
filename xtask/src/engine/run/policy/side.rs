//! One program of a run, from its start to its ending.

use std::fs::File;
use std::io::{Read, Seek};
use std::process::{Command, Stdio};

use anyhow::{bail, Context, Result};

use super::line_ends::LineEnds;
use super::watch::Watch;
use crate::engine::run::job::{CannotStart, End, Job, Speaker, Usage};
use crate::engine::run::platform::{Event, OutputFile, Platform, Stream};
use crate::engine::run::record::Listener;
use crate::support::text;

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
    /// Its standard output, unless an interactor reads that.
    output_file: Option<OutputFile>,
    /// One for each stream. `None` on a system whose programs end their lines with LF.
    line_ends: Option<[LineEnds; 2]>,
}

impl<'a> Side<'a> {
    /// Standard output is a file. Node, for one, drops what a full pipe has no room for when the
    /// program calls `process.exit`. Standard error stays a pipe, because scripts often open it
    /// again with `> /dev/stderr`, which would empty a file.
    pub fn start_alone(
        platform: &mut impl Platform,
        job: &'a Job,
        environment: &[(String, String)],
    ) -> Result<Self> {
        let stdin = match &job.input {
            Some(path) => File::open(path)
                .with_context(|| format!("cannot read {}", text::path(path)))?
                .into(),
            None => Stdio::null(),
        };
        let output = platform.output_file().context("cannot make a file for the output")?;
        let stdout = output.file.try_clone()?.into();
        let side = Self::start(platform, Speaker::Solution, job, environment, stdin, stdout)?;
        Ok(Self { is_open: [false, true], output_file: Some(output), ..side })
    }

    pub fn start_in_dialogue(
        platform: &mut impl Platform,
        speaker: Speaker,
        job: &'a Job,
        environment: &[(String, String)],
    ) -> Result<Self> {
        Self::start(platform, speaker, job, environment, Stdio::piped(), Stdio::piped())
    }

    fn start<P: Platform>(
        platform: &mut P,
        speaker: Speaker,
        job: &'a Job,
        environment: &[(String, String)],
        stdin: Stdio,
        stdout: Stdio,
    ) -> Result<Self> {
        let mut command = Command::new(P::program(job));
        command.args(&job.command[1..]).stdin(stdin).stdout(stdout).stderr(Stdio::piped());
        command.envs(environment.iter().cloned());
        if let Some(folder) = &job.folder {
            command.current_dir(folder);
        }
        let watch = Watch::start(job.limits);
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
            output_file: None,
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

    pub fn measure_output_file(&mut self) -> Result<()> {
        if let Some(output) = &self.output_file {
            self.watch.printed[Stream::Output as usize] = output.file.metadata()?.len();
        }
        Ok(())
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

    /// Passes on its output file, and says how it ended. Its processes must be gone by now.
    pub fn finish<P: Platform>(mut self, listener: &mut impl Listener) -> Result<(End, Usage)> {
        // This comes first, because closing the output file makes room on its disk.
        let disk_of_output = self.output_file.as_ref().and_then(|output| output.disk.as_ref());
        for folder in self.job.folder.iter().chain(disk_of_output) {
            if P::is_disk_full(folder) {
                bail!("the disk that holds {} is full", text::path(folder));
            }
        }
        self.measure_output_file()?;
        if let Some(output) = self.output_file.take() {
            self.pass_on(output.file, listener).context("cannot read the output")?;
        }
        // The last measurements come after the kill, and may show that a limit was passed.
        let end = match self.stop {
            Some(limit @ (End::TimeLimit | End::MemoryLimit | End::OutputLimit)) => Some(limit),
            stop => self.watch.exceeded().or(stop).or(self.own_end),
        };
        Ok((end.context("the program could not be ended")?, self.watch.usage))
    }

    /// Reads the file in pieces, so that no memory is needed for the whole of it.
    fn pass_on(&mut self, mut file: File, listener: &mut impl Listener) -> Result<()> {
        let length = std::mem::take(&mut self.watch.printed[Stream::Output as usize]);
        // One byte past the limit is enough to show that the limit was passed.
        let mut left = length.min(self.job.limits.output + 1);
        file.rewind()?;
        while left > 0 {
            let mut piece = vec![0; left.min(1 << 16) as usize];
            file.read_exact(&mut piece)?;
            left -= piece.len() as u64;
            self.take(Event::Printed(self.speaker, Stream::Output, piece), listener)?;
        }
        self.take(Event::Closed(self.speaker, Stream::Output), listener).map(drop)
    }
}
