//! The judge's report for people.

use std::collections::{BTreeMap, HashSet};
use std::path::PathBuf;

use crate::engine::batch::CaseResult;
use crate::engine::problem::Case;
use crate::engine::verdict::Verdict;
use crate::present::console::{Console, BAD, FAINT, GOOD};
use crate::present::explain::{block, code};
use crate::support::text::{counted, mib, millis};
use crate::support::{files, text};

/// How many failures of each problem are shown in full.
const IN_FULL: usize = 3;

pub fn in_full(entry: &Entry, console: &Console) -> String {
    let account = &entry.result.account;
    let lines = account.painted.as_ref().unwrap_or(&account.details);
    block(entry.result.verdict, &entry.label(), entry.result.usage, lines, console)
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
            } else if entry.result.verdict != Verdict::CompileError {
                let code = code(entry.result.verdict, console);
                report.push(format!("{code} {}: {}", entry.label(), entry.result.account.summary));
            }
        }
    }
    if !report.is_empty() {
        report.push(console.paint(FAINT, "\nthe smallest in full (-v shows all):\n"));
    }
    [report, blocks].concat()
}

/// The indices of the failures to show: the smallest of each verdict first, and no cause twice.
fn smallest(failed: &[&Entry]) -> HashSet<usize> {
    let mut order: Vec<_> = (0..failed.len()).collect();
    order.sort_by_key(|&index| failed[index].input_length);
    let (mut causes, mut verdicts) = (HashSet::new(), HashSet::new());
    let (mut first_of_kind, mut others) = (Vec::new(), Vec::new());
    for index in order {
        let entry = failed[index];
        if let Some(cause) = &entry.result.account.cause {
            if !causes.insert(cause) {
                continue;
            }
        }
        if verdicts.insert(entry.result.verdict) {
            first_of_kind.push(index);
        } else {
            others.push(index);
        }
    }
    first_of_kind.into_iter().chain(others).take(IN_FULL).collect()
}

/// `skipped` more cases were to run, and `faults` more could not.
pub fn summary(entries: &[Entry], skipped: usize, faults: usize, console: &Console) -> String {
    let mut lines: Vec<_> =
        entries.chunk_by(|a, b| a.problem == b.problem).map(of_problem).collect();
    let cleaned = entries.iter().filter(|entry| entry.result.is_cleaned && entry.passed());
    let cleaned = text::some_of(cleaned.map(Entry::label));
    if !cleaned.is_empty() {
        lines.push(format!(
            "passed only on the clean form of the input, with no CRLF or byte order mark and a \
             final newline: {cleaned}"
        ));
    }
    let blessed = entries.iter().filter(|entry| entry.is_blessed).count();
    if blessed > 0 {
        lines.push(format!("{} written", counted(blessed, "answer file")));
    }
    lines.push(total(entries, skipped, faults, console));
    lines.join("\n")
}

fn total(entries: &[Entry], skipped: usize, faults: usize, console: &Console) -> String {
    let passed = entries.iter().filter(|entry| entry.passed()).count();
    let unjudged =
        entries.iter().filter(|entry| entry.result.verdict == Verdict::JudgeError).count();
    let mut total = format!("{passed} passed, {} failed", entries.len() - passed - unjudged);
    if skipped > 0 {
        total += &format!(", {skipped} skipped");
    }
    if faults + unjudged > 0 {
        total += &format!(", {} not judged", faults + unjudged);
    }
    let style = if passed == entries.len() && faults == 0 { GOOD } else { BAD };
    console.paint(style.bold(), total)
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
    let slowest = entries.iter().max_by_key(|entry| entry.result.usage.cpu).unwrap_or(first);
    let largest = entries.iter().max_by_key(|entry| entry.result.usage.peak).unwrap_or(first);
    let passed = entries.iter().filter(|entry| entry.passed()).count();
    let counts = counts(entries.iter().map(|entry| entry.result.verdict)).join(", ");
    let counts = if counts.is_empty() { counts } else { format!(" ({counts})") };
    let tally =
        format!("{}: {passed}/{} passed{counts}", text::visible(&first.problem), entries.len());
    if !entries.iter().any(|entry| entry.result.usage.has_run()) {
        return tally;
    }
    format!(
        "{tally}; slowest {} of {} ({}); largest {} of {} MiB",
        millis(slowest.result.usage.cpu),
        text::seconds(slowest.result.time_limit),
        text::path(&slowest.name),
        largest.result.usage.peak.map_or("unknown".into(), |peak| format!("{:.1}", mib(peak))),
        mib(largest.result.memory_limit),
    )
}

/// One case in the report of `judge`.
pub struct Entry {
    pub problem: String,
    pub name: PathBuf,
    /// The solution, as the user would name it.
    pub command: String,
    pub result: CaseResult,
    /// Which program failed, if the case was judged with two.
    pub failed: Option<Failed>,
    pub input_length: u64,
    pub is_blessed: bool,
}

/// Which of a crate's two programs failed a case.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Failed {
    Binary,
    ContestFile,
    /// The report then shows the binary's run.
    Both,
    /// There is no answer to trust, and their outputs differ. The report shows that of `contest.rs`.
    Either,
}

impl Failed {
    pub fn in_words(self) -> &'static str {
        match self {
            Self::Binary => "only the binary fails",
            Self::ContestFile => "only contest.rs fails",
            Self::Both => "the binary fails, and so does contest.rs",
            Self::Either => {
                "the two disagree: the binary's output is what is expected of contest.rs"
            }
        }
    }
}

impl Entry {
    pub fn new(
        case: &Case,
        command: String,
        mut result: CaseResult,
        failed: Option<Failed>,
        is_blessed: bool,
    ) -> Self {
        if let Some(who) = failed.map(Failed::in_words) {
            let account = &mut result.account;
            account.summary = format!("{who}: {}", account.summary);
            for lines in account.painted.iter_mut().chain([&mut account.details]) {
                lines.insert(0, who.into());
            }
        }
        let input_length = if result.passed() { 0 } else { files::length(&case.input) };
        let (problem, name) = (case.problem.clone(), case.name.clone());
        Self { problem, name, command, result, failed, input_length, is_blessed }
    }

    pub fn passed(&self) -> bool {
        self.result.passed()
    }

    pub fn label(&self) -> String {
        text::path(&PathBuf::from(&self.problem).join(&self.name))
    }
}
