//! The runner for platforms other than Linux, on std alone.
//!
//! It limits wall-clock time in place of CPU time, and output. It neither measures nor limits
//! memory, and it ends only the program itself, not what that has started.

use std::fs::File;
use std::io::Read;
use std::process::{Command, Stdio};
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};

use super::{End, Job, Run, Usage};

pub fn serve_if_helper() {}

pub fn clean_up_on_signal() -> Result<()> {
    Ok(())
}

pub fn yield_to_shutdown() {}

pub struct Runner;

impl Runner {
    pub fn start() -> Result<Self> {
        Ok(Self)
    }

    pub fn run(&mut self, Job { command, input, limits }: &Job) -> Result<Run> {
        let stdin = input.as_ref().map(File::open).transpose()?.map_or(Stdio::null(), Stdio::from);
        let started = Instant::now();
        let mut child = (Command::new(&command[0]).args(&command[1..]))
            .stdin(stdin)
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .with_context(|| format!("cannot start {:?}", command[0]))?;
        let streams = [
            Capture::start(child.stdout.take().context("no output pipe")?, limits.output),
            Capture::start(child.stderr.take().context("no error pipe")?, limits.output),
        ];
        let overflows =
            || streams.iter().any(|stream| stream.with(|bytes| bytes.len() as u64 > limits.output));
        let end = loop {
            match child.try_wait()? {
                Some(status) => {
                    break status.code().map_or(End::Signal(status.to_string()), End::Exit)
                }
                None if overflows() || started.elapsed() > limits.time => {
                    child.kill()?;
                    child.wait()?;
                    break End::TimeLimit;
                }
                None => thread::sleep(Duration::from_millis(1)),
            }
        };
        let wall = started.elapsed();
        // A child of the program may hold the pipes open for ever.
        while streams.iter().any(|stream| !stream.reader.is_finished())
            && started.elapsed() < limits.wall()
        {
            thread::sleep(Duration::from_millis(1));
        }
        let end = if overflows() { End::OutputLimit } else { end };
        let [stdout, stderr] = streams.map(|stream| stream.with(std::mem::take));
        Ok(Run { end, usage: Usage { cpu: wall, wall, peak: 0 }, stdout, stderr })
    }
}

/// A stream that is read to just past a limit, in the background.
struct Capture {
    bytes: Arc<Mutex<Vec<u8>>>,
    reader: thread::JoinHandle<()>,
}

impl Capture {
    fn start(stream: impl Read + Send + 'static, limit: u64) -> Self {
        let bytes = Arc::<Mutex<Vec<u8>>>::default();
        let sink = Arc::clone(&bytes);
        let reader = thread::spawn(move || {
            let (mut stream, mut chunk) = (stream.take(limit + 1), vec![0; 1 << 16]);
            while let (Ok(length @ 1..), Ok(mut sink)) = (stream.read(&mut chunk), sink.lock()) {
                sink.extend_from_slice(&chunk[..length]);
            }
        });
        Self { bytes, reader }
    }

    fn with<T>(&self, access: impl FnOnce(&mut Vec<u8>) -> T) -> T {
        access(&mut self.bytes.lock().unwrap_or_else(|poisoned| poisoned.into_inner()))
    }
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;
    use crate::run::Limits;

    fn run(script: &str, millis: u64) -> Run {
        let limits = Limits { time: Duration::from_millis(millis), memory: 0, output: 1000 };
        Runner
            .run(&Job { command: ["sh", "-c", script].map(Into::into).into(), input: None, limits })
            .unwrap()
    }

    #[test]
    fn output_and_time_are_limited() {
        let ended = run("echo a; echo b >&2; exit 3", 60_000);
        assert_eq!(
            (ended.end, ended.stdout, ended.stderr),
            (End::Exit(3), b"a\n".into(), b"b\n".into())
        );
        assert_eq!(run("exec yes", 60_000).end, End::OutputLimit);
        assert_eq!(run("exec sleep 60", 20).end, End::TimeLimit);
    }
}
