//! Runs a solution and an interactor, and carries what each prints to the other.
//!
//! Joining them by pipes would be simpler, but then one's death kills the other, and which of them
//! failed first is a race. Here a program learns of the other's end only after the helper has.

use std::io::{self, Write};
use std::os::fd::{AsRawFd, RawFd};

use super::link::Link;
use super::process::{Process, STDERR, STDOUT};
use super::watch::TICK;
use super::wire::{self, Stop};
use super::{sys, tree};

/// After this many looks at which nothing moved, both programs are taken to be waiting.
const QUIET_LOOKS: u32 = 3;

struct Side {
    process: Process,
    /// What the other has printed, and this one's pipe has had no room for.
    inbox: Vec<u8>,
    /// The exit status with which it ends well.
    good_status: i32,
    stop: Option<Stop>,
}

impl Side {
    fn new(process: Process, good_status: i32) -> Self {
        Self { process, inbox: Vec::new(), good_status, stop: None }
    }

    fn has_ended_well(&self) -> bool {
        let is_good =
            |status| libc::WIFEXITED(status) && libc::WEXITSTATUS(status) == self.good_status;
        self.stop == Some(Stop::Itself) && self.process.status.is_some_and(is_good)
    }

    fn has_failed(&self) -> bool {
        self.stop.is_some() && !self.has_ended_well()
    }

    fn waiting_pipe(&self) -> Option<RawFd> {
        self.process.stdin.as_ref().filter(|_| !self.inbox.is_empty()).map(AsRawFd::as_raw_fd)
    }

    fn deliver(&mut self) {
        match self.process.stdin.as_mut().map(|pipe| pipe.write(&self.inbox)) {
            Some(Ok(length)) => drop(self.inbox.drain(..length)),
            Some(Err(error)) if error.kind() == io::ErrorKind::WouldBlock => {}
            // Nobody reads it any more, which is no fault of the writer's.
            _ => self.inbox.clear(),
        }
    }
}

struct Pair {
    solution: Side,
    interactor: Side,
    has_moved: bool,
    quiet_looks: u32,
}

pub fn supervise(
    solution: Process,
    interactor: Process,
    accepts: i32,
    link: &mut Link,
) -> io::Result<()> {
    let (solution, interactor) = (Side::new(solution, 0), Side::new(interactor, accepts));
    let mut pair = Pair { solution, interactor, has_moved: false, quiet_looks: 0 };
    while !pair.is_decided() {
        pair.carry(link)?;
        while let Ok(Some(ended)) = sys::reap() {
            pair.count(&ended);
        }
        pair.look();
        pair.stop_what_is_over();
        pair.close_inputs();
    }
    let interactor_failed_first = pair.interactor.has_failed() && !pair.was_told_of_failure();
    sys::kill(-pair.solution.process.pid);
    sys::kill(-pair.interactor.process.pid);
    tree::kill_all().iter().for_each(|ended| pair.count(ended));
    let mut sides = [pair.solution, pair.interactor];
    sides.iter_mut().try_for_each(|side| side.process.drain(link))?;
    sides.iter().try_for_each(|side| side.process.report(side.stop, link))?;
    wire::send_done(&mut link.replies, interactor_failed_first)
}

impl Pair {
    fn is_decided(&self) -> bool {
        let both_ended = self.solution.stop.is_some() && self.interactor.stop.is_some();
        // A solution that waited in vain may have waited for an interactor that hangs. The end of
        // its input wakes one that does not.
        let may_hang = self.solution.stop == Some(Stop::WallGuard);
        both_ended || self.interactor.has_failed() || (self.was_told_of_failure() && !may_hang)
    }

    /// Whether the interactor may know by now that the solution has failed.
    fn was_told_of_failure(&self) -> bool {
        self.solution.has_failed() && self.interactor.process.stdin.is_none()
    }

    /// Waits a tick at most, and moves what can be moved.
    fn carry(&mut self, link: &mut Link) -> io::Result<()> {
        let Self { solution, interactor, .. } = self;
        // A program whose words are not being read has to wait, as it would on a pipe.
        let words =
            |from: &Side, to: &Side| from.process.output_fd(STDOUT).filter(|_| to.inbox.is_empty());
        let to_read = [
            words(solution, interactor),
            words(interactor, solution),
            solution.process.output_fd(STDERR),
            interactor.process.output_fd(STDERR),
        ];
        let ready =
            link.wait(&to_read, &[solution.waiting_pipe(), interactor.waiting_pipe()], TICK)?;
        if ready[0] {
            interactor.inbox.extend_from_slice(solution.process.forward(STDOUT, link)?);
        }
        if ready[1] {
            solution.inbox.extend_from_slice(interactor.process.forward(STDOUT, link)?);
        }
        for (side, has_error) in [(solution, ready[2]), (interactor, ready[3])] {
            if has_error {
                side.process.forward(STDERR, link)?;
            }
            if !side.inbox.is_empty() {
                side.deliver();
            }
        }
        if ready[0] || ready[1] {
            (self.has_moved, self.quiet_looks) = (true, 0);
        }
        Ok(())
    }

    fn count(&mut self, ended: &sys::Ended) {
        let interactor = &mut self.interactor.process;
        if ended.pid == interactor.pid || interactor.watch.has_seen(ended.pid) {
            interactor.count(ended);
        } else {
            self.solution.process.count(ended);
        }
    }

    /// Charges each program with what it has used, and one of them with the time that both wait.
    fn look(&mut self) {
        if !self.solution.process.watch.is_due() {
            return;
        }
        let session = self.interactor.process.pid;
        let solution = tree::sample(|other| other != session);
        let interactor = tree::sample(|other| other == session);
        let is_quiet =
            !(solution.is_busy || interactor.is_busy || std::mem::take(&mut self.has_moved));
        let is_napping = is_quiet && interactor.is_napping();
        let waits_for_interactor = is_napping || self.solution.stop.is_some();
        if !solution.is_busy && (interactor.is_busy || waits_for_interactor) {
            self.solution.process.watch.excuse_this_wait();
        }
        self.solution.process.watch.look(&solution, is_quiet && !waits_for_interactor);
        self.interactor.process.watch.look(&interactor, is_quiet && waits_for_interactor);
        self.quiet_looks = if is_quiet && !is_napping { self.quiet_looks + 1 } else { 0 };
    }

    fn stop_what_is_over(&mut self) {
        let session = self.interactor.process.pid;
        for side in [&mut self.solution, &mut self.interactor] {
            if side.stop.is_none() && side.process.stop().is_some() {
                side.stop = side.process.stop();
                sys::kill(-side.process.pid);
                let is_interactor = side.process.pid == session;
                tree::kill_sessions(|other| (other == session) == is_interactor);
            }
        }
    }

    /// Ends the input of a program to which the other will say no more.
    ///
    /// If the other has not ended well, this waits until all is quiet. So a wrong guess is still
    /// judged when the solution crashes right after it.
    fn close_inputs(&mut self) {
        let is_quiet = self.quiet_looks >= QUIET_LOOKS;
        let close = |from: &Side, to: &mut Side| {
            let has_said_all = from.process.outputs[STDOUT].is_none() && to.inbox.is_empty();
            if has_said_all && (from.has_ended_well() || is_quiet) {
                to.process.stdin = None;
            }
        };
        close(&self.solution, &mut self.interactor);
        close(&self.interactor, &mut self.solution);
    }
}
