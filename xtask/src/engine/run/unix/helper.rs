//! The helper process, which takes requests from the judge and runs them one at a time, and the
//! judge's end of it.

use std::ffi::OsString;
use std::fs::File;
use std::io::{BufReader, BufWriter};
use std::os::fd::AsFd;
use std::os::unix::process::CommandExt;
use std::path::PathBuf;
use std::process::{Child, ChildStdin, ChildStdout, Command, Stdio};
use std::{env, io};

use anyhow::{bail, Context, Result};

use super::family::yield_to_shutdown;
use super::host::Host;
use super::sandbox::Sandbox;
use super::wire::Replies;
use super::{table, wire};
use crate::engine::run::confinement::Confinement;
use crate::engine::run::policy;
use crate::engine::run::policy::{Listener, Request, Summary};

/// After this argument comes the helper's [`Duty`], and then the system's files, which every
/// confined program may read.
const HELPER_FLAG: &str = "--internal-helper";
const LIBRARY_PATH: &str = "LD_LIBRARY_PATH";

/// In a helper process, does the helper's work and exits.
pub fn serve_if_helper() {
    let mut args = env::args_os().skip(1);
    if args.next().is_some_and(|first| first == HELPER_FLAG) {
        let is_dedicated = args.next().is_some_and(|duty| duty != *Duty::Mixed.name());
        let sandbox = Sandbox::new(args.map(PathBuf::from).collect(), is_dedicated);
        std::process::exit(serve(sandbox).is_err().into());
    }
}

/// Serves until the judge's pipe closes, or a signal asks the helper to end.
fn serve(sandbox: Sandbox) -> io::Result<()> {
    let mut host = Host::open(sandbox)?;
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

/// The requests that one helper takes. A helper for confined programs gives up rights for good.
#[derive(Clone, Copy)]
enum Duty {
    /// These have one of the user's own programs, and perhaps a confined one that talks to it.
    Mixed,
    ConfinedRuns,
    ConfinedBuilds,
}

impl Duty {
    fn of(request: Request) -> Self {
        let has_free_interactor = request.interactor.is_some_and(|(job, _)| job.access.is_none());
        match &request.solution.access {
            Some(access) if access.is_build => Self::ConfinedBuilds,
            Some(_) if !has_free_interactor => Self::ConfinedRuns,
            _ => Self::Mixed,
        }
    }

    fn name(self) -> &'static str {
        ["mixed", "runs", "builds"][self as usize]
    }
}

/// Hands each request to a helper.
pub struct Supervisor {
    /// Indexed by duty. Each is started when it is first needed.
    helpers: [Option<Helper>; 3],
}

impl Supervisor {
    pub fn start() -> Result<Self> {
        Ok(Self { helpers: [None, None, None] })
    }

    pub fn supervise(&mut self, request: Request, listener: &mut impl Listener) -> Result<Summary> {
        let duty = Duty::of(request);
        let place = &mut self.helpers[duty as usize];
        let helper = match place {
            Some(helper) => helper,
            None => place.insert(Helper::start(duty)?),
        };
        let reply = wire::send_request(&mut helper.requests, request)
            .and_then(|()| wire::receive_reply(&mut helper.replies, listener));
        reply.unwrap_or_else(|error| {
            yield_to_shutdown();
            // A program that is not confined can kill its helper. That must not spoil later runs.
            *place = None;
            bail!("lost the helper process that runs programs: {error}")
        })
    }
}

struct Helper {
    // Fields drop in this order, and it is the closed pipe that tells the helper to exit.
    requests: BufWriter<ChildStdin>,
    replies: BufReader<ChildStdout>,
    _process: Reaped,
}

/// A child process that is waited for when this is dropped.
struct Reaped(Child);

impl Drop for Reaped {
    fn drop(&mut self) {
        let _ = self.0.wait();
    }
}

impl Helper {
    fn start(duty: Duty) -> Result<Self> {
        // During a clean-up, a new helper could outlive the judge's search for its children.
        yield_to_shutdown();
        let mut command = Command::new(table::own_program()?);
        match users_library_path() {
            Some(path) => command.env(LIBRARY_PATH, path),
            None => command.env_remove(LIBRARY_PATH),
        };
        let mut helper = command
            .arg0("xtask")
            .args([HELPER_FLAG, duty.name()])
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
            _process: Reaped(helper),
        })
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
