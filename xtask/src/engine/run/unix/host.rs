//! The runner's primitives, as a helper process supplies them.

use std::collections::HashSet;
use std::fs::File;
use std::io::{BufReader, Read, Write};
use std::os::fd::{AsFd, AsRawFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::path::Path;
use std::process::{Child, Command};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::Arc;
use std::time::Duration;
use std::{io, thread};

use libc::{pollfd, POLLIN, POLLOUT};
use signal_hook::consts::{SIGCHLD, SIGHUP, SIGINT, SIGTERM};

use super::family::Family;
use super::sandbox::Sandbox;
use super::sys::{Reaped, SystemLimits};
use super::{sys, table};
use crate::engine::run::job::{Job, Speaker};
use crate::engine::run::platform::{Ended, Event, Platform, Sample, Stream};

const INTERACTOR: usize = Speaker::Interactor as usize;

/// Each array is indexed by speaker.
pub struct Host {
    pub link: Link,
    family: Family,
    sandbox: Sandbox,
    /// The first process of each program. Its id is also that of its group and its session.
    leaders: [Option<i32>; 2],
    pipes: [Pipes; 2],
    /// The processes that were seen to be the interactor's. Any other is the solution's.
    of_interactor: HashSet<i32>,
    /// Room for a piece of a program's output.
    piece: Vec<u8>,
}

/// The helper's ends of a program's pipes, each until it is closed.
#[derive(Default)]
struct Pipes {
    /// Writing to it never blocks.
    input: Option<File>,
    /// What the input has had no room for yet.
    unsent: Vec<u8>,
    /// Indexed by stream.
    outputs: [Option<File>; 2],
}

impl Pipes {
    fn deliver(&mut self) {
        match self.input.as_mut().map(|pipe| pipe.write(&self.unsent)) {
            Some(Ok(length)) => drop(self.unsent.drain(..length)),
            Some(Err(error)) if error.kind() == io::ErrorKind::WouldBlock => {}
            // Nobody reads it any more, which is no fault of the writer's.
            _ => self.unsent.clear(),
        }
    }
}

impl Host {
    pub fn open(sandbox: Sandbox) -> io::Result<Self> {
        let family = Family::chosen();
        family.prepare()?;
        Ok(Self {
            link: Link::open()?,
            family,
            sandbox,
            leaders: [None; 2],
            pipes: Default::default(),
            of_interactor: HashSet::new(),
            piece: vec![0; 1 << 16],
        })
    }

    pub fn close_pipes(&mut self) {
        self.pipes = Default::default();
    }

    fn event_of(&self, child: Reaped) -> Event {
        let is_interactors =
            self.leaders[INTERACTOR] == Some(child.pid) || self.of_interactor.contains(&child.pid);
        let speaker = if is_interactors { Speaker::Interactor } else { Speaker::Solution };
        let end = self.leaders.contains(&Some(child.pid)).then_some(child.end);
        Event::Ended(speaker, Ended { end, cpu: child.cpu, peak: child.peak })
    }

    /// Reads from a pipe that is ready.
    fn read(&mut self, speaker: Speaker, stream: Stream) -> io::Result<Event> {
        let pipe = &mut self.pipes[speaker as usize].outputs[stream as usize];
        let length = pipe.as_mut().map_or(Ok(0), |pipe| pipe.read(&mut self.piece))?;
        if length == 0 {
            *pipe = None;
            return Ok(Event::Closed(speaker, stream));
        }
        Ok(Event::Printed(speaker, stream, self.piece[..length].to_vec()))
    }
}

impl Platform for Host {
    const WRITES_CRLF: bool = false;

    fn is_disk_full(folder: &Path) -> bool {
        sys::is_disk_full(folder)
    }

    fn is_fault_of_program(error: &io::Error) -> bool {
        use libc::{EAGAIN, EIO, EMFILE, ENFILE, ENOMEM, ETXTBSY};
        match error.raw_os_error() {
            Some(code) => ![EAGAIN, EIO, EMFILE, ENFILE, ENOMEM, ETXTBSY].contains(&code),
            None => error.kind() != io::ErrorKind::Other,
        }
    }

    #[allow(clippy::zombie_processes, reason = "children are collected with wait4, for usage")]
    fn start(&mut self, speaker: Speaker, mut command: Command, job: &Job) -> io::Result<()> {
        let is_tree = self.family == Family::Tree;
        let limits = SystemLimits {
            stack: job.limits.stack.unwrap_or(job.limits.memory),
            // One byte more is allowed, so that a file's length shows whether the limit was passed.
            file_size: job.folder.as_ref().map(|_| job.limits.output + 1),
            // This ends a program that spins where the helper cannot measure it, or has died.
            cpu_seconds: (!is_tree).then_some(job.limits.time.as_secs() + 2),
            dies_with_parent: is_tree,
        };
        limits.apply_to(&mut command);
        if let Some(access) = &job.access {
            let confined = self.sandbox.confine(&mut command, access);
            confined.map_err(|why| io::Error::other(format!("cannot confine it: {why:#}")))?;
        }
        let child = spawn(&mut command)?;
        self.leaders[speaker as usize] = Some(child.id() as i32);
        let input = child.stdin.map(OwnedFd::from).map(File::from);
        if let Some(pipe) = &input {
            sys::never_block(pipe)?;
        }
        let outputs = [child.stdout.map(OwnedFd::from), child.stderr.map(OwnedFd::from)];
        let outputs = outputs.map(|pipe| pipe.map(File::from));
        self.pipes[speaker as usize] = Pipes { input, unsent: Vec::new(), outputs };
        Ok(())
    }

    fn wait(&mut self, paused: [bool; 2], timeout: Duration) -> io::Result<Vec<Event>> {
        let (mut polls, mut meanings) = (Vec::with_capacity(8), Vec::with_capacity(6));
        for speaker in Speaker::BOTH {
            let pipes = &self.pipes[speaker as usize];
            for stream in Stream::BOTH {
                let is_paused = stream == Stream::Output && paused[speaker as usize];
                if let (Some(pipe), false) = (&pipes.outputs[stream as usize], is_paused) {
                    polls.push(pollfd { fd: pipe.as_raw_fd(), events: POLLIN, revents: 0 });
                    meanings.push((speaker, Some(stream)));
                }
            }
            if let (Some(pipe), false) = (&pipes.input, pipes.unsent.is_empty()) {
                polls.push(pollfd { fd: pipe.as_raw_fd(), events: POLLOUT, revents: 0 });
                meanings.push((speaker, None));
            }
        }
        let child_may_have_ended = self.link.wait(&mut polls, timeout)?;

        let mut events = Vec::new();
        for (poll, (speaker, stream)) in polls.iter().zip(meanings) {
            match stream {
                _ if poll.revents == 0 => {}
                Some(stream) => events.push(self.read(speaker, stream)?),
                None => self.pipes[speaker as usize].deliver(),
            }
        }
        // If the user has blocked SIGCHLD, an end is still noticed when the wait runs out.
        if child_may_have_ended || events.is_empty() {
            while let Ok(Some(child)) = sys::reap() {
                events.push(self.event_of(child));
            }
        }
        Ok(events)
    }

    fn send(&mut self, to: Speaker, bytes: &[u8]) {
        self.pipes[to as usize].unsent.extend_from_slice(bytes);
        self.pipes[to as usize].deliver();
    }

    fn has_unsent(&self, to: Speaker) -> bool {
        !self.pipes[to as usize].unsent.is_empty()
    }

    fn close_input(&mut self, of: Speaker) {
        self.pipes[of as usize].input = None;
    }

    fn sample(&mut self) -> [Sample; 2] {
        let members = self.family.members(self.leaders);
        self.of_interactor.extend(&members[INTERACTOR]);
        members.map(|pids| table::sample(&pids))
    }

    fn is_napping(&self, sample: &Sample) -> bool {
        table::is_napping(sample)
    }

    fn kill(&mut self, speaker: Speaker) {
        if let Some(leader) = self.leaders[speaker as usize] {
            sys::kill(-leader);
        }
        self.family.members(self.leaders)[speaker as usize].iter().copied().for_each(sys::kill);
    }

    fn kill_all(&mut self) -> Vec<Event> {
        let leaders: Vec<_> = self.leaders.into_iter().flatten().collect();
        let reaped = self.family.kill_all(&leaders);
        let events = reaped.into_iter().map(|child| self.event_of(child)).collect();
        self.leaders = [None; 2];
        self.of_interactor.clear();
        self.sandbox.clean_up();
        events
    }
}

/// A program cannot start while its file is open for writing. If the judge starts a helper while it
/// copies a program, the new process holds that file for a moment longer.
fn spawn(command: &mut Command) -> io::Result<Child> {
    for _ in 0..100 {
        match command.spawn() {
            Err(error) if error.kind() == io::ErrorKind::ExecutableFileBusy => {
                thread::sleep(Duration::from_millis(10));
            }
            started => return started,
        }
    }
    command.spawn()
}

/// Lets a helper wait for its programs without missing a signal, or the judge's end.
pub struct Link {
    requests: BufReader<File>,
    /// A byte arrives here at every signal.
    wake_ups: UnixStream,
    must_quit: Arc<AtomicBool>,
}

impl Link {
    pub fn open() -> io::Result<Self> {
        let (wake_ups, notifier) = UnixStream::pair()?;
        let must_quit = Arc::default();
        for signal in [SIGHUP, SIGINT, SIGTERM] {
            signal_hook::flag::register(signal, Arc::clone(&must_quit))?;
            signal_hook::low_level::pipe::register(signal, notifier.try_clone()?)?;
        }
        signal_hook::low_level::pipe::register(SIGCHLD, notifier)?;
        let requests = BufReader::new(io::stdin().as_fd().try_clone_to_owned()?.into());
        Ok(Self { requests, wake_ups, must_quit })
    }

    pub fn must_quit(&self) -> bool {
        self.must_quit.load(Ordering::Relaxed)
    }

    /// Waits for the judge to speak, and returns the pipe to read from.
    pub fn next_request(&mut self) -> io::Result<&mut impl Read> {
        while !self.poll(&mut Vec::new(), Duration::from_secs(3600))?.has_judge_spoken {}
        Ok(&mut self.requests)
    }

    /// Waits until one of `pipes` is ready or a signal comes. Returns whether a child may have
    /// ended. Fails when the helper must quit.
    pub fn wait(&mut self, pipes: &mut Vec<pollfd>, timeout: Duration) -> io::Result<bool> {
        let woken = self.poll(pipes, timeout)?;
        // The judge says nothing during a run, so this is the end of its pipe.
        if woken.has_judge_spoken {
            self.must_quit.store(true, Ordering::Relaxed);
            return Err(io::ErrorKind::Interrupted.into());
        }
        Ok(woken.by_signal)
    }

    fn poll(&mut self, pipes: &mut Vec<pollfd>, timeout: Duration) -> io::Result<Woken> {
        let own = pipes.len();
        pipes.push(pollfd { fd: self.wake_ups.as_raw_fd(), events: POLLIN, revents: 0 });
        pipes.push(pollfd { fd: self.requests.get_ref().as_raw_fd(), events: POLLIN, revents: 0 });
        sys::poll(pipes, timeout)?;
        let woken = Woken {
            by_signal: pipes[own].revents != 0,
            has_judge_spoken: pipes[own + 1].revents != 0,
        };
        pipes.truncate(own);
        if woken.by_signal {
            let _count = self.wake_ups.read(&mut [0; 256])?;
        }
        if self.must_quit() {
            return Err(io::ErrorKind::Interrupted.into());
        }
        Ok(woken)
    }
}

struct Woken {
    by_signal: bool,
    has_judge_spoken: bool,
}
