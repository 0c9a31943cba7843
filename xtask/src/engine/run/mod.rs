//! Runs programs under limits.
//!
//! [`policy`] decides how a run ends, in the same way on every system. It asks the system only for
//! the few things that [`platform`] lists. `unix` and `windows` each supply those.
//! [`confinement`] says what a program may reach while it runs.

mod confinement;
mod job;
mod platform;
mod policy;
mod runner;
#[cfg(unix)]
mod unix;
#[cfg(windows)]
mod windows;

pub use self::confinement::{tells_of_denial, Access, Confinement, MOST_PROCESSES};
pub use self::job::{CannotStart, End, Environment, Exchange, Job, Limits, Run, Speaker, Usage};
pub use self::policy::as_written_on_linux;
pub use self::runner::Runner;
pub use self::system::{
    clean_up_on_signal, is_disk_full, memory_caveat, serve_if_helper, stack_caveat,
    users_library_path, why_not_confinable, yield_to_shutdown,
};
#[cfg(unix)]
use self::unix as system;
#[cfg(windows)]
use self::windows as system;
