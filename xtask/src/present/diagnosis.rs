//! Shows a faulty line of the user's source, and a compiler's warnings.

use crate::engine::program::{Diagnosis, SourceLine, Warning};
use crate::support::text::{self, prose};

/// `FILE:LINE: what happened`, or only what happened if no line is known.
pub fn headline(diagnosis: &Diagnosis) -> String {
    let what = prose(diagnosis.what.as_bytes());
    match diagnosis.lines.first() {
        Some(line) => format!("{}: {what}", place(line)),
        None => what,
    }
}

/// The faulty line itself, and the lines that called it.
pub fn source_lines(diagnosis: &Diagnosis) -> Vec<String> {
    let mut lines = Vec::from_iter(diagnosis.lines.first().map(quoted));
    for caller in diagnosis.lines.iter().skip(1) {
        lines.push(format!("called from {}: {}", place(caller), prose(caller.text.trim_ascii())));
    }
    lines
}

/// The first few `warnings`, each with its line. Files are named by their paths.
pub fn warnings(warnings: &[Warning]) -> Vec<String> {
    const SHOWN: usize = 10;
    let mut lines = Vec::new();
    for Warning { line, what } in warnings.iter().take(SHOWN) {
        let (path, what) = (text::path(&line.path), prose(what.as_bytes()));
        lines.extend([format!("{path}:{}: warning: {what}", line.number), quoted(line)]);
    }
    if warnings.len() > SHOWN {
        lines.push(format!("... {}", text::counted(warnings.len() - SHOWN, "more warning")));
    }
    lines
}

fn place(line: &SourceLine) -> String {
    format!("{}:{}", text::path(&line.name), line.number)
}

fn quoted(line: &SourceLine) -> String {
    format!("  {} | {}", line.number, prose(line.text.trim_ascii()))
}
