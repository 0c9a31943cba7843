//! Reads the report that a failing program leaves on standard error: a panic of Rust, an uncaught
//! exception of Python, Java or Node, or the report of a C or C++ sanitizer or library.

use memchr::{memmem, memrchr};

const STACK_OVERFLOW: &str = "stack overflow: the recursion is endless or too deep, or a \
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
fn lines_from(stderr: &[u8], words: &str) -> Option<(usize, Vec<String>)> {
    let at = memmem::find(stderr, words.as_bytes())?;
    let start = memrchr(b'\n', &stderr[..at]).map_or(0, |end| end + 1);
    // A program may have printed a very long line, and left it unfinished.
    let start = if at - start > MOST_BYTES / 2 { at } else { start };
    Some((start, lines(&stderr[start..stderr.len().min(start + MOST_BYTES)])))
}

fn last_lines(stderr: &[u8]) -> Vec<String> {
    lines(&stderr[stderr.len().saturating_sub(MOST_BYTES)..])
}

fn lines(bytes: &[u8]) -> Vec<String> {
    String::from_utf8_lossy(bytes).lines().map(String::from).collect()
}

/// ```text
/// thread 'main' panicked at sol.rs:5:32:
/// attempt to subtract with overflow
/// stack backtrace:
///    3: main
///              at ./sol.rs:5:32
/// ```
pub fn panic(stderr: &[u8]) -> Option<Trace> {
    let (start, lines) = lines_from(stderr, " panicked at ")?;
    if !lines[0].starts_with("thread '") {
        return None;
    }
    let is_message = |line: &&str| {
        !line.is_empty() && !line.starts_with("stack backtrace:") && !line.starts_with("note: ")
    };
    let message: Vec<_> = lines[1..].iter().map(|it| it.trim()).take_while(is_message).collect();
    // A thread that waits for this one may panic in turn.
    let rest = lines[1..].iter().take_while(|line| !line.starts_with("thread '"));
    let frames = rest.filter(|line| line.trim_start().starts_with("at "));
    let stack: Vec<_> = [&lines[0]].into_iter().chain(frames).cloned().collect();
    Some(Trace { check_starts_at: Some(start), ..Trace::new(&message.join("; "), &stack) })
}

/// Rust prints no stack when that is full.
pub fn rust_stack_overflow(stderr: &[u8]) -> Option<Trace> {
    let (start, lines) = lines_from(stderr, " has overflowed its stack")?;
    let trace = Trace::new(STACK_OVERFLOW, &[]);
    lines[0].starts_with("thread '").then_some(Trace { check_starts_at: Some(start), ..trace })
}

/// The innermost frame comes last, and so does the exception that ended the program.
///
/// ```text
/// Traceback (most recent call last):
///   File "sol.py", line 2, in f
///     return int(x)
/// ValueError: invalid literal for int() with base 10: 'a'
/// ```
pub fn python(stderr: &[u8]) -> Option<Trace> {
    let start = memmem::rfind(stderr, b"Traceback (most recent call last):")?;
    let lines = last_lines(&stderr[start..]);
    let length = 1 + lines[1..].iter().position(|line| !line.starts_with(' '))?;
    let frames = lines[..length].iter().filter(|line| line.starts_with("  File \""));
    Some(Trace::new(&lines[length], &frames.rev().cloned().collect::<Vec<_>>()))
}

/// If one exception wraps another, the inner one tells what went wrong.
///
/// ```text
/// Exception in thread "main" java.lang.ExceptionInInitializerError
/// Caused by: java.lang.ArithmeticException: / by zero
///     at Main.<clinit>(Main.java:2)
/// ```
pub fn java(stderr: &[u8]) -> Option<Trace> {
    const OPENING: &str = "Exception in thread \"";
    let (_, lines) = lines_from(stderr, OPENING)?;
    let mut what = lines[0].split_once(OPENING)?.1.split_once("\" ")?.1;
    let (mut stack, mut outer) = (Vec::new(), Vec::new());
    for line in lines[1..].iter().take_while(|line| !line.starts_with(OPENING)) {
        if let Some(cause) = line.strip_prefix("Caused by: ") {
            what = cause;
            outer = [std::mem::take(&mut stack), outer].concat();
        } else if line.starts_with("\tat ") {
            stack.push(line.clone());
        }
    }
    Some(Trace::new(what, &[stack, outer].concat()))
}

/// A thrown text or number has only the first four of these lines, and itself.
///
/// ```text
/// sol.js:2
///   return a.b.c;
///              ^
///
/// TypeError: Cannot read properties of undefined (reading 'c')
///     at f (sol.js:2:14)
/// ```
pub fn node(stderr: &[u8]) -> Option<Trace> {
    let lines = last_lines(stderr);
    let is_frame = |line: &String| line.starts_with("    at ");
    if let Some(last) = lines.iter().rposition(is_frame) {
        let above = lines[..last].iter().rposition(|line| !is_frame(line))?;
        // A message may have several lines, and the first of them names the kind of error.
        let names_error = |line: &&String| line.split(':').next().unwrap_or("").contains("Error");
        let what = lines[..=above].iter().rfind(names_error).unwrap_or(&lines[above]);
        return Some(Trace::new(what, &lines[above + 1..=last]));
    }
    let carets = lines.iter().rposition(|line| line.trim() == "^")?;
    let what = lines[carets + 1..].iter().find(|line| !line.is_empty())?;
    Some(Trace::new(what, &lines[carets.checked_sub(2)?..carets - 1]))
}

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
