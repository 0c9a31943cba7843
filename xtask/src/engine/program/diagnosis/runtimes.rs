//! Reads a panic of Rust, and an uncaught exception of Python, Java or Node.

use memchr::memmem;

use super::trace::{last_lines, lines_from, Trace, STACK_OVERFLOW};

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
