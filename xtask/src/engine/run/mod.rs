//! Runs programs under limits.
//!
//! [`policy`] decides how a run ends, in the same way on every system. It asks the system only for
//! the few things that [`platform`] lists. `unix` and `windows` each supply those.

mod job;
mod platform;
mod policy;
mod record;
mod runner;
#[cfg(unix)]
mod unix;
#[cfg(windows)]
mod windows;

pub use self::job::{CannotStart, End, Exchange, Job, Limits, Run, Speaker, Usage};
pub use self::policy::as_written_on_linux;
pub use self::runner::Runner;
pub use self::system::{
    clean_up_on_signal, is_disk_full, memory_caveat, serve_if_helper, stack_caveat,
    yield_to_shutdown,
};
#[cfg(unix)]
use self::unix as system;
#[cfg(windows)]
use self::windows as system;
