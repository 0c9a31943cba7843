//! A program that a helper has started.

use std::fs::File;
use std::io::{self, Read};
use std::os::fd::{AsRawFd, OwnedFd, RawFd};
use std::process::{Command, Stdio};
use std::time::Duration;

use anyhow::Context;

use super::link::Link;
use super::sys::{self, Ended};
use super::watch::Watch;
use super::wire::{self, Stop};
use crate::engine::run::job::{CannotStart, Job, Speaker};
use crate::support::text;

pub const STDOUT: usize = 0;
pub const STDERR: usize = 1;

pub struct Process {
    /// Also the id of its group and its session.
    pub pid: i32,
    /// In a dialogue, until it is closed. Writing to it never blocks.
    pub stdin: Option<File>,
    /// Standard output and standard error, until each is closed.
    pub outputs: [Option<File>; 2],
    pub watch: Watch,
    /// As `wait` gives it.
    pub status: Option<i32>,
    speaker: Speaker,
}

impl Process {
    pub fn start(job: &Job, speaker: Speaker, in_dialogue: bool) -> Result<Self, CannotStart> {
        Self::spawn(job, speaker, in_dialogue)
            .map_err(|error| CannotStart { speaker, why: format!("{error:#}") })
    }

    #[allow(clippy::zombie_processes, reason = "children are collected with wait4, for usage")]
    fn spawn(job: &Job, speaker: Speaker, in_dialogue: bool) -> anyhow::Result<Self> {
        let watch = Watch::start(job.limits);
        let stdin = match &job.input {
            _ if in_dialogue => Stdio::piped(),
            Some(path) => File::open(path)
                .with_context(|| format!("cannot read {}", text::path(path)))?
                .into(),
            None => Stdio::null(),
        };
        let mut command = Command::new(&job.command[0]);
        command.args(&job.command[1..]).stdin(stdin).stdout(Stdio::piped()).stderr(Stdio::piped());
        if let Some(folder) = &job.folder {
            command.current_dir(folder);
        }
        // One byte more, so that a file's length shows whether the limit was passed.
        let file_size = job.folder.as_ref().map(|_| job.limits.output + 1);
        sys::confine(&mut command, job.limits.memory, file_size);
        let child = command
            .spawn()
            .with_context(|| format!("cannot start '{}'", job.command[0].to_string_lossy()))?;
        let pid = child.id() as i32;
        let stdin = child.stdin.map(OwnedFd::from).map(File::from);
        if let Some(pipe) = &stdin {
            sys::never_block(pipe.as_raw_fd())?;
        }
        let outputs = [child.stdout.map(OwnedFd::from), child.stderr.map(OwnedFd::from)];
        let outputs = outputs.map(|pipe| pipe.map(File::from));
        Ok(Self { pid, stdin, outputs, watch, status: None, speaker })
    }

    pub fn output_fd(&self, stream: usize) -> Option<RawFd> {
        self.outputs[stream].as_ref().map(File::as_raw_fd)
    }

    /// Reads from a stream that is ready, and passes that on to the judge.
    pub fn forward<'a>(&mut self, stream: usize, link: &'a mut Link) -> io::Result<&'a [u8]> {
        let pipe = &mut self.outputs[stream];
        let length = pipe.as_mut().map_or(Ok(0), |pipe| pipe.read(&mut link.chunk))?;
        if length == 0 {
            *pipe = None;
        } else {
            self.watch.printed[stream] += length as u64;
            wire::send_output(&mut link.replies, self.speaker, stream, &link.chunk[..length])?;
        }
        Ok(&link.chunk[..length])
    }

    /// Waits up to `timeout` for output, and passes it on. Returns whether there was any.
    pub fn forward_both(&mut self, link: &mut Link, timeout: Duration) -> io::Result<bool> {
        let ready = link.wait(&[self.output_fd(STDOUT), self.output_fd(STDERR)], &[], timeout)?;
        for stream in [STDOUT, STDERR] {
            if ready[stream] {
                self.forward(stream, link)?;
            }
        }
        Ok(ready.contains(&true))
    }

    /// Passes on what is left in the pipes once every process is gone.
    pub fn drain(&mut self, link: &mut Link) -> io::Result<()> {
        while self.outputs.iter().any(Option::is_some)
            && self.watch.exceeded() != Some(Stop::OutputLimit)
            && self.forward_both(link, Duration::ZERO)?
        {}
        Ok(())
    }

    /// Takes note of the end of this process, or of one that it started.
    pub fn count(&mut self, ended: &Ended) {
        self.watch.count(ended);
        if ended.pid == self.pid {
            self.status = Some(ended.status);
        }
    }

    /// Why it is over, if it is. A limit counts even if the program has ended by itself.
    pub fn stop(&self) -> Option<Stop> {
        self.watch.exceeded().or(self.status.map(|_| Stop::Itself))
    }

    /// Tells the judge how it ended. `stop` is as it was before the program was killed.
    pub fn report(&self, stop: Option<Stop>, link: &mut Link) -> io::Result<()> {
        let stop = stop.filter(|&stop| stop != Stop::Itself).or(self.watch.exceeded());
        let status = self.status.unwrap_or(0);
        wire::send_end(&mut link.replies, stop.unwrap_or(Stop::Itself), status, self.watch.usage)
    }
}
