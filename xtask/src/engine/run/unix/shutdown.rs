//! What the judge does on Ctrl-C or SIGTERM.

use std::sync::Mutex;

use anyhow::Result;
use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::iterator::Signals;

use super::family::Family;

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
