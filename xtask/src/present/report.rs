//! The judge's report for people.

use std::collections::{BTreeMap, BTreeSet};

use super::entry::Entry;
use super::explain::{block, code};
use crate::console::{Console, BAD, FAINT, GOOD};
use crate::evaluate::Verdict;
use crate::text::{self, counted, mib, millis};

/// How many failures of each problem are shown in full.
const IN_FULL: usize = 3;

pub fn in_full(entry: &Entry, console: &Console) -> String {
    block(entry.verdict, &entry.label(), entry.usage, &entry.lines, console)
}

/// The failures with the smallest inputs in full, after a line for each of the others.
pub fn failures(entries: &[Entry], console: &Console) -> Vec<String> {
    let (mut report, mut blocks) = (Vec::new(), Vec::new());
    for entries in entries.chunk_by(|a, b| a.problem == b.problem) {
        let failed: Vec<_> = entries.iter().filter(|entry| !entry.passed()).collect();
        let chosen = smallest(&failed);
        for (index, entry) in failed.iter().enumerate() {
            if chosen.contains(&index) {
                blocks.push(in_full(entry, console));
            } else if entry.verdict != Verdict::CompileError {
                report.push(format!(
                    "{} {}: {}",
                    code(entry.verdict, console),
                    entry.label(),
                    entry.summary
                ));
            }
        }
    }
    if !report.is_empty() {
        report.push(console.paint(FAINT, "\nthe smallest in full (-v shows all):\n"));
    }
    [report, blocks].concat()
}

/// The indices of the failures to show: the smallest of each verdict first, and no cause twice.
fn smallest(failed: &[&Entry]) -> BTreeSet<usize> {
    let mut order: Vec<_> = (0..failed.len()).collect();
    order.sort_by_key(|&index| failed[index].input_length);
    let (mut causes, mut verdicts) = (BTreeSet::new(), BTreeSet::new());
    order.retain(|&index| failed[index].cause.as_ref().is_none_or(|cause| causes.insert(cause)));
    let (first_of_kind, others): (Vec<_>, Vec<_>) =
        order.iter().partition(|&&index| verdicts.insert(failed[index].verdict));
    first_of_kind.into_iter().chain(others).take(IN_FULL).collect()
}

/// `skipped` more cases were to run, and `faults` more could not.
pub fn summary(entries: &[Entry], skipped: usize, faults: usize, console: &Console) -> String {
    let count =
        |is_counted: fn(&Entry) -> bool| entries.iter().filter(|entry| is_counted(entry)).count();
    let mut lines: Vec<_> =
        entries.chunk_by(|a, b| a.problem == b.problem).map(of_problem).collect();
    let cleaned = entries.iter().filter(|entry| entry.is_cleaned && entry.passed());
    if let Some(names) =
        Some(text::some_of(cleaned.map(Entry::label))).filter(|names| !names.is_empty())
    {
        lines.push(format!("passed only on the clean form of the input, with no CRLF or byte order mark and a final newline: {names}"));
    }
    if let blessed @ 1.. = count(|entry| entry.is_blessed) {
        lines.push(format!("{} written", counted(blessed, "answer file")));
    }
    let (passed, unjudged) =
        (count(Entry::passed), count(|entry| entry.verdict == Verdict::JudgeError));
    let mut total = format!("{passed} passed, {} failed", entries.len() - passed - unjudged);
    for (count, what) in [(skipped, "skipped"), (faults + unjudged, "not judged")] {
        if count > 0 {
            total += &format!(", {count} {what}");
        }
    }
    let is_green = passed == entries.len() && faults == 0;
    lines.push(console.paint(if is_green { GOOD } else { BAD }.bold(), total));
    lines.join("\n")
}

/// How many there are of each failure, such as `2 WA`.
pub fn counts(verdicts: impl Iterator<Item = Verdict>) -> Vec<String> {
    let mut counts = BTreeMap::<Verdict, usize>::new();
    for verdict in verdicts.filter(|&verdict| verdict != Verdict::Accepted) {
        *counts.entry(verdict).or_default() += 1;
    }
    counts.iter().map(|(verdict, count)| format!("{count} {}", verdict.code())).collect()
}

fn of_problem(entries: &[Entry]) -> String {
    let first = &entries[0];
    let slowest = entries.iter().max_by_key(|entry| entry.usage.cpu).unwrap_or(first);
    let largest = entries.iter().max_by_key(|entry| entry.usage.peak).unwrap_or(first);
    let passed = entries.iter().filter(|entry| entry.passed()).count();
    let counts = counts(entries.iter().map(|entry| entry.verdict)).join(", ");
    let counts = if counts.is_empty() { counts } else { format!(" ({counts})") };
    let tally =
        format!("{}: {passed}/{} passed{counts}", text::visible(&first.problem), entries.len());
    if entries.iter().all(|entry| entry.usage.wall.is_zero()) {
        return tally;
    }
    format!(
        "{tally}; slowest {} of {} ({}); largest {:.1} of {} MiB",
        millis(slowest.usage.cpu),
        text::seconds(slowest.limits.time),
        text::path(&slowest.name),
        mib(largest.usage.peak),
        mib(largest.limits.memory),
    )
}
