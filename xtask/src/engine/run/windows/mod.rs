//! The runner's platform on Windows.
//!
//! Each program runs in a job object, which holds all that the program starts. Windows kills a
//! job's processes when its last handle closes, so they end even if the judge is killed.

mod host;
mod shutdown;
mod sys;
mod table;

use std::ffi::OsString;

use anyhow::Result;

use self::host::Host;
pub use self::shutdown::{clean_up_on_signal, yield_to_shutdown};
pub use self::sys::is_disk_full;
use crate::engine::run::policy;
use crate::engine::run::policy::{Listener, Request, Summary};

/// Windows needs no helper process.
pub fn serve_if_helper() {}

/// A program's stack is fixed when it is linked, by a flag in `languages.toml`.
pub fn stack_caveat(_memory: u64) -> Option<String> {
    None
}

pub fn memory_caveat() -> Option<String> {
    None
}

pub fn why_not_confinable() -> Option<&'static str> {
    Some("the judge confines programs only on Linux")
}

/// Windows finds libraries through `PATH`.
pub fn users_library_path() -> Option<OsString> {
    None
}

pub struct Supervisor;

impl Supervisor {
    pub fn start() -> Result<Self> {
        sys::open_no_dialogs();
        Ok(Self)
    }

    pub fn supervise(&mut self, request: Request, listener: &mut impl Listener) -> Result<Summary> {
        let summary = policy::supervise(&mut Host::default(), request, listener);
        // A program that was killed by Ctrl-C must get no verdict.
        yield_to_shutdown();
        summary
    }
}
