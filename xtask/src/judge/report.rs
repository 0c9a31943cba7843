//! The report for people: a block for each failure, and a summary.

use super::trial::Outcome;
use crate::console::{Console, BAD, FAINT, GOOD};
use crate::run::Usage;
use crate::text::{self, counted, mib, millis};
use crate::verdict::Verdict;

pub struct Report<'a> {
    console: &'a Console,
    verbose: bool,
    failed: usize,
    pub outcomes: Vec<Outcome<'a>>,
}

impl<'a> Report<'a> {
    pub fn new(console: &'a Console, verbose: bool) -> Self {
        Self { console, verbose, failed: 0, outcomes: Vec::new() }
    }

    pub fn has_failures(&self) -> bool {
        self.failed > 0
    }

    /// Counts `outcome`, and returns what to print for it.
    pub fn add(&mut self, outcome: Outcome<'a>) -> Option<String> {
        let text = (self.verbose || !outcome.lines.is_empty()).then(|| {
            block(
                outcome.verdict,
                &outcome.case.label(),
                outcome.usage,
                &outcome.lines,
                self.console,
            )
        });
        self.failed += usize::from(!outcome.passed());
        self.outcomes.push(outcome);
        text
    }

    /// `planned` cases were to run, and `faults` more could not.
    pub fn summary(&self, planned: usize, faults: usize) -> String {
        let mut lines: Vec<_> = self
            .outcomes
            .chunk_by(|a, b| a.case.problem == b.case.problem)
            .map(problem_summary)
            .collect();
        let mut total =
            format!("{} passed, {} failed", self.outcomes.len() - self.failed, self.failed);
        let blessed = self.outcomes.iter().filter(|outcome| outcome.blessed).count();
        for (count, what) in [(planned - self.outcomes.len(), "skipped"), (faults, "not judged")] {
            if count > 0 {
                total += &format!(", {count} {what}");
            }
        }
        lines.extend((blessed > 0).then(|| format!("{} written", counted(blessed, "answer file"))));
        lines.push(
            self.console.paint(if self.failed + faults == 0 { GOOD } else { BAD }.bold(), total),
        );
        lines.join("\n")
    }
}

/// A verdict's headline, with `lines` indented below it.
pub fn block(
    verdict: Verdict,
    label: &str,
    usage: Usage,
    lines: &[String],
    console: &Console,
) -> String {
    let style = if verdict == Verdict::Accepted { GOOD } else { BAD };
    let code = console.paint(style.bold(), format_args!("{:3}", verdict.code()));
    let usage =
        console.paint(FAINT, format_args!("({}, {:.1} MiB)", millis(usage.cpu), mib(usage.peak)));
    let body: String = lines.iter().map(|line| format!("\n    {line}")).collect();
    format!("{code} {label} {usage}{body}{}", if lines.is_empty() { "" } else { "\n" })
}

fn problem_summary(outcomes: &[Outcome]) -> String {
    let first = &outcomes[0];
    let slowest = outcomes.iter().max_by_key(|outcome| outcome.usage.cpu).unwrap_or(first);
    let largest = outcomes.iter().max_by_key(|outcome| outcome.usage.peak).unwrap_or(first);
    format!(
        "{}: {}/{} passed; slowest {} of {} s ({}); largest {:.1} of {} MiB",
        text::visible(&first.case.problem),
        outcomes.iter().filter(|outcome| outcome.passed()).count(),
        outcomes.len(),
        millis(slowest.usage.cpu),
        slowest.limits.time.as_secs_f64(),
        text::path(&slowest.case.name),
        mib(largest.usage.peak),
        mib(largest.limits.memory),
    )
}
