//! The Linux runner. Each one has a helper process, a second copy of this program, which starts
//! the programs and watches them. That buys three things:
//!
//! - A child's `ru_maxrss` starts from the memory of the process it was forked from. The helper
//!   stays small, so the figure is the program's own.
//! - The helper adopts orphans, so all that a case has started is below it, and nothing else is.
//! - If the judge dies, however rudely, the helper sees its pipe close and cleans up.

mod helper;
mod sys;
mod tree;
mod watch;
mod wire;

use std::io::{BufReader, BufWriter};
use std::os::unix::process::CommandExt;
use std::process::{Child, ChildStdin, ChildStdout, Command, Stdio};
use std::sync::Mutex;

use anyhow::{anyhow, Context, Result};
use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::iterator::Signals;

use super::{Job, Run};

const HELPER_FLAG: &str = "--internal-helper";

/// Held from a fatal signal on.
static SHUTDOWN: Mutex<()> = Mutex::new(());

/// In a helper process, does the helper's work and exits.
pub fn serve_if_helper() {
    if std::env::args_os().nth(1).is_some_and(|first| first == HELPER_FLAG) {
        let result = helper::serve();
        tree::kill_all();
        std::process::exit(result.is_err().into());
    }
}

/// Makes Ctrl-C and SIGTERM end all that this process has started, and only then itself.
pub fn clean_up_on_signal() -> Result<()> {
    let mut signals = Signals::new([SIGINT, SIGTERM])?;
    std::thread::spawn(move || {
        if let Some(signal) = signals.forever().next() {
            let _shutdown = SHUTDOWN.lock();
            let _ = sys::adopt_orphans();
            tree::kill_all();
            let _ = signal_hook::low_level::emulate_default_handler(signal);
        }
    });
    Ok(())
}

/// Never returns once a clean-up has begun, since the errors that it causes are not news.
pub fn yield_to_shutdown() {
    drop(SHUTDOWN.lock());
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
        let mut helper = Command::new("/proc/self/exe")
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

    pub fn run(&mut self, job: &Job) -> Result<Run> {
        let reply =
            wire::send_job(&mut self.jobs, job).and_then(|()| wire::receive_run(&mut self.replies));
        let reply = reply
            .map_err(|error| anyhow!("lost the helper process that runs programs: {error}"))?;
        reply.map_err(anyhow::Error::msg)
    }
}
