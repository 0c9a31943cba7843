//! The helper process, which takes requests from the judge and runs them one at a time, and the
//! judge's end of it.

use std::env;
use std::ffi::OsString;
use std::fs::File;
use std::io::{self, BufReader, BufWriter};
use std::os::fd::AsFd;
use std::os::unix::process::CommandExt;
use std::path::PathBuf;
use std::process::{Child, ChildStdin, ChildStdout, Command, Stdio};

use anyhow::{bail, Context, Result};

use super::host::Host;
use super::shutdown::yield_to_shutdown;
use super::table;
use super::wire::{self, Replies};
use crate::engine::run::confinement::Confinement;
use crate::engine::run::policy::{self, Listener, Request, Summary};

/// The arguments after this one are the system's files, which every confined program may read.
const HELPER_FLAG: &str = "--internal-helper";
const LIBRARY_PATH: &str = "LD_LIBRARY_PATH";

/// In a helper process, does the helper's work and exits.
pub fn serve_if_helper() {
    let mut args = env::args_os().skip(1);
    if args.next().is_some_and(|first| first == HELPER_FLAG) {
        std::process::exit(serve(args.map(PathBuf::from).collect()).is_err().into());
    }
}

/// Serves until the judge's pipe closes, or a signal asks the helper to end.
fn serve(system_files: Vec<PathBuf>) -> io::Result<()> {
    let mut host = Host::open(system_files)?;
    let stdout = File::from(io::stdout().as_fd().try_clone_to_owned()?);
    let mut replies = Replies(BufWriter::new(stdout));
    loop {
        let received = wire::receive_request(host.link.next_request()?)?;
        let result = policy::supervise(&mut host, received.request(), &mut replies);
        if host.link.must_quit() {
            return Ok(());
        }
        replies.send_result(result)?;
        host.close_pipes();
    }
}

/// Starts a helper, and hands it each request.
pub struct Supervisor {
    // Fields drop in this order, and it is the closed pipe that tells the helper to exit.
    requests: BufWriter<ChildStdin>,
    replies: BufReader<ChildStdout>,
    _helper: Reaped,
}

/// A child process that is waited for when this is dropped.
struct Reaped(Child);

impl Drop for Reaped {
    fn drop(&mut self) {
        let _ = self.0.wait();
    }
}

impl Supervisor {
    pub fn start() -> Result<Self> {
        let mut command = Command::new(table::own_program()?);
        match users_library_path() {
            Some(path) => command.env(LIBRARY_PATH, path),
            None => command.env_remove(LIBRARY_PATH),
        };
        let mut helper = command
            .arg0("xtask")
            .arg(HELPER_FLAG)
            .args(Confinement::get().system_files())
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .process_group(0)
            .spawn()
            .context("cannot start a helper process")?;
        let pipes = helper.stdin.take().zip(helper.stdout.take());
        let (requests, replies) = pipes.context("the helper process has no pipes")?;
        Ok(Self {
            requests: BufWriter::new(requests),
            replies: BufReader::new(replies),
            _helper: Reaped(helper),
        })
    }

    pub fn supervise(&mut self, request: Request, listener: &mut impl Listener) -> Result<Summary> {
        let reply = wire::send_request(&mut self.requests, request)
            .and_then(|()| wire::receive_reply(&mut self.replies, listener));
        match reply {
            Ok(result) => result,
            Err(error) => {
                yield_to_shutdown();
                // A program that is not confined can kill its helper. That must not spoil the runs
                // after it.
                *self = Self::start()?;
                bail!("lost the helper process that runs programs: {error}")
            }
        }
    }
}

/// The library path without the folders that cargo and rustup add. Every program would search
/// them as it starts, on its own time.
pub fn users_library_path() -> Option<OsString> {
    let own_folder = env::current_exe().ok().and_then(|own| Some(own.parent()?.to_owned()));
    let is_added = |folder: &PathBuf| {
        let is_toolchain =
            folder.join("rustlib").is_dir() || folder.iter().any(|part| part == "rustlib");
        let is_output = own_folder.as_ref().is_some_and(|own| folder.starts_with(own));
        is_toolchain || is_output
    };
    let path = env::var_os(LIBRARY_PATH)?;
    if env::var_os("CARGO").is_none() {
        return Some(path);
    }
    let kept = env::split_paths(&path).filter(|folder| !is_added(folder));
    env::join_paths(kept).ok().filter(|path| !path.is_empty())
}
