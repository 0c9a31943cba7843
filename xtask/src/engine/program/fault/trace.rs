//! Reads the report that a failing program leaves on standard error. Each kind has one reader.
//!
//! Only a report of a known shape is read. A line such as `sol.cpp:12: x = 3`, which the program
//! printed for its author, blames nobody.

use memchr::{memmem, memrchr};

use super::sanitizer;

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
    pub fn read(stderr: &[u8]) -> Option<Self> {
        let readers = [failed_check, python, java, node, sanitizer::failed_assert];
        readers.iter().find_map(|read| read(stderr))
    }

    pub(super) fn new(what: &str, stack: &[String]) -> Self {
        const OVERFLOWS: [&str; 4] = [
            sanitizer::STACK_OVERFLOW,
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

/// Whether a sanitizer or a panic has spoken. The program may still exit as if all were well.
pub fn has_failed_a_check(stderr: &[u8]) -> bool {
    failed_check(stderr).is_some()
}

fn failed_check(stderr: &[u8]) -> Option<Trace> {
    let readers = [sanitizer::undefined_behaviour, sanitizer::address, panic, rust_stack_overflow];
    readers.iter().filter_map(|read| read(stderr)).min_by_key(|trace| trace.check_starts_at)
}

/// The offset of the first line that has `words`, and the lines from that one on.
pub(super) fn lines_from(stderr: &[u8], words: &str) -> Option<(usize, Vec<String>)> {
    let at = memmem::find(stderr, words.as_bytes())?;
    let start = memrchr(b'\n', &stderr[..at]).map_or(0, |end| end + 1);
    // A program may have printed a very long line, and left it unfinished.
    let start = if at - start > MOST_BYTES / 2 { at } else { start };
    Some((start, lines(&stderr[start..stderr.len().min(start + MOST_BYTES)])))
}

pub(super) fn last_lines(stderr: &[u8]) -> Vec<String> {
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
fn panic(stderr: &[u8]) -> Option<Trace> {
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
fn rust_stack_overflow(stderr: &[u8]) -> Option<Trace> {
    let (start, lines) = lines_from(stderr, " has overflowed its stack")?;
    let trace = Trace::new(sanitizer::STACK_OVERFLOW, &[]);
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
fn python(stderr: &[u8]) -> Option<Trace> {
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
fn java(stderr: &[u8]) -> Option<Trace> {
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
fn node(stderr: &[u8]) -> Option<Trace> {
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
