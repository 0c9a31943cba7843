//! The helper process: takes requests from the judge and runs them, one at a time.

use std::io;

use super::link::Link;
use super::process::Process;
use super::watch::TICK;
use super::wire::{self, Request};
use super::{dialogue, sys, tree};
use crate::engine::run::job::{CannotStart, Speaker};

/// Serves until the judge's pipe closes. The caller must then end what is still running.
pub fn serve() -> io::Result<()> {
    sys::adopt_orphans()?;
    let mut link = Link::open()?;
    loop {
        let request = wire::receive_request(&mut link.requests)?;
        match run(&request, &mut link) {
            Ok(sent) => sent?,
            Err(failure) => {
                tree::kill_all();
                wire::send_failure(&mut link.replies, &failure)?;
            }
        }
    }
}

fn run(request: &Request, link: &mut Link) -> Result<io::Result<()>, CannotStart> {
    let solution =
        Process::start(&request.solution, Speaker::Solution, request.interactor.is_some())?;
    Ok(match &request.interactor {
        Some((job, accepts)) => {
            let interactor = Process::start(job, Speaker::Interactor, true)?;
            dialogue::supervise(solution, interactor, *accepts, link)
        }
        None => supervise(solution, link),
    })
}

fn supervise(mut process: Process, link: &mut Link) -> io::Result<()> {
    while process.stop().is_none() {
        process.forward_both(link, TICK)?;
        while let Ok(Some(ended)) = sys::reap() {
            process.count(&ended);
        }
        if process.watch.is_due() {
            let sample = tree::sample(|_| true);
            process.watch.look(&sample, !sample.is_busy);
        }
    }
    let stop = process.stop();
    // The group goes at once, however fast it forks. Then go those that have left it.
    sys::kill(-process.pid);
    tree::kill_all().iter().for_each(|ended| process.count(ended));
    process.drain(link)?;
    process.report(stop, link)?;
    wire::send_done(&mut link.replies, false)
}
