//! Lets a helper wait for its programs without missing a signal, or the judge's end.

use std::fs::File;
use std::io::{self, BufReader, Read};
use std::os::fd::{AsFd, AsRawFd};
use std::os::unix::net::UnixStream;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::Arc;
use std::time::Duration;

use libc::{pollfd, POLLIN};
use signal_hook::consts::{SIGCHLD, SIGHUP, SIGINT, SIGTERM};

use super::sys;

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
