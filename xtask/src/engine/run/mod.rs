//! Runs programs under limits. All that depends on the platform is below this module.

mod job;
#[cfg(target_os = "linux")]
mod linux;
#[cfg(any(test, not(target_os = "linux")))]
#[cfg_attr(target_os = "linux", allow(dead_code, reason = "built here only to be tested"))]
mod portable;

pub use self::job::{CannotStart, End, Exchange, Job, Limits, Run, Speaker, Usage};
#[cfg(target_os = "linux")]
use self::linux as platform;
pub use self::platform::is_disk_full;
pub use self::platform::{
    clean_up_on_signal, memory_caveat, serve_if_helper, stack_caveat, yield_to_shutdown, Runner,
};
#[cfg(not(target_os = "linux"))]
use self::portable as platform;
use crate::support::parallel::Worker;

impl Worker for Runner {
    fn start() -> anyhow::Result<Self> {
        Self::start()
    }
}
