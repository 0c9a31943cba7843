//! Decides how a run ends, in the same way on every system.
//!
//! [`watch`] says which limit was passed. [`dialogue`] says which of two programs failed first.

mod dialogue;
mod line_ends;
mod side;
mod watch;

use std::time::{Duration, Instant};

use anyhow::Result;

pub use self::line_ends::as_written_on_linux;
pub use self::side::Listener;
use self::side::Side;
use self::watch::TICK;
use super::job::{End, Job, Speaker, Usage};
use super::platform::Platform;

/// How long to wait for the pipes to close once the programs are killed. They stay open only if a
/// process has escaped with one.
const PATIENCE_FOR_PIPES: Duration = Duration::from_secs(1);

#[derive(Clone, Copy)]
pub struct Request<'a> {
    pub solution: &'a Job,
    /// The interactor, and the exit statuses with which it ends well.
    pub interactor: Option<(&'a Job, &'a [i32])>,
}

#[derive(Default)]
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
        summary.interactor_failed_first = dialogue::hold(platform, &mut sides, accepts, listener)?;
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
