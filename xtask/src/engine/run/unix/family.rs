//! Finds and kills all the processes of a program, when its run is over or the judge is interrupted.
//!
//! Every program is started as the leader of a new session and process group. Its children stay in
//! that group unless they ask to leave it.

use std::sync::Mutex;
use std::time::{Duration, Instant};
use std::{env, io, thread};

use anyhow::Result;
use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::iterator::Signals;

use super::sys::Reaped;
use super::{sys, table};

/// The time for which to sleep while killed processes die.
const PAUSE: Duration = Duration::from_micros(200);

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Family {
    /// A program is all that lies below the helper, which adopts orphans. No process can escape
    /// that, but only Linux has it.
    Tree,
    /// A program is its process group.
    Group,
}

impl Family {
    /// `XTASK_RUNNER=unix` makes Linux work as the other systems do, so that their way is tested.
    pub fn chosen() -> Self {
        let is_plain = env::var_os("XTASK_RUNNER").is_some_and(|name| name == "unix");
        if cfg!(target_os = "linux") && !is_plain {
            Self::Tree
        } else {
            Self::Group
        }
    }

    /// Prepares this process to start programs.
    pub fn prepare(self) -> io::Result<()> {
        match self {
            Self::Tree => sys::adopt_orphans(),
            Self::Group => Ok(()),
        }
    }

    /// The processes of the solution and of the interactor, given the first process of each.
    pub fn members(self, leaders: [Option<i32>; 2]) -> [Vec<i32>; 2] {
        match (self, leaders) {
            (Self::Tree, [_, None]) => [descendants(), Vec::new()],
            (Self::Tree, [_, interactor]) => {
                let is_of_solution = |&pid: &i32| sys::session_of(pid) != interactor;
                descendants().into_iter().partition::<Vec<_>, _>(is_of_solution).into()
            }
            (Self::Group, _) => leaders.map(|leader| leader.map_or(Vec::new(), table::group)),
        }
    }

    /// Kills the programs of these `leaders`, waits until they are gone, and collects the children.
    pub fn kill_all(self, leaders: &[i32]) -> Vec<Reaped> {
        // A group dies at one stroke, however fast it forks.
        leaders.iter().for_each(|&leader| sys::kill(-leader));
        let mut reaped = Vec::new();
        while let Ok(child) = sys::reap() {
            if child.is_none() {
                if self == Self::Tree {
                    descendants().into_iter().for_each(sys::kill);
                }
                thread::sleep(PAUSE);
            }
            reaped.extend(child);
        }
        if self == Self::Group {
            // The orphans are not this process's children, so it can only watch them go.
            let is_alive = |&leader: &i32| sys::exists(-leader) && !table::group(leader).is_empty();
            wait_a_while_for(|| !leaders.iter().any(is_alive));
        }
        reaped
    }

    /// In the judge, ends its helpers and their programs.
    fn end_helpers(self) {
        match self {
            Self::Tree => {
                let _ = self.prepare();
                self.kill_all(&[]);
            }
            Self::Group => {
                // Only a helper knows its programs' groups, so it is asked to kill them.
                table::children(std::process::id() as i32).into_iter().for_each(sys::ask_to_end);
                wait_a_while_for(|| sys::reap().is_err());
            }
        }
    }
}

fn descendants() -> Vec<i32> {
    let mut found = table::children(std::process::id() as i32);
    let mut next = 0;
    while let Some(&pid) = found.get(next) {
        found.extend(table::children(pid));
        next += 1;
    }
    found
}

/// Gives up after a few seconds, since another user's process cannot be killed at all.
fn wait_a_while_for(is_done: impl Fn() -> bool) {
    let started = Instant::now();
    while !is_done() && started.elapsed() < Duration::from_secs(3) {
        thread::sleep(PAUSE);
    }
}

/// This is locked at the signal, and stays locked until the process ends.
static SHUTDOWN: Mutex<()> = Mutex::new(());

/// On Ctrl-C or SIGTERM, ends all that this process has started, calls `tidy`, and only then ends.
pub fn clean_up_on_signal(tidy: fn()) -> Result<()> {
    let mut signals = Signals::new([SIGINT, SIGTERM])?;
    std::thread::Builder::new().spawn(move || {
        if let Some(signal) = signals.forever().next() {
            let _shutdown = SHUTDOWN.lock();
            Family::chosen().end_helpers();
            tidy();
            let _ = signal_hook::low_level::emulate_default_handler(signal);
        }
    })?;
    Ok(())
}

/// Never returns once a clean-up has begun, so that the errors which it causes are not reported.
pub fn yield_to_shutdown() {
    drop(SHUTDOWN.lock());
}
