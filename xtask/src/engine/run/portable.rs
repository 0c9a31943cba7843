//! The runner for platforms other than Linux, on std alone.
//!
//! It limits wall-clock time in place of CPU time, and output. It neither measures nor limits
//! memory, and it ends only the program itself, not what that has started.

use std::fs::File;
use std::io::{Read, Write};
use std::process::{Child, ChildStdin, Command, Stdio};
use std::sync::{Arc, Mutex, MutexGuard};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use anyhow::{Context, Result};

use super::job::{CannotStart, Dialogue, End, Exchange, Job, Limits, Run, Speaker, Usage};

const POLL: Duration = Duration::from_millis(1);

pub fn serve_if_helper() {}

pub fn clean_up_on_signal(_tidy: fn()) -> Result<()> {
    Ok(())
}

pub fn yield_to_shutdown() {}

pub fn is_disk_full(_folder: &std::path::Path) -> bool {
    false
}

pub fn stack_caveat(_memory: u64) -> Option<String> {
    None
}

pub fn memory_caveat() -> Option<String> {
    Some("on this system memory is not limited, and the stack keeps its usual size".into())
}

pub struct Runner;

impl Runner {
    pub fn start() -> Result<Self> {
        Ok(Self)
    }

    pub fn run(&mut self, job: &Job) -> Result<Run> {
        let input = job.input.as_ref().map(File::open).transpose()?;
        let mut process =
            Process::start(job, Speaker::Solution, input.map_or(Stdio::null(), Into::into))?;
        process.capture(|_| {})?;
        while process.poll()?.is_none() {
            thread::sleep(POLL);
        }
        process.finish()
    }

    pub fn converse(&mut self, solution: &Job, interactor: &Job, accepts: i32) -> Result<Dialogue> {
        let mut solution = Process::start(solution, Speaker::Solution, Stdio::piped())?;
        let mut interactor = Process::start(interactor, Speaker::Interactor, Stdio::piped())?;
        let exchange = Arc::<Mutex<Exchange>>::default();
        let carry = |speaker, mut listener: Option<ChildStdin>| {
            let exchange = Arc::clone(&exchange);
            move |bytes: &[u8]| {
                lock(&exchange).record(speaker, bytes);
                let _unheard = listener.as_mut().map(|pipe| pipe.write_all(bytes));
            }
        };
        solution.capture(carry(Speaker::Solution, interactor.child.stdin.take()))?;
        interactor.capture(carry(Speaker::Interactor, solution.child.stdin.take()))?;
        let interactor_failed_first = loop {
            match (solution.poll()?, interactor.poll()?) {
                (Some(end), _) if end != End::Exit(0) => break false,
                (_, Some(end)) if end != End::Exit(accepts) => break true,
                (Some(_), Some(_)) => break false,
                _ => thread::sleep(POLL),
            }
        };
        let (solution, interactor) = (solution.finish()?, interactor.finish()?);
        let exchange = std::mem::take(&mut *lock(&exchange));
        Ok(Dialogue { solution, interactor, interactor_failed_first, exchange })
    }
}

struct Process {
    child: Child,
    limits: Limits,
    started: Instant,
    /// How it ended, and how long it took.
    end: Option<(End, Duration)>,
    /// Standard output and standard error, each to just past the limit.
    printed: [Arc<Mutex<Vec<u8>>>; 2],
    readers: Vec<JoinHandle<()>>,
}

impl Process {
    fn start(job: &Job, speaker: Speaker, stdin: Stdio) -> Result<Self, CannotStart> {
        let mut command = Command::new(&job.command[0]);
        command.args(&job.command[1..]).stdin(stdin).stdout(Stdio::piped()).stderr(Stdio::piped());
        if let Some(folder) = &job.folder {
            command.current_dir(folder);
        }
        let (limits, started) = (job.limits, Instant::now());
        let child = command.spawn().map_err(|error| {
            let why = format!("cannot start '{}': {error}", job.command[0].to_string_lossy());
            CannotStart { speaker, why }
        })?;
        Ok(Self {
            child,
            limits,
            started,
            end: None,
            printed: Default::default(),
            readers: Vec::new(),
        })
    }

    /// Reads both streams in the background, and lets `listener` hear standard output.
    fn capture(&mut self, listener: impl FnMut(&[u8]) + Send + 'static) -> Result<()> {
        let stdout = self.child.stdout.take().context("no output pipe")?;
        let stderr = self.child.stderr.take().context("no error pipe")?;
        let most = self.limits.output + 1;
        self.readers.push(read_into(&self.printed[0], stdout.take(most), listener));
        self.readers.push(read_into(&self.printed[1], stderr.take(most), |_| {}));
        Ok(())
    }

    fn overflows(&self) -> bool {
        self.printed.iter().any(|bytes| lock(bytes).len() as u64 > self.limits.output)
    }

    fn poll(&mut self) -> Result<Option<End>> {
        if self.end.is_none() {
            let is_over = self.overflows() || self.started.elapsed() > self.limits.time;
            let end = match self.child.try_wait()? {
                Some(status) => {
                    Some(status.code().map_or(End::Signal(status.to_string()), End::Exit))
                }
                None => is_over.then_some(End::TimeLimit),
            };
            self.end = end.map(|end| (end, self.started.elapsed()));
        }
        Ok(self.end.clone().map(|(end, _)| end))
    }

    fn finish(mut self) -> Result<Run> {
        self.child.kill()?;
        self.child.wait()?;
        // A child of the program may hold the pipes open for ever.
        while self.readers.iter().any(|reader| !reader.is_finished())
            && self.started.elapsed() < self.limits.wall()
        {
            thread::sleep(POLL);
        }
        let (end, wall) = self.end.take().unwrap_or((End::TimeLimit, self.started.elapsed()));
        let end = if self.overflows() { End::OutputLimit } else { end };
        let [stdout, stderr] =
            self.printed.each_ref().map(|bytes| std::mem::take(&mut *lock(bytes)));
        Ok(Run { end, usage: Usage { cpu: wall, wall, peak: None }, stdout, stderr })
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.child.kill().and_then(|()| self.child.wait());
    }
}

fn read_into(
    sink: &Arc<Mutex<Vec<u8>>>,
    mut stream: impl Read + Send + 'static,
    mut listener: impl FnMut(&[u8]) + Send + 'static,
) -> JoinHandle<()> {
    let sink = Arc::clone(sink);
    thread::spawn(move || {
        let mut chunk = vec![0; 1 << 16];
        while let Ok(length @ 1..) = stream.read(&mut chunk) {
            lock(&sink).extend_from_slice(&chunk[..length]);
            listener(&chunk[..length]);
        }
    })
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(|poisoned| poisoned.into_inner())
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    fn job(script: &str, millis: u64) -> Job {
        let limits = Limits { time: Duration::from_millis(millis), output: 1000, ..Limits::TOOL };
        Job {
            command: ["sh", "-c", script].map(Into::into).into(),
            input: None,
            folder: None,
            limits,
        }
    }

    #[test]
    fn output_and_time_are_limited() {
        let run = |script, millis| Runner.run(&job(script, millis)).unwrap();
        let ended = run("echo a; echo b >&2; exit 3", 60_000);
        assert_eq!(
            (ended.end, ended.stdout, ended.stderr),
            (End::Exit(3), b"a\n".into(), b"b\n".into())
        );
        assert_eq!(run("exec yes", 60_000).end, End::OutputLimit);
        assert_eq!(run("exec sleep 60", 20).end, End::TimeLimit);
    }

    #[test]
    fn two_programs_hear_each_other() {
        let interactor = job("echo 5; read reply; exit $reply", 60_000);
        let talk = |script| Runner.converse(&job(script, 60_000), &interactor, 6).unwrap();
        let right = talk("read n; echo $((n + 1))");
        assert_eq!((right.interactor.end, right.exchange.turns.len()), (End::Exit(6), 2));
        assert!(!right.interactor_failed_first);
        assert!(talk("echo 7; exec sleep 60").interactor_failed_first);
    }
}
