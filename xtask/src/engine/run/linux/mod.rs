//! The Linux runner. Each one has a helper process, a second copy of this program, which starts
//! the programs and watches them. That buys three things:
//!
//! - A child's `ru_maxrss` starts from the memory of the process it was forked from. The helper
//!   stays small, so the figure is the program's own.
//! - The helper adopts orphans, so all that a case has started is below it, and nothing else is.
//! - If the judge dies, however rudely, the helper sees its pipe close and cleans up.

mod dialogue;
mod helper;
mod link;
mod process;
mod sys;
mod tree;
mod watch;
mod wire;

use std::env;
use std::ffi::OsString;
use std::io::{BufReader, BufWriter};
use std::os::unix::process::CommandExt;
use std::path::PathBuf;
use std::process::{Child, ChildStdin, ChildStdout, Command, Stdio};
use std::sync::Mutex;

use anyhow::{anyhow, Context, Result};
use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::iterator::Signals;

use self::wire::Reply;
use super::job::{Dialogue, Job, Run};
use crate::support::text::mib;

const HELPER_FLAG: &str = "--internal-helper";
const LIBRARY_PATH: &str = "LD_LIBRARY_PATH";

/// Held from a fatal signal on.
static SHUTDOWN: Mutex<()> = Mutex::new(());

/// In a helper process, does the helper's work and exits.
pub fn serve_if_helper() {
    if env::args_os().nth(1).is_some_and(|first| first == HELPER_FLAG) {
        let result = helper::serve();
        tree::kill_all();
        std::process::exit(result.is_err().into());
    }
}

/// On Ctrl-C or SIGTERM, ends all that this process has started, calls `tidy`, and only then ends.
pub fn clean_up_on_signal(tidy: fn()) -> Result<()> {
    let mut signals = Signals::new([SIGINT, SIGTERM])?;
    std::thread::spawn(move || {
        if let Some(signal) = signals.forever().next() {
            let _shutdown = SHUTDOWN.lock();
            let _ = sys::adopt_orphans();
            tree::kill_all();
            tidy();
            let _ = signal_hook::low_level::emulate_default_handler(signal);
        }
    });
    Ok(())
}

/// Never returns once a clean-up has begun, since the errors that it causes are not news.
pub fn yield_to_shutdown() {
    drop(SHUTDOWN.lock());
}

/// Says so if programs cannot have a stack of `memory` bytes here.
pub fn stack_caveat(memory: u64) -> Option<String> {
    let hard = sys::hard_stack_limit().ok().filter(|&hard| hard < memory)?;
    Some(format!(
        "the hard stack limit here (ulimit -Hs) is {} MiB, below the memory limit of {} MiB, so \
         deep recursion may get RE",
        mib(hard),
        mib(memory)
    ))
}

/// Says so if the memory of a program with several processes cannot be measured here.
pub fn memory_caveat() -> Option<String> {
    let caveat = "this system has no /proc/PID/smaps_rollup, so shared pages would count twice; \
                  only the largest of a program's processes is held to the memory limit";
    (!tree::knows_shares()).then(|| caveat.into())
}

/// Whether the disk that holds `folder` has less than 1 MiB left.
pub fn is_disk_full(folder: &std::path::Path) -> bool {
    sys::free_bytes(folder).is_some_and(|free| free < 1 << 20)
}

pub struct Runner {
    // Fields drop in this order, and it is the closed pipe that tells the helper to exit.
    jobs: BufWriter<ChildStdin>,
    replies: BufReader<ChildStdout>,
    _helper: Reaped,
}

struct Reaped(Child);

impl Drop for Reaped {
    fn drop(&mut self) {
        let _ = self.0.wait();
    }
}

impl Runner {
    pub fn start() -> Result<Self> {
        // This path still works after a rebuild has replaced the file.
        let mut command = Command::new("/proc/self/exe");
        match users_library_path() {
            Some(path) => command.env(LIBRARY_PATH, path),
            None => command.env_remove(LIBRARY_PATH),
        };
        let mut helper = command
            .arg0("xtask")
            .arg(HELPER_FLAG)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .process_group(0)
            .spawn()
            .context("cannot start a helper process")?;
        let (jobs, replies) = helper.stdin.take().zip(helper.stdout.take()).context("no pipes")?;
        Ok(Self {
            jobs: BufWriter::new(jobs),
            replies: BufReader::new(replies),
            _helper: Reaped(helper),
        })
    }

    /// A program that never ran gives a [`CannotStart`](super::job::CannotStart) error.
    pub fn run(&mut self, job: &Job) -> Result<Run> {
        let run = self.ask(job, None)?.runs.pop().context("the helper process reported no run")?;
        anyhow::ensure!(!job.folder.as_deref().is_some_and(is_disk_full), "the disk is full");
        Ok(run)
    }

    /// Runs two programs that talk to each other. The interactor `accepts` with that exit status.
    pub fn converse(&mut self, solution: &Job, interactor: &Job, accepts: i32) -> Result<Dialogue> {
        let Reply { runs, interactor_failed_first, exchange } =
            self.ask(solution, Some((interactor, accepts)))?;
        let [solution, interactor] =
            runs.try_into().map_err(|_| anyhow!("the helper process reported no dialogue"))?;
        Ok(Dialogue { solution, interactor, interactor_failed_first, exchange })
    }

    fn ask(&mut self, solution: &Job, interactor: Option<(&Job, i32)>) -> Result<Reply> {
        let reply = wire::send_request(&mut self.jobs, solution, interactor)
            .and_then(|()| wire::receive_reply(&mut self.replies, interactor.is_some()))
            .map_err(|error| anyhow!("lost the helper process that runs programs: {error}"));
        if reply.is_err() {
            // A program can kill its helper, and that must not spoil the runs after it.
            yield_to_shutdown();
            *self = Self::start()?;
        }
        Ok(reply??)
    }
}

/// The library path without the folders that cargo and rustup add. Every program would search
/// them as it starts, on its own time.
fn users_library_path() -> Option<OsString> {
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
