//! Shows a part of an input or of standard error, under a title.

use std::path::Path;

use crate::support::{files, text};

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

pub(super) fn is_short(bytes: &[u8]) -> bool {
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
