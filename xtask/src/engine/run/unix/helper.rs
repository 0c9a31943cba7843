//! The helper process: takes requests from the judge and runs them, one at a time.

use std::fs::File;
use std::io::{self, BufWriter};
use std::os::fd::AsFd;

use super::host::Host;
use super::wire::{self, Replies};
use crate::engine::run::policy;

pub const HELPER_FLAG: &str = "--internal-helper";

/// In a helper process, does the helper's work and exits.
pub fn serve_if_helper() {
    if std::env::args_os().nth(1).is_some_and(|first| first == HELPER_FLAG) {
        std::process::exit(serve().is_err().into());
    }
}

/// Serves until the judge's pipe closes, or a signal asks the helper to end.
fn serve() -> io::Result<()> {
    let mut host = Host::open()?;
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
