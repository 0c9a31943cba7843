//! Leaves out of a bundle's libraries what its solution does not use.
//!
//! Names decide most of it. They cannot tell `input.size()` from `grid.size()`, so the compiler is
//! then asked which methods and imports are still unused. It also checks each step: the result is
//! the last text that it accepted.

mod compiler;
mod mentions;
mod parts;
mod reach;

use std::path::Path;

use anyhow::Result;

/// What `solution` needs of `libraries`, which are the `mod` items that follow it. The compiler
/// works in the folder `scratch`.
pub fn prune(solution: &str, libraries: &str, scratch: &Path) -> Result<String> {
    let mut accepted = reach::reachable(solution, libraries, &[])?;
    let Some(mut unused) = compiler::unused(solution, &accepted, scratch) else {
        // If the whole fails too, the fault is the solution's, and `--check` will show it.
        let is_too_little = compiler::unused(solution, libraries, scratch).is_some();
        return Ok(if is_too_little { libraries.into() } else { accepted });
    };
    // What is unused on this machine may be needed on the judge's.
    if solution.contains("[cfg") || accepted.contains("[cfg") {
        return Ok(accepted);
    }
    loop {
        let smaller = reach::reachable(solution, &accepted, &unused)?;
        if smaller == accepted {
            return Ok(accepted);
        }
        match compiler::unused(solution, &smaller, scratch) {
            Some(still_unused) => (accepted, unused) = (smaller, still_unused),
            None => return Ok(accepted),
        }
    }
}
