//! Picks the warnings about the user's own files out of a compiler's message.

use super::{OwnFiles, SourceLine};

#[derive(Clone)]
pub struct Warning {
    pub line: SourceLine,
    pub what: String,
}

/// GCC writes `FILE:3:5: warning: WHAT`. Rust writes `warning: WHAT`, and the place below that.
pub fn read_warnings(message: &[u8], files: &OwnFiles) -> Vec<Warning> {
    let message = String::from_utf8_lossy(message);
    let lines: Vec<_> = message.lines().collect();
    let mut warnings: Vec<Warning> = Vec::new();
    for (index, line) in lines.iter().enumerate() {
        let Some((before, what)) = line.split_once("warning: ") else { continue };
        let place = if before.is_empty() { lines.get(index + 1).unwrap_or(&"") } else { before };
        let Some(line) = files.named_in(place).and_then(|place| files.line(place)) else {
            continue;
        };
        // A template or a header is compiled more than once, and warned of each time.
        let is_same = |other: &Warning| {
            (&other.line.path, other.line.number, &*other.what) == (&line.path, line.number, what)
        };
        if !warnings.iter().any(is_same) {
            warnings.push(Warning { line, what: what.into() });
        }
    }
    warnings
}
