//! Says in one line why a case failed.

use crate::engine::batch::CaseResult;
use crate::engine::evaluate::{Outcome, Reason, ToolFault, Verdict};
use crate::engine::run::{tells_of_denial, Confinement, End, Limits, MOST_PROCESSES};
use crate::present::diff::Difference;
use crate::present::fault;
use crate::support::text::{self, excerpt, mib, prose};

/// Says in one line why a case did not pass, whether or not it was run.
pub fn reason(result: &CaseResult) -> String {
    match (&result.trouble, result.verdict) {
        (Some(trouble), _) => text::visible(&trouble.why),
        (None, Verdict::NotRun) => "it was not run, as it could not change the result".into(),
        (None, _) if result.account.summary.is_empty() => "the hand-in is not marked".into(),
        (None, _) => result.account.summary.clone(),
    }
}

/// Says why the case failed. The text is empty if it passed.
pub fn summary(outcome: &Outcome) -> String {
    match denial_in(outcome) {
        Some(hint) => format!("{}; {hint}", what_went_wrong(outcome)),
        None => what_went_wrong(outcome),
    }
}

/// Says what confinement allows, if a program that failed has complained of a refusal.
pub fn denial(was_denied: bool) -> Option<String> {
    let hint = "it is confined to its own files, and has no network; name more folders under \
                `read` in languages.toml, or run with --unconfined";
    was_denied.then(|| hint.into())
}

pub(super) fn denial_in(outcome: &Outcome) -> Option<String> {
    denial(match &outcome.reason {
        Reason::Passed(_) => false,
        Reason::DoesNotCompile(message) | Reason::ToolFailed(_, _, message) => {
            Confinement::get().is_on && tells_of_denial(message)
        }
        _ => outcome.was_denied,
    })
}

pub(super) fn what_went_wrong(outcome: &Outcome) -> String {
    if let Reason::Differs { answer, rules, at } = &outcome.reason {
        let (expected, actual) = (&rules.prepare(answer), &rules.prepare(&outcome.output));
        return Difference { expected, actual, at: *at, rules: *rules }.summary();
    }
    if let (Reason::Ended(_), Some(fault)) = (&outcome.reason, &outcome.fault) {
        return in_its_pass(outcome, fault::headline(fault));
    }
    match telling_line(outcome) {
        Some(line) => format!("{}: {}", headline(outcome), prose(line)),
        None => headline(outcome),
    }
}

/// The line of a program's own message that is most likely to say what went wrong.
fn telling_line(outcome: &Outcome) -> Option<&[u8]> {
    match &outcome.reason {
        Reason::Rejected(_, message) | Reason::PartlyRight(_, _, message) if is_a_log(outcome) => {
            solid_lines(message).last()
        }
        // A DMOJ checker may reject an output by an exception, which a traceback names last.
        Reason::Rejected(_, message) if message.starts_with(b"Traceback ") => {
            solid_lines(message).last()
        }
        Reason::Rejected(_, message) | Reason::PartlyRight(_, _, message) => {
            solid_lines(message).next()
        }
        Reason::DoesNotCompile(message) | Reason::ToolFailed(_, _, message) => error_line(message),
        Reason::Ended(End::Exit(_) | End::Signal(_)) => last_error_line(&outcome.stderr),
        _ => None,
    }
}

/// A tool that follows a solution through a dialogue or several passes writes as it goes, so its
/// verdict stands at the end of its message.
pub(super) fn is_a_log(outcome: &Outcome) -> bool {
    outcome.exchange.is_some() || outcome.pass.is_some()
}

fn error_line(message: &[u8]) -> Option<&[u8]> {
    solid_lines(message).take(100).find(names_an_error).or(solid_lines(message).next())
}

/// The line of a compiler's `message` that is most likely to say what went wrong.
pub fn first_error(message: &[u8]) -> String {
    prose(error_line(message).unwrap_or_default())
}

/// The last line near the end of a program's standard error that names an error.
pub fn last_error_line(stderr: &[u8]) -> Option<&[u8]> {
    solid_lines(&stderr[stderr.len().saturating_sub(2000)..]).filter(names_an_error).last()
}

fn solid_lines(message: &[u8]) -> impl Iterator<Item = &[u8]> {
    text::lines(message).map(<[u8]>::trim_ascii).filter(|line| !line.is_empty())
}

fn names_an_error(line: &&[u8]) -> bool {
    let line = String::from_utf8_lossy(line);
    ["error", "Error", "Exception", "undefined reference"].iter().any(|word| line.contains(word))
}

pub(super) fn headline(outcome: &Outcome) -> String {
    in_its_pass(outcome, what_happened(outcome))
}

pub(super) fn in_its_pass(outcome: &Outcome, what: String) -> String {
    match outcome.pass {
        Some(pass) if !outcome.passed() => format!("in pass {pass}, {what}"),
        _ => what,
    }
}

fn what_happened(outcome: &Outcome) -> String {
    match &outcome.reason {
        Reason::Passed(_) | Reason::Differs { .. } => String::new(),
        Reason::NoOutputFile(name) => format!("it wrote no file {}", text::visible(name)),
        Reason::Rejected(role, _) => format!("the {} rejects it", role.name()),
        Reason::PartlyRight(role, share, _) => {
            format!("the {} gives it {}", role.name(), percent(*share))
        }
        Reason::DidNotRefuse(status) => format!("exit status {status}; expected 1"),
        Reason::LacksComplaints(lines) => {
            let quoted: Vec<_> =
                lines.iter().map(|line| format!("'{}'", excerpt(line.as_bytes()))).collect();
            format!("standard error lacks {}", quoted.join(" and "))
        }
        Reason::OutOfMemory => "its heap, which is as large as the memory limit, is full".into(),
        Reason::Ended(End::OutputLimit) => match outcome.limits.stderr {
            Some(most) if outcome.stderr.len() as u64 > most => {
                format!("over the limit of {} MiB on standard error", mib(most))
            }
            _ => ending(&End::OutputLimit, outcome.limits) + where_it_overflowed(outcome),
        },
        Reason::Ended(end) => ending(end, outcome.limits),
        Reason::DoesNotCompile(_) => "it does not compile".into(),
        Reason::ToolFailed(role, fault, _) => format!("the {} {}", role.name(), tool_fault(fault)),
    }
}

/// It rounds down, so that a case which is nearly right does not show as 100%.
pub(super) fn percent(share: f64) -> String {
    format!("{}%", (share * 1e4 + 1e-6).floor() / 100.0)
}

fn where_it_overflowed(outcome: &Outcome) -> &'static str {
    if outcome.output.len() as u64 > outcome.limits.output {
        " on standard output"
    } else if outcome.exchange.is_none() {
        " on standard error or in a file"
    } else {
        ""
    }
}

fn tool_fault(fault: &ToolFault) -> String {
    match fault {
        ToolFault::DoesNotBuild => "does not build".into(),
        ToolFault::CannotStart => "does not start".into(),
        ToolFault::Threw => "crashed".into(),
        ToolFault::BadScore(file) => format!("wrote no legal number in {file}"),
        ToolFault::TooManyPasses(most) => format!("asks for more than the {most} passes allowed"),
        ToolFault::BadPoints(why) => why.clone(),
        ToolFault::RejectedAndWentOn => "rejects it, and yet asks for another pass".into(),
        ToolFault::Ended(end, limits) => format!("failed ({})", ending(end, *limits)),
    }
}

/// Says how a run that failed has ended.
pub fn ending(end: &End, limits: Limits) -> String {
    let seconds = text::seconds(limits.time);
    match end {
        End::Exit(status) => format!("exit status {status}"),
        End::Signal(name) => format!("killed by {name}"),
        End::TimeLimit => format!("over the time limit of {seconds}"),
        End::WallGuard if limits.patience == 1 => format!("asleep or blocked for {seconds}"),
        End::WallGuard => {
            format!("asleep or blocked for {} times the time limit of {seconds}", limits.patience)
        }
        End::MemoryLimit => format!("over the memory limit of {} MiB", mib(limits.memory)),
        End::ProcessLimit => format!("over the limit of {MOST_PROCESSES} processes"),
        End::OutputLimit => format!("over the output limit of {} MiB", mib(limits.output)),
    }
}
