//! What the judge does on Ctrl-C, or when its console is closed.

use std::io;
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError, Weak};

use anyhow::Result;
use windows_sys::Win32::Foundation::STATUS_CONTROL_C_EXIT;

use super::sys::{self, JobObject};

/// The jobs that may have processes. This is locked at Ctrl-C, and stays locked until the end.
static JOBS: Mutex<Vec<Weak<JobObject>>> = Mutex::new(Vec::new());
static TIDY: OnceLock<fn()> = OnceLock::new();

fn jobs() -> MutexGuard<'static, Vec<Weak<JobObject>>> {
    JOBS.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Calls `start`, which puts a process into `job`, at a time when no clean-up can miss it.
pub fn start_in<T>(job: &Arc<JobObject>, start: impl FnOnce() -> io::Result<T>) -> io::Result<T> {
    let mut jobs = jobs();
    jobs.retain(|job| job.strong_count() > 0);
    jobs.push(Arc::downgrade(job));
    start()
}

/// On Ctrl-C, ends all that the runners have started, calls `tidy`, and only then ends.
pub fn clean_up_on_signal(tidy: fn()) -> Result<()> {
    TIDY.get_or_init(|| tidy);
    Ok(sys::on_console_event(clean_up)?)
}

/// Windows calls this on a new thread.
extern "system" fn clean_up(_event: u32) -> i32 {
    let jobs = jobs();
    // A folder cannot be removed while a process runs in it.
    jobs.iter().filter_map(Weak::upgrade).for_each(|job| job.kill_and_wait());
    if let Some(tidy) = TIDY.get() {
        tidy();
    }
    std::process::exit(STATUS_CONTROL_C_EXIT)
}

/// Never returns once a clean-up has begun, so that the errors which it causes are not reported.
pub fn yield_to_shutdown() {
    drop(jobs());
}
