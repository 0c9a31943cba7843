//! The runner's platform on Linux, macOS and other Unix systems.
//!
//! A runner hands each job to a helper process, a second copy of this program, which starts the
//! programs and watches them. That buys three things:
//!
//! - A child's `ru_maxrss` starts from the memory of the process it was forked from. The helper
//!   stays small, so the figure is the program's own.
//! - Every child of a helper belongs to the present case.
//! - If the judge dies, however rudely, the helper sees its pipe close and cleans up.
//!
//! [`family`] says how a program's processes are found, which is where the systems differ.
//! [`sandbox`] confines a program, which only Linux can do.

mod family;
mod helper;
mod host;
#[cfg_attr(
    not(all(target_os = "linux", any(target_arch = "x86_64", target_arch = "aarch64"))),
    path = "sandbox/other.rs"
)]
mod sandbox;
mod sys;
#[cfg_attr(target_os = "linux", path = "table/linux.rs")]
#[cfg_attr(target_os = "macos", path = "table/macos.rs")]
#[cfg_attr(not(any(target_os = "linux", target_os = "macos")), path = "table/other.rs")]
mod table;
mod wire;

use self::family::Family;
pub use self::family::{clean_up_on_signal, yield_to_shutdown};
pub use self::helper::{serve_if_helper, users_library_path, Supervisor};
pub use self::sys::is_disk_full;
pub use self::table::memory_caveat;
use crate::support::text::mib;

/// Why programs cannot be confined here, if they cannot.
pub fn why_not_confinable() -> Option<&'static str> {
    let is_plain = Family::chosen() == Family::Group;
    sandbox::obstacle().or(is_plain.then_some("XTASK_RUNNER chooses the runner of other systems"))
}

/// Says so if programs cannot have a stack of `memory` bytes here.
pub fn stack_caveat(memory: u64) -> Option<String> {
    // On macOS the hard limit is always low, and a linker flag in `languages.toml` gets round it.
    if cfg!(target_os = "macos") {
        return None;
    }
    let hard = sys::hard_stack_limit().ok().filter(|&hard| hard < memory)?;
    Some(format!(
        "the hard stack limit here (ulimit -Hs) is {} MiB, below the memory limit of {} MiB, so \
         deep recursion may get RE",
        mib(hard),
        mib(memory)
    ))
}
