//! Reads the reports of C and C++ programs: those of the sanitizers, and of the library's checks.

use super::trace::{last_lines, lines_from, Trace, STACK_OVERFLOW};

/// The address sanitizer's names for faults, in plain words. `{access}` is a read or a write.
const MEANINGS: [(&str, &str); 12] = [
    ("heap-buffer-overflow", "{access} outside an array on the heap"),
    ("stack-buffer-overflow", "{access} outside a local array"),
    ("stack-buffer-underflow", "{access} outside a local array"),
    ("dynamic-stack-buffer-overflow", "{access} outside a local array"),
    ("global-buffer-overflow", "{access} outside a global array"),
    ("heap-use-after-free", "{access} of memory that was freed, as when a vector has grown"),
    ("stack-use-after-scope", "{access} of a variable whose block has ended"),
    ("stack-use-after-return", "{access} of a variable whose function has returned"),
    ("SEGV", "{access} at a bad address"),
    ("FPE", "a division by zero, or one that overflows"),
    ("requested", "it asks for far more memory than there is"),
    ("stack-overflow", STACK_OVERFLOW),
];

/// ```text
/// sol.cpp:25:34: runtime error: division by zero
///     #0 0x55e8638aaeb8 in main /home/ada/sol.cpp:25
/// ```
pub fn undefined_behaviour(stderr: &[u8]) -> Option<Trace> {
    const MARK: &str = ": runtime error: ";
    let (start, lines) = lines_from(stderr, MARK)?;
    let (place, what) = lines[0].split_once(MARK)?;
    if !place.ends_with(|c: char| c.is_ascii_digit()) {
        return None;
    }
    let stack = [vec![place.into()], first_stack(&lines)].concat();
    Some(Trace { check_starts_at: Some(start), ..Trace::new(what, &stack) })
}

/// ```text
/// ==23368==ERROR: AddressSanitizer: heap-buffer-overflow on address 0x604000000078 at pc ...
/// WRITE of size 4 at 0x604000000078 thread T0
///     #0 0x55c5d666a179 in main /home/ada/sol.cpp:28
/// ```
pub fn address(stderr: &[u8]) -> Option<Trace> {
    const MARK: &str = "ERROR: AddressSanitizer: ";
    let (mut start, lines) = lines_from(stderr, MARK)?;
    let message = lines[0].split_once(MARK)?.1;
    let kind = message.split(' ').next()?;
    let says = |word| lines.iter().take(3).any(|line| line.contains(word));
    let access = if says("WRITE") { "a write" } else { "a read" };
    let mut what = match MEANINGS.iter().find(|(name, _)| *name == kind) {
        Some((_, meaning)) => meaning.replace("{access}", access),
        None => message.split([':', '(']).next()?.split(" on 0x").next()?.into(),
    };
    for banner in ["=\n", "DEADLYSIGNAL\n"] {
        if stderr[..start].ends_with(banner.as_bytes()) {
            start = memchr::memrchr(b'\n', &stderr[..start - 1]).map_or(0, |end| end + 1);
        }
    }
    // The library stops a program with `abort`, after it has printed the reason.
    if kind == "ABRT" {
        (start, what) = why_it_aborted(&stderr[..start]).unwrap_or((start, "it aborted".into()));
    }
    Some(Trace { check_starts_at: Some(start), ..Trace::new(&what, &first_stack(&lines)) })
}

/// Later stacks tell where the memory was allocated or freed.
fn first_stack(lines: &[String]) -> Vec<String> {
    let is_frame = |line: &&String| line.trim_start().starts_with('#');
    lines.iter().skip_while(|line| !is_frame(line)).take_while(is_frame).cloned().collect()
}

/// Finds the library's last words in `stderr`. Gives their offset, and their gist in one line.
fn why_it_aborted(stderr: &[u8]) -> Option<(usize, String)> {
    const THROWN: &str = "terminate called after throwing an instance of ";
    if let Some((start, lines)) = lines_from(stderr, THROWN) {
        let kind = lines[0].split_once(THROWN)?.1.trim_matches('\'');
        let message = lines.get(1).and_then(|line| line.strip_prefix("  what(): "));
        let message = message.map(|it| format!(": {}", it.trim())).unwrap_or_default();
        return Some((start, format!("uncaught {kind}{message}")));
    }
    // This is the debug mode of GCC's containers, which a source may turn on for itself.
    if let Some((at, lines)) = lines_from(stderr, "In function:\n") {
        let error = lines.iter().skip_while(|line| !line.starts_with("Error: "));
        let words: Vec<_> = error.map(|it| it.trim()).take_while(|it| !it.is_empty()).collect();
        let what = words.join(" ").strip_prefix("Error: ")?.trim_end_matches('.').to_owned();
        let start = memchr::memrchr(b'\n', stderr[..at].trim_ascii_end()).map_or(0, |end| end + 1);
        return Some((start, what.replace("singular iterator", "dangling (singular) iterator")));
    }
    let (start, lines) = lines_from(stderr, ": Assertion ")?;
    let what = assertion(&lines[0])?;
    // The library opens its condition with a straight quote, and the user's `assert` does not.
    match what.strip_prefix("Assertion '").and_then(|rest| rest.strip_suffix("' failed")) {
        Some("__n < this->size()") => Some((start, "an index past the end of a container".into())),
        Some("!this->empty()") => Some((start, "an element of an empty container".into())),
        Some(condition) => Some((start, format!("the library's check failed: {condition}"))),
        None => Some((start, what.into())),
    }
}

/// A failed `assert` names its line even with no sanitizer.
///
/// ```text
/// program: sol.cpp:27: int main(): Assertion `k < 3' failed.
/// ```
pub fn failed_assert(stderr: &[u8]) -> Option<Trace> {
    let line = last_lines(stderr).pop()?;
    Some(Trace::new(assertion(&line)?, std::slice::from_ref(&line)))
}

fn assertion(line: &str) -> Option<&str> {
    line[line.find(": Assertion ")? + 2..].strip_suffix('.')
}

/// What the address sanitizer said, if it could not start. That is no fault of the program.
pub fn why_it_cannot_start(stderr: &[u8]) -> Option<String> {
    const SIGNS: [&str; 3] = [
        "ReserveShadowMemoryRange failed",
        "Shadow memory range interleaves",
        "error while loading shared libraries",
    ];
    SIGNS.iter().find_map(|words| lines_from(stderr, words)?.1.into_iter().next())
}
