//! Finds the line of the user's own source at which a program failed, or of which its
//! compiler warned.
//!
//! `sanitizer` and `runtimes` read the report that the program left on standard error. That gives
//! the lines of a stack, innermost first. `own_files` tells which of those lines name one of the
//! user's files, and not one of a library's. The first such line is the faulty one.
//!
//! Only a report of a known shape is read. A line such as `sol.cpp:12: x = 3`, which the program
//! printed for its author, blames nobody.

mod own_files;
mod runtimes;
mod sanitizer;
mod trace;

use std::cmp::Reverse;
use std::path::PathBuf;

pub use self::own_files::{OwnFile, OwnFiles};
pub use self::sanitizer::why_it_cannot_start;
use self::trace::Trace;

/// How many of the calls that led to a fault are kept.
const MOST_CALLERS: usize = 3;

/// A line of the user's own source.
#[derive(Clone)]
pub struct SourceLine {
    /// The file's name within the program. It says nothing of this machine.
    pub name: PathBuf,
    /// Where the user keeps the file.
    pub path: PathBuf,
    pub number: usize,
    pub text: Vec<u8>,
}

/// What went wrong in a run, and where.
pub struct Diagnosis {
    pub what: String,
    /// The faulty line, and then the lines that called it. Empty if the trace names no line.
    pub lines: Vec<SourceLine>,
    /// Where the report of a sanitizer or a panic starts on standard error. What comes before
    /// that, the program printed itself.
    pub check_starts_at: Option<usize>,
}

impl Diagnosis {
    pub(super) fn read(stderr: &[u8], files: &OwnFiles) -> Option<Self> {
        let trace = read_trace(stderr)?;
        let mut places: Vec<_> = trace.stack.iter().filter_map(|it| files.named_in(it)).collect();
        if trace.is_stack_overflow {
            // The stack may run out at any line. The line that fills it is the recursive call.
            let count = |place| places.iter().filter(|other| *other == place).count();
            let most_repeated = places.iter().min_by_key(|place| Reverse(count(*place)));
            places = Vec::from_iter(most_repeated.copied());
        }
        let mut distinct = Vec::new();
        for place in places {
            if !distinct.contains(&place) && distinct.len() <= MOST_CALLERS {
                distinct.push(place);
            }
        }
        let lines: Vec<_> = distinct.into_iter().filter_map(|place| files.line(place)).collect();
        Some(Self { what: trace.what, lines, check_starts_at: trace.check_starts_at })
    }

    /// Names each file by its whole path, for a report that is read on this machine.
    pub fn name_files_by_path(&mut self) {
        for line in &mut self.lines {
            line.name = line.path.clone();
        }
    }
}

fn read_trace(stderr: &[u8]) -> Option<Trace> {
    let readers =
        [failed_check, runtimes::python, runtimes::java, runtimes::node, sanitizer::failed_assert];
    readers.iter().find_map(|read| read(stderr))
}

/// Whether `stderr` has the report of a sanitizer or a panic.
pub fn has_failed_a_check(stderr: &[u8]) -> bool {
    failed_check(stderr).is_some()
}

fn failed_check(stderr: &[u8]) -> Option<Trace> {
    let readers = [
        sanitizer::undefined_behaviour,
        sanitizer::address,
        runtimes::panic,
        runtimes::rust_stack_overflow,
    ];
    readers.iter().filter_map(|read| read(stderr)).min_by_key(|trace| trace.check_starts_at)
}

/// A compiler's warning about one of the user's own files.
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
