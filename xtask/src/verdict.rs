//! What a run comes to, given what was expected of it.

use crate::compare::Compare;
use crate::console::Console;
use crate::diff::diff;
use crate::run::{End, Limits, Run};
use crate::text::{self, excerpt, normalise};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    Accepted,
    WrongAnswer,
    TimeLimit,
    MemoryLimit,
    OutputLimit,
    RuntimeError,
}

impl Verdict {
    pub fn code(self) -> &'static str {
        match self {
            Self::Accepted => "AC",
            Self::WrongAnswer => "WA",
            Self::TimeLimit => "TLE",
            Self::MemoryLimit => "MLE",
            Self::OutputLimit => "OLE",
            Self::RuntimeError => "RE",
        }
    }
}

/// A verdict other than AC, and the lines that say why.
pub struct Failure {
    pub verdict: Verdict,
    pub lines: Vec<String>,
}

/// Checks all but the output: that the run kept its limits and exited with 0 or, where
/// `complaints` are expected, with 1 and each of their lines on standard error.
pub fn check_end(run: &Run, limits: Limits, complaints: Option<&str>) -> Result<(), Failure> {
    let fail = |verdict, reasons: Vec<String>| {
        Err(Failure { verdict, lines: [reasons, tail(&run.stderr)].concat() })
    };
    let seconds = limits.time.as_secs_f64();
    let (verdict, reason) = match (&run.end, complaints) {
        (End::Exit(0), None) => return Ok(()),
        (End::Exit(1), Some(complaints)) => {
            let stderr = String::from_utf8_lossy(&run.stderr);
            let lacking =
                complaints.lines().filter(|line| !line.trim().is_empty() && !stderr.contains(line));
            let reasons: Vec<_> = lacking
                .map(|line| format!("standard error lacks '{}'", excerpt(line.as_bytes())))
                .collect();
            return if reasons.is_empty() { Ok(()) } else { fail(Verdict::WrongAnswer, reasons) };
        }
        // Rust panics with 101, and from 126 on a shell reports a crash below it.
        (End::Exit(status @ (0..=100 | 102..=125)), Some(_)) => {
            (Verdict::WrongAnswer, format!("exit status {status}; expected 1"))
        }
        (End::Exit(status), _) => (Verdict::RuntimeError, format!("exit status {status}")),
        (End::Signal(name), _) => (Verdict::RuntimeError, format!("killed by {name}")),
        (End::TimeLimit, _) => (Verdict::TimeLimit, format!("over the time limit of {seconds} s")),
        (End::WallGuard, _) => (
            Verdict::TimeLimit,
            format!("asleep or blocked for three times the time limit of {seconds} s"),
        ),
        (End::MemoryLimit, _) => (
            Verdict::MemoryLimit,
            format!("over the memory limit of {} MiB", text::mib(limits.memory)),
        ),
        (End::OutputLimit, _) => {
            let stream = if run.stdout.len() >= run.stderr.len() { "output" } else { "error" };
            (
                Verdict::OutputLimit,
                format!(
                    "over the output limit of {} MiB on standard {stream}",
                    text::mib(limits.output)
                ),
            )
        }
    };
    fail(verdict, vec![reason])
}

pub fn check_output(
    output: &[u8],
    answer: &[u8],
    compare: Compare,
    console: &Console,
) -> Result<(), Failure> {
    let lines = diff(&normalise(answer), &normalise(output), compare, console);
    lines.map_or(Ok(()), |lines| Err(Failure { verdict: Verdict::WrongAnswer, lines }))
}

/// The end of standard error.
fn tail(stderr: &[u8]) -> Vec<String> {
    const LINES: usize = 12;
    const BYTES: usize = 1000;
    let end = normalise(&stderr[stderr.len().saturating_sub(BYTES)..]);
    let mut lines: Vec<_> = end
        .rsplit(|&byte| byte == b'\n')
        .take(LINES)
        .map(|line| format!("  {}", text::visible(line)))
        .collect();
    lines.push("standard error ends with:".into());
    lines.reverse();
    if end.is_empty() {
        Vec::new()
    } else {
        lines
    }
}
