//! Runs one program under limits. All that depends on the platform is below this module.

#[cfg(target_os = "linux")]
mod linux;
#[cfg(any(test, not(target_os = "linux")))]
#[cfg_attr(target_os = "linux", allow(dead_code, reason = "built here only to be tested"))]
mod portable;

use std::ffi::OsString;
use std::path::PathBuf;
use std::time::Duration;

#[cfg(target_os = "linux")]
use self::linux as platform;
pub use self::platform::{clean_up_on_signal, serve_if_helper, yield_to_shutdown, Runner};
#[cfg(not(target_os = "linux"))]
use self::portable as platform;

#[derive(Clone, Copy)]
pub struct Limits {
    /// CPU time.
    pub time: Duration,
    /// Resident memory, in bytes.
    pub memory: u64,
    /// Bytes on each of the two output streams.
    pub output: u64,
}

impl Limits {
    /// For a problem's own `generate` and `validate`, which no contest limit is about.
    pub const TOOL: Self =
        Self { time: Duration::from_secs(60), memory: 2 << 30, output: 256 << 20 };

    /// When a program that sleeps or blocks is ended.
    pub fn wall(self) -> Duration {
        self.time * 3 + Duration::from_millis(100)
    }
}

pub struct Job {
    /// The program and its arguments.
    pub command: Vec<OsString>,
    /// The file on standard input. `None` for an empty one.
    pub input: Option<PathBuf>,
    pub limits: Limits,
}

/// How a run ended.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(not(target_os = "linux"), allow(dead_code, reason = "only Linux has every limit"))]
pub enum End {
    Exit(i32),
    /// With the signal's name.
    Signal(String),
    TimeLimit,
    WallGuard,
    MemoryLimit,
    OutputLimit,
}

#[derive(Clone, Copy, Default)]
pub struct Usage {
    pub cpu: Duration,
    pub wall: Duration,
    /// Peak resident bytes; 0 where that is not measured.
    pub peak: u64,
}

pub struct Run {
    pub end: End,
    pub usage: Usage,
    pub stdout: Vec<u8>,
    pub stderr: Vec<u8>,
}
