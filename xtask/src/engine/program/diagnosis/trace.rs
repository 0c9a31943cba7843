//! What is read from the report that a failing program leaves on standard error, and helpers for
//! the readers of such reports.

use memchr::{memmem, memrchr};

pub const STACK_OVERFLOW: &str = "stack overflow: the recursion is endless or too deep, or a \
                                  local array is too large";

/// How much of a report is read. Endless recursion can make one of many megabytes.
const MOST_BYTES: usize = 64 << 10;

pub struct Trace {
    pub what: String,
    /// The lines that may name a place in the source, innermost first.
    pub stack: Vec<String>,
    pub is_stack_overflow: bool,
    /// Where the report starts, if it is that of a sanitizer or a panic.
    pub check_starts_at: Option<usize>,
}

impl Trace {
    pub fn new(what: &str, stack: &[String]) -> Self {
        const OVERFLOWS: [&str; 4] = [
            STACK_OVERFLOW,
            "RecursionError",
            "java.lang.StackOverflowError",
            "RangeError: Maximum call stack size",
        ];
        Self {
            what: what.trim().into(),
            stack: stack.into(),
            is_stack_overflow: OVERFLOWS.iter().any(|start| what.trim().starts_with(start)),
            check_starts_at: None,
        }
    }
}

/// The offset of the first line that has `words`, and the lines from that one on.
pub fn lines_from(stderr: &[u8], words: &str) -> Option<(usize, Vec<String>)> {
    let at = memmem::find(stderr, words.as_bytes())?;
    let start = memrchr(b'\n', &stderr[..at]).map_or(0, |end| end + 1);
    // A program may have printed a very long line, and left it unfinished.
    let start = if at - start > MOST_BYTES / 2 { at } else { start };
    Some((start, lines(&stderr[start..stderr.len().min(start + MOST_BYTES)])))
}

pub fn last_lines(stderr: &[u8]) -> Vec<String> {
    lines(&stderr[stderr.len().saturating_sub(MOST_BYTES)..])
}

fn lines(bytes: &[u8]) -> Vec<String> {
    String::from_utf8_lossy(bytes).lines().map(String::from).collect()
}
