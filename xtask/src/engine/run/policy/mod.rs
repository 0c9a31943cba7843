//! Decides how a run ends, in the same way on every system.
//!
//! [`side`] says which limit one program has passed. This file watches a program that runs alone, and
//! says which of two programs in a dialogue failed first.

mod side;

use std::time::{Duration, Instant};

use anyhow::Result;
use serde::{Deserialize, Serialize};

pub use self::side::{as_written_on_linux, Listener};
use self::side::{Side, TICK};
use crate::engine::run::job::{End, Job, Speaker, Usage};
use crate::engine::run::platform::{Platform, Stream};

/// How long to wait for the pipes to close once the programs are killed. They stay open only if a
/// process has escaped with one.
const PATIENCE_FOR_PIPES: Duration = Duration::from_secs(1);

#[derive(Clone, Copy)]
pub struct Request<'a> {
    pub solution: &'a Job,
    /// The interactor, and the exit statuses with which it ends well.
    pub interactor: Option<(&'a Job, &'a [i32])>,
}

#[derive(Default, Serialize, Deserialize)]
pub struct Summary {
    /// The solution's ending, and then the interactor's if there is one.
    pub endings: Vec<(End, Usage)>,
    pub interactor_failed_first: bool,
}

/// Runs what is requested, and passes its output to `listener`. No process is left afterwards.
pub fn supervise(
    platform: &mut impl Platform,
    request: Request,
    listener: &mut impl Listener,
) -> Result<Summary> {
    let summary = run(platform, request, listener);
    if summary.is_err() {
        platform.kill_all();
    }
    summary
}

fn run<P: Platform>(
    platform: &mut P,
    request: Request,
    listener: &mut impl Listener,
) -> Result<Summary> {
    let Request { solution, interactor } = request;
    let mut summary = Summary::default();
    let mut sides = Vec::new();
    if let Some((interactor, accepts)) = interactor {
        sides.push(Side::start_in_dialogue(platform, Speaker::Solution, solution)?);
        sides.push(Side::start_in_dialogue(platform, Speaker::Interactor, interactor)?);
        summary.interactor_failed_first = hold(platform, &mut sides, accepts, listener)?;
    } else {
        sides.push(Side::start_alone(platform, solution)?);
        watch_alone(platform, &mut sides[0], listener)?;
    }

    let mut events = platform.kill_all();
    let killed = Instant::now();
    let mut is_late = false;
    loop {
        for event in events {
            sides[event.speaker() as usize].take(event, listener)?;
        }
        if is_late || !sides.iter().any(Side::has_more_to_say) {
            break;
        }
        is_late = killed.elapsed() > PATIENCE_FOR_PIPES;
        events = platform.wait([false; 2], TICK)?;
    }
    for side in sides {
        summary.endings.push(side.finish::<P>()?);
    }
    Ok(summary)
}

/// Returns when the program has ended, or has passed a limit.
fn watch_alone(
    platform: &mut impl Platform,
    side: &mut Side,
    listener: &mut impl Listener,
) -> Result<()> {
    while !side.stop_if_over() {
        for event in platform.wait([false; 2], TICK)? {
            side.take(event, listener)?;
        }
        if side.watch.is_due() {
            let [sample, _] = platform.sample();
            side.watch.look(&sample, !sample.is_busy());
        }
    }
    Ok(())
}

/// After this many looks at which nothing moved, both programs are taken to be waiting.
const QUIET_LOOKS: u32 = 3;

const SOLUTION: usize = Speaker::Solution as usize;
const INTERACTOR: usize = Speaker::Interactor as usize;

/// Each array is indexed by speaker.
struct Dialogue<'a, 'job, P> {
    platform: &'a mut P,
    sides: &'a mut [Side<'job>],
    /// The exit statuses with which each ends well.
    good_statuses: [&'a [i32]; 2],
    is_input_closed: [bool; 2],
    /// Whether either has said something since the last look.
    has_moved: bool,
    quiet_looks: u32,
}

/// Carries what a solution and an interactor print to each other.
///
/// Joining them by pipes would be simpler, but then one's death kills the other, and which of them
/// failed first is a race. Here a program learns of the other's end only after the judge has.
///
/// The two talk until the outcome is decided. Returns whether the interactor failed before
/// it could know that the solution had.
pub fn hold(
    platform: &mut impl Platform,
    sides: &mut [Side],
    accepts: &[i32],
    listener: &mut impl Listener,
) -> Result<bool> {
    let mut dialogue = Dialogue {
        platform,
        sides,
        good_statuses: [&[0], accepts],
        is_input_closed: [false; 2],
        has_moved: false,
        quiet_looks: 0,
    };
    while !dialogue.is_decided() {
        dialogue.carry(listener)?;
        dialogue.look();
        dialogue.kill_what_is_over();
        dialogue.close_inputs();
    }
    Ok(dialogue.has_failed(INTERACTOR) && !dialogue.interactor_may_know_of_failure())
}

impl<P: Platform> Dialogue<'_, '_, P> {
    fn has_ended_well(&self, side: usize) -> bool {
        let good = self.good_statuses[side];
        matches!(&self.sides[side].stop, Some(End::Exit(status)) if good.contains(status))
    }

    fn has_failed(&self, side: usize) -> bool {
        self.sides[side].stop.is_some() && !self.has_ended_well(side)
    }

    fn interactor_may_know_of_failure(&self) -> bool {
        self.has_failed(SOLUTION) && self.is_input_closed[INTERACTOR]
    }

    fn is_decided(&self) -> bool {
        let both_ended = self.sides.iter().all(|side| side.stop.is_some());
        // A solution that waited in vain may have waited for an interactor that hangs. So the
        // dialogue goes on, to see whether the end of its input wakes the interactor.
        let interactor_may_hang = self.sides[SOLUTION].stop == Some(End::WallGuard);
        both_ended
            || self.has_failed(INTERACTOR)
            || (self.interactor_may_know_of_failure() && !interactor_may_hang)
    }

    /// Waits a tick at most, and passes on what either has said.
    fn carry(&mut self, listener: &mut impl Listener) -> Result<()> {
        // A program whose words are not being read has to wait, as it would on a pipe.
        let paused = Speaker::BOTH.map(|speaker| self.platform.has_unsent(speaker.other()));
        for event in self.platform.wait(paused, TICK)? {
            let speaker = event.speaker();
            let words = self.sides[speaker as usize].take(event, listener)?;
            if !words.is_empty() {
                self.platform.send(speaker.other(), &words);
                (self.has_moved, self.quiet_looks) = (true, 0);
            }
        }
        Ok(())
    }

    /// Charges each program with what it has used, and one of them with the time that both wait.
    fn look(&mut self) {
        if !self.sides[SOLUTION].watch.is_due() {
            return;
        }
        let [solution, interactor] = self.platform.sample();
        let has_moved = std::mem::take(&mut self.has_moved);
        let is_quiet = !(solution.is_busy() || interactor.is_busy() || has_moved);
        let is_napping = is_quiet && self.platform.is_napping(&interactor);
        let waits_for_interactor = is_napping || self.sides[SOLUTION].stop.is_some();
        if !solution.is_busy() && (interactor.is_busy() || waits_for_interactor) {
            self.sides[SOLUTION].watch.excuse_this_wait();
        }
        self.sides[SOLUTION].watch.look(&solution, is_quiet && !waits_for_interactor);
        self.sides[INTERACTOR].watch.look(&interactor, is_quiet && waits_for_interactor);
        self.quiet_looks = if is_quiet && !is_napping { self.quiet_looks + 1 } else { 0 };
    }

    fn kill_what_is_over(&mut self) {
        for side in self.sides.iter_mut() {
            if side.stop.is_none() && side.stop_if_over() {
                self.platform.kill(side.speaker);
            }
        }
    }

    /// Ends the input of a program to which the other will say no more.
    ///
    /// If the other has not ended well, this waits until all is quiet. So a wrong guess is still
    /// judged when the solution crashes right after it.
    ///
    /// The interactor's input ends only when the solution has, as in problemtools and BAPCtools. A
    /// solution that closes its output and then crashes or hangs gets the verdict for that.
    fn close_inputs(&mut self) {
        let is_quiet = self.quiet_looks >= QUIET_LOOKS;
        for to in Speaker::BOTH {
            let from = to.other() as usize;
            let has_said_all =
                !self.sides[from].is_open[Stream::Output as usize] && !self.platform.has_unsent(to);
            let may_be_told = to == Speaker::Solution || self.sides[SOLUTION].stop.is_some();
            if has_said_all && may_be_told && (self.has_ended_well(from) || is_quiet) {
                self.platform.close_input(to);
                self.is_input_closed[to as usize] = true;
            }
        }
    }
}
