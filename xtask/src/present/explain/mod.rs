//! Puts an outcome into words, in one line and in full.

mod details;
mod excerpts;
mod summary;

pub use self::details::details;
pub use self::excerpts::{end_of_stderr, input, output, short_input, titled};
pub use self::summary::{denial, ending, first_error, last_error_line, reason, summary};
use crate::engine::evaluate::Verdict;
use crate::engine::run::Usage;
use crate::present::console::{Console, BAD, FAINT, GOOD, WARY};
use crate::support::text::{mib, millis};

/// A verdict, three columns wide.
pub fn code(verdict: Verdict, console: &Console) -> String {
    let style = if verdict == Verdict::Accepted { GOOD } else { BAD };
    console.paint(style.bold(), format_args!("{:3}", verdict.code()))
}

/// A verdict's headline, with `lines` indented below it.
pub fn block(
    verdict: Verdict,
    label: &str,
    usage: Usage,
    lines: &[String],
    console: &Console,
) -> String {
    block_after(&code(verdict, console), label, usage, lines, console)
}

/// A [`block`] for a run whose output could be compared with nothing.
pub fn block_without_verdict(
    label: &str,
    usage: Usage,
    lines: &[String],
    console: &Console,
) -> String {
    block_after(&console.paint(WARY.bold(), "?  "), label, usage, lines, console)
}

fn block_after(
    code: &str,
    label: &str,
    usage: Usage,
    lines: &[String],
    console: &Console,
) -> String {
    let mut block = format!("{code} {label}");
    if usage.has_run() {
        let used = match usage.peak {
            Some(peak) => format!(" ({}, {:.1} MiB)", millis(usage.cpu), mib(peak)),
            None => format!(" ({}, memory unknown)", millis(usage.cpu)),
        };
        block += &console.paint(FAINT, used);
    }
    for line in lines {
        block += format!("\n    {line}").trim_end_matches(' ');
    }
    if !lines.is_empty() {
        block += "\n";
    }
    block
}
