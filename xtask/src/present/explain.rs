//! Puts an outcome into words, in one line and in full.

use std::path::Path;

use crate::engine::batch::CaseResult;
use crate::engine::evaluate::{Outcome, Reason, ToolFailure, Untidy};
use crate::engine::program::Program;
use crate::engine::run::{
    tells_of_denial, Confinement, End, Exchange, Limits, Speaker, Usage, MOST_PROCESSES,
};
use crate::engine::verdict::Verdict;
use crate::present::console::{Console, BAD, FAINT, GOOD, WARY};
use crate::present::diagnosis;
use crate::present::diff::Difference;
use crate::support::text::{self, excerpt, mib, millis, prose};
use crate::support::{files, shell};

// Why a case failed, in one line.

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
    let hint =
        "the cause may be that it is confined to its own files, and has no network; name more \
                folders under `read` in languages.toml, or run with --unconfined";
    was_denied.then(|| hint.into())
}

fn denial_in(outcome: &Outcome) -> Option<String> {
    denial(match &outcome.reason {
        Reason::Passed(_) => false,
        Reason::DoesNotCompile(message) | Reason::ToolFailed(_, _, message) => {
            Confinement::get().is_on && tells_of_denial(message)
        }
        _ => outcome.was_denied,
    })
}

fn what_went_wrong(outcome: &Outcome) -> String {
    if let Reason::Differs { answer, rules, at } = &outcome.reason {
        let (expected, actual) = (&rules.prepare(answer), &rules.prepare(&outcome.output));
        return Difference { expected, actual, at: *at, rules: *rules }.summary();
    }
    if let (Reason::Ended(_), Some(diagnosis)) = (&outcome.reason, &outcome.diagnosis) {
        return in_its_pass(outcome, diagnosis::headline(diagnosis));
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
fn is_a_log(outcome: &Outcome) -> bool {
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
    text::mentions(line, &["error", "Error", "Exception", "undefined reference"])
}

fn headline(outcome: &Outcome) -> String {
    in_its_pass(outcome, what_happened(outcome))
}

fn in_its_pass(outcome: &Outcome, what: String) -> String {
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
        Reason::ToolFailed(role, failure, _) => {
            format!("the {} {}", role.name(), tool_failure(failure))
        }
    }
}

/// It rounds down, so that a case which is nearly right does not show as 100%.
fn percent(share: f64) -> String {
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

fn tool_failure(failure: &ToolFailure) -> String {
    match failure {
        ToolFailure::DoesNotBuild => "does not build".into(),
        ToolFailure::CannotStart => "does not start".into(),
        ToolFailure::Threw => "crashed".into(),
        ToolFailure::BadScore(file) => format!("wrote no legal number in {file}"),
        ToolFailure::TooManyPasses(most) => format!("asks for more than the {most} passes allowed"),
        ToolFailure::BadPoints(why) => why.clone(),
        ToolFailure::RejectedAndWentOn => "rejects it, and yet asks for another pass".into(),
        ToolFailure::Ended(end, limits) => format!("failed ({})", ending(end, *limits)),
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

// Why a case failed, in full.

/// The lines name no file of this machine, so they can be cached and passed on.
pub fn details(outcome: &Outcome, program: Option<&Program>, console: &Console) -> Vec<String> {
    let mut lines = match &outcome.reason {
        Reason::Passed(_) => return Vec::from_iter(outcome.cleaned.map(cleaning)),
        Reason::Differs { answer, rules, at } => {
            let (expected, actual) = (&rules.prepare(answer), &rules.prepare(&outcome.output));
            Difference { expected, actual, at: *at, rules: *rules }.diff(console)
        }
        Reason::Rejected(_, message) | Reason::PartlyRight(_, _, message)
            if is_a_log(outcome) && !message.is_empty() =>
        {
            [vec![headline(outcome) + ":"], text::tail(message)].concat()
        }
        Reason::Rejected(_, message)
        | Reason::PartlyRight(_, _, message)
        | Reason::DoesNotCompile(message)
        | Reason::ToolFailed(_, _, message) => {
            let colon = if message.is_empty() { "" } else { ":" };
            [vec![headline(outcome) + colon], text::preview(message)].concat()
        }
        // The fault says more than the exit status does.
        Reason::Ended(_) if outcome.diagnosis.is_some() => Vec::new(),
        // A long trace can push the error itself out of the end that is shown.
        Reason::Ended(_) if text::count_lines(&outcome.stderr) > text::TAIL_LINES => {
            vec![what_went_wrong(outcome)]
        }
        _ => vec![headline(outcome)],
    };
    if let Some(diagnosis) = &outcome.diagnosis {
        lines.push(in_its_pass(outcome, diagnosis::headline(diagnosis)));
        lines.extend(diagnosis::source_lines(diagnosis));
    }
    if let Some(share) = outcome.salvaged {
        lines.push(format!("the lines that it had printed earn {}", percent(share)));
    }
    let is_by_tool = matches!(outcome.reason, Reason::Rejected(..) | Reason::PartlyRight(..));
    if is_by_tool && outcome.exchange.is_none() {
        if outcome.output.is_empty() {
            lines.push("the output is empty".into());
        } else if is_short(&outcome.output) {
            lines.extend(titled("output:", text::preview(&outcome.output)));
        }
    }
    lines.extend(advice(outcome, program).map(String::from));
    if matches!(outcome.reason, Reason::Ended(End::Exit(_) | End::Signal(_))) {
        lines.extend(program.and_then(|program| program.caveat.clone()));
    }
    lines.extend(denial_in(outcome));
    if let Some(name) = &outcome.stray_file {
        let flag = shell::flag("output-file", name);
        lines.push(format!(
            "it wrote a file; if that is its output, add{flag}, and --input-file if it reads one"
        ));
    } else if missed_a_file(&outcome.stderr) {
        lines.push(
            "it could not open a file; if that is its input, add --input-file NAME, and \
             --output-file if it writes one"
                .into(),
        );
    }
    lines.extend(outcome.exchange.iter().flat_map(exchange));
    match outcome.diagnosis.as_ref().and_then(|diagnosis| diagnosis.check_starts_at) {
        // A sanitizer's report is long, and the lines above have said what matters in it.
        Some(start) => {
            let own = text::tail(&outcome.stderr[..start]);
            lines.extend(titled("before that, standard error ends with:", own));
        }
        None => lines.extend(end_of_stderr(&outcome.stderr)),
    }
    lines.extend(outcome.cleaned.map(cleaning));
    lines
}

/// Whether `stderr` has the words in which Python, Java, Node or Rust says that a file is not there.
fn missed_a_file(stderr: &[u8]) -> bool {
    text::mentions(stderr, &["FileNotFound", "NoSuchFileException", "ENOENT", "kind: NotFound"])
}

fn advice(outcome: &Outcome, program: Option<&Program>) -> Option<&'static str> {
    Some(match &outcome.reason {
        Reason::Ended(End::WallGuard) if outcome.exchange.is_some() => {
            "the interactor was waiting for it; flush the output after each line"
        }
        Reason::Ended(End::MemoryLimit) if program?.is_java_with_no_heap_limit() => {
            "Java keeps garbage until its heap is full; give it -Xmx below the limit, or use \
             --source"
        }
        Reason::Ended(End::TimeLimit) if program?.checks.are_on => {
            "the checks can make a program far slower; try them on a smaller case"
        }
        Reason::NoOutputFile(_) if !outcome.output.is_empty() => {
            "it printed to standard output instead"
        }
        Reason::ToolFailed(_, ToolFailure::Ended(End::Exit(42 | 43), _), _) => {
            "that is how Kattis's tools answer; if this is one, set --convention kattis"
        }
        _ => return None,
    })
}

fn exchange(exchange: &Exchange) -> Vec<String> {
    const LINES: usize = 10;
    let mut lines = Vec::new();
    for (speaker, turn) in &exchange.turns {
        let mark = if *speaker == Speaker::Solution { '>' } else { '<' };
        for line in text::lines(&text::normalise(turn)) {
            lines.push(format!("  {mark} {}", prose(line)));
        }
    }
    let shown = lines.split_off(lines.len().saturating_sub(LINES));
    titled("the exchange ends with (< interactor, > solution):", shown)
}

fn cleaning(untidy: Untidy) -> String {
    let mut faults = Vec::new();
    if untidy.has_byte_order_mark {
        faults.push("a byte order mark");
    }
    if untidy.has_crlf {
        faults.push("CRLF line ends");
    }
    if untidy.lacks_final_newline {
        faults.push("no final newline");
    }
    format!(
        "it failed on the stored input, which has {}; this run is on the clean form",
        faults.join(" and ")
    )
}

// Parts of an input, an output or standard error, each under a title.

/// The start of an input, under a title.
pub fn input(path: &Path) -> Vec<String> {
    match files::read(path).map(|input| text::preview(&text::decode(input))) {
        Ok(lines) if lines.is_empty() => vec!["the input is empty".into()],
        Ok(lines) => titled("input:", lines),
        Err(error) => vec![text::visible(format!("{error:#}"))],
    }
}

/// The start of an output, under a title.
pub fn output(output: &[u8]) -> Vec<String> {
    if output.is_empty() {
        return vec!["the output is empty".into()];
    }
    titled("output:", text::preview(output))
}

/// Shows an input only if it is short enough to be shown whole.
pub fn short_input(path: &Path) -> Vec<String> {
    // The length comes first, so that a large file is never read.
    let may_be_short = (1..=SHORT_BYTES as u64).contains(&files::length(path));
    if may_be_short && files::read(path).is_ok_and(|bytes| is_short(&bytes)) {
        input(path)
    } else {
        Vec::new()
    }
}

const SHORT_BYTES: usize = 500;

fn is_short(bytes: &[u8]) -> bool {
    bytes.len() <= SHORT_BYTES && text::count_lines(&text::normalise(bytes)) <= 12
}

pub fn end_of_stderr(stderr: &[u8]) -> Vec<String> {
    titled("standard error ends with:", text::tail(stderr))
}

/// Puts `title` above `lines`, unless there are none.
pub fn titled(title: &str, lines: Vec<String>) -> Vec<String> {
    if lines.is_empty() {
        lines
    } else {
        [vec![title.into()], lines].concat()
    }
}

// The headline above those lines.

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
