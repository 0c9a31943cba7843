//! A language's own checks, such as the sanitizers of C++ and the overflow checks of Rust.
//!
//! They make a program slower and larger, so a solution is built with them only on request, and
//! then runs under wider limits.

use crate::engine::run::Limits;

/// How many times the time limit a program with checks may take.
pub const TIME_FACTOR: u32 = 10;
/// How many times the memory limit a program with checks may take.
pub const MEMORY_FACTOR: u64 = 4;

#[derive(Clone, Debug, Default)]
pub struct Checks {
    /// The words that turn them on, at the end of the compiler's command.
    pub flags: Vec<String>,
    /// The variables that a program with checks runs with.
    pub environment: Vec<(String, String)>,
    pub are_on: bool,
}

impl Checks {
    /// Whether the language has any. Python, for one, checks all that it can in every run.
    pub fn exist(&self) -> bool {
        !self.flags.is_empty() || !self.environment.is_empty()
    }

    /// The limits that a program runs under, where it would otherwise have `limits`.
    pub(super) fn ease(&self, limits: Limits) -> Limits {
        // The address sanitizer follows no larger stack than this.
        const MOST_STACK: u64 = 1 << 30;
        if !self.are_on {
            return limits;
        }
        let memory = limits.memory.saturating_mul(MEMORY_FACTOR);
        // Endless recursion must fill the stack before it fills the memory, or no line is named.
        let stack = Some((memory / 2).min(MOST_STACK));
        Limits { time: limits.time * TIME_FACTOR, memory, stack, ..limits }
    }
}
