//! A helper's line to the judge, and its way to wait for programs without missing the judge's end.

use std::fs::File;
use std::io::{self, BufReader, BufWriter, Read};
use std::os::fd::{AsFd, AsRawFd, RawFd};
use std::os::unix::net::UnixStream;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::Arc;
use std::time::Duration;

use libc::{POLLIN, POLLOUT};
use signal_hook::consts::{SIGCHLD, SIGHUP, SIGINT, SIGTERM};

use super::sys;

pub struct Link {
    pub requests: BufReader<File>,
    pub replies: BufWriter<File>,
    /// Room for a piece of a program's output.
    pub chunk: Vec<u8>,
    child_ended: UnixStream,
    must_quit: Arc<AtomicBool>,
}

impl Link {
    pub fn open() -> io::Result<Self> {
        let (child_ended, notifier) = UnixStream::pair()?;
        signal_hook::low_level::pipe::register(SIGCHLD, notifier)?;
        let must_quit = Arc::default();
        for signal in [SIGHUP, SIGINT, SIGTERM] {
            signal_hook::flag::register(signal, Arc::clone(&must_quit))?;
        }
        Ok(Self {
            requests: BufReader::new(io::stdin().as_fd().try_clone_to_owned()?.into()),
            replies: BufWriter::new(io::stdout().as_fd().try_clone_to_owned()?.into()),
            chunk: vec![0; 1 << 16],
            child_ended,
            must_quit,
        })
    }

    /// Waits until a pipe is ready or a child ends, and says which of `to_read` are ready. Fails
    /// when the helper must quit.
    pub fn wait(
        &mut self,
        to_read: &[Option<RawFd>],
        to_write: &[Option<RawFd>],
        timeout: Duration,
    ) -> io::Result<Vec<bool>> {
        let own = [self.child_ended.as_raw_fd(), self.requests.get_ref().as_raw_fd()];
        let mut wanted = vec![(Some(own[0]), POLLIN), (Some(own[1]), POLLIN)];
        wanted.extend(to_read.iter().map(|&fd| (fd, POLLIN)));
        wanted.extend(to_write.iter().map(|&fd| (fd, POLLOUT)));
        let ready = sys::poll(&wanted, timeout)?;
        let (child_ended, judge_left) = (ready[0], ready[1]);
        if judge_left || self.must_quit.load(Ordering::Relaxed) {
            return Err(io::ErrorKind::Interrupted.into());
        }
        if child_ended {
            let _wake_ups = self.child_ended.read(&mut self.chunk)?;
        }
        Ok(ready[own.len()..][..to_read.len()].to_vec())
    }
}
