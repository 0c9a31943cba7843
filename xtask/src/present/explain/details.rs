//! Says in full why a case failed.

use super::excerpts::{end_of_stderr, is_short, titled};
use super::summary::{denial_in, headline, in_its_pass, is_a_log, percent, what_went_wrong};
use crate::engine::evaluate::{Outcome, Reason, ToolFault, Untidy};
use crate::engine::program::Program;
use crate::engine::run::{End, Exchange, Speaker};
use crate::present::console::Console;
use crate::present::diff::Difference;
use crate::present::fault;
use crate::support::shell;
use crate::support::text::{self, prose};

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
        Reason::Ended(_) if outcome.fault.is_some() => Vec::new(),
        // A long trace can push the error itself out of the end that is shown.
        Reason::Ended(_) if text::count_lines(&outcome.stderr) > text::TAIL_LINES => {
            vec![what_went_wrong(outcome)]
        }
        _ => vec![headline(outcome)],
    };
    if let Some(fault) = &outcome.fault {
        lines.push(in_its_pass(outcome, fault::headline(fault)));
        lines.extend(fault::source_lines(fault));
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
    match outcome.fault.as_ref().and_then(|fault| fault.check_starts_at) {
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
    let phrases = ["FileNotFound", "NoSuchFileException", "ENOENT", "kind: NotFound"];
    phrases.iter().any(|phrase| memchr::memmem::find(stderr, phrase.as_bytes()).is_some())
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
        Reason::ToolFailed(_, ToolFault::Ended(End::Exit(42 | 43), _), _) => {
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
