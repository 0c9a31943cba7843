//! The helper process: takes jobs from the judge and runs them, one at a time.

use std::fs::File;
use std::io::{self, BufReader, BufWriter, Read};
use std::os::fd::{AsFd, AsRawFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::process::{Command, Stdio};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::Arc;
use std::time::Duration;

use anyhow::Context;
use signal_hook::consts::{SIGCHLD, SIGHUP, SIGINT, SIGTERM};

use super::watch::{Watch, TICK};
use super::wire::{self, Stop};
use super::{sys, tree};
use crate::run::Job;
use crate::text;

/// Serves until the judge's pipe closes. The caller must then end what is still running.
pub fn serve() -> io::Result<()> {
    sys::adopt_orphans()?;
    let (child_ended, notifier) = UnixStream::pair()?;
    signal_hook::low_level::pipe::register(SIGCHLD, notifier)?;
    let must_quit = Arc::default();
    for signal in [SIGHUP, SIGINT, SIGTERM] {
        signal_hook::flag::register(signal, Arc::clone(&must_quit))?;
    }
    let mut helper = Helper {
        jobs: BufReader::new(io::stdin().as_fd().try_clone_to_owned()?.into()),
        replies: BufWriter::new(io::stdout().as_fd().try_clone_to_owned()?.into()),
        child_ended,
        must_quit,
        chunk: vec![0; 1 << 16],
    };
    loop {
        let job = wire::receive_job(&mut helper.jobs)?;
        let watch = Watch::start(job.limits);
        match spawn(&job) {
            Ok((pid, pipes)) => helper.supervise(pid, pipes, watch)?,
            Err(error) => wire::send_failure(&mut helper.replies, &format!("{error:#}"))?,
        }
    }
}

/// Standard output and standard error, until each is closed.
type Pipes = [Option<File>; 2];

#[allow(clippy::zombie_processes, reason = "children are collected with wait4, for their usage")]
fn spawn(job: &Job) -> anyhow::Result<(i32, Pipes)> {
    let stdin = match &job.input {
        Some(path) => {
            File::open(path).with_context(|| format!("cannot read {}", text::path(path)))?.into()
        }
        None => Stdio::null(),
    };
    let mut command = Command::new(&job.command[0]);
    command.args(&job.command[1..]).stdin(stdin).stdout(Stdio::piped()).stderr(Stdio::piped());
    sys::confine(&mut command, job.limits.memory);
    let child = command
        .spawn()
        .with_context(|| format!("cannot start '{}'", job.command[0].to_string_lossy()))?;
    let pid = child.id() as i32;
    let pipes = [child.stdout.map(OwnedFd::from), child.stderr.map(OwnedFd::from)];
    Ok((pid, pipes.map(|pipe| pipe.map(File::from))))
}

struct Helper {
    jobs: BufReader<File>,
    replies: BufWriter<File>,
    child_ended: UnixStream,
    must_quit: Arc<AtomicBool>,
    chunk: Vec<u8>,
}

impl Helper {
    fn supervise(&mut self, pid: i32, mut pipes: Pipes, mut watch: Watch) -> io::Result<()> {
        let mut status = None;
        while status.is_none() && watch.exceeded().is_none() {
            self.forward(&mut pipes, &mut watch, TICK)?;
            while let Ok(Some(ended)) = sys::reap() {
                watch.count(&ended);
                status = status.or((ended.pid == pid).then_some(ended.status));
            }
            watch.tick();
        }
        let stop = watch.exceeded();
        // The group goes at once, however fast it forks. Then go those that have left it.
        sys::kill(-pid);
        tree::kill_all().iter().for_each(|ended| watch.count(ended));
        while watch.exceeded() != Some(Stop::OutputLimit)
            && self.forward(&mut pipes, &mut watch, Duration::ZERO)?
        {}
        let stop = stop.or(watch.exceeded()).unwrap_or(Stop::Itself);
        wire::send_end(&mut self.replies, stop, status.unwrap_or(0), watch.usage)
    }

    /// Waits for output or a child's end, and passes output on. Returns whether there was any.
    fn forward(
        &mut self,
        pipes: &mut Pipes,
        watch: &mut Watch,
        timeout: Duration,
    ) -> io::Result<bool> {
        let [stdout, stderr] = pipes.each_ref().map(|pipe| pipe.as_ref().map(File::as_raw_fd));
        let fds = [
            stdout,
            stderr,
            Some(self.child_ended.as_raw_fd()),
            Some(self.jobs.get_ref().as_raw_fd()),
        ];
        let [ready @ .., child_ended, judge_left] = sys::readable(fds, timeout)?;
        if judge_left || self.must_quit.load(Ordering::Relaxed) {
            return Err(io::ErrorKind::Interrupted.into());
        }
        if child_ended {
            let _wake_ups = self.child_ended.read(&mut self.chunk)?;
        }
        for (stream, pipe) in pipes.iter_mut().enumerate().filter(|&(stream, _)| ready[stream]) {
            match pipe.as_mut().map_or(Ok(0), |pipe| pipe.read(&mut self.chunk))? {
                0 => *pipe = None,
                length => {
                    watch.printed[stream] += length as u64;
                    wire::send_output(&mut self.replies, stream, &self.chunk[..length])?;
                }
            }
        }
        Ok(ready.contains(&true))
    }
}
