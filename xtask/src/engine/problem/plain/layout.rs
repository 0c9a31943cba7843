//! The table of the ways in which contest sites name their input and answer files.

use std::path::{Path, PathBuf};

use crate::support::text;

/// Each row pairs an input with its answer, by the end of their paths, in any letter case.
///
/// `*` stands for any part of a name, and `#` for one that starts with a digit and has no dot.
/// `NAME.in` beside `NAME.ans` or `NAME.out` is paired before these are tried.
const LAYOUTS: &[(&str, &str)] = &[
    ("*.in", "*.ok"),
    ("*.in", "*.sol"),
    ("*.input", "*.output"),
    ("*.in.txt", "*.out.txt"),
    ("*.in.txt", "*.ans.txt"),
    ("#", "#.a"),                       // Polygon, Codeforces
    ("input/input*", "output/output*"), // HackerRank, CMS
    ("input/*", "output/*"),
    ("input#.txt", "output#.txt"),
    ("input_#.txt", "output_#.txt"),
    ("*_input#.txt", "*_output#.txt"),
    ("input.txt", "output.txt"),
    ("in/*", "out/*"),        // AtCoder
    ("in/*.in", "out/*.out"), // sinol
    ("*.in.#", "*.out.#"),    // COCI
    ("I.#", "O.#"),           // USACO
    ("in#.txt", "ans#.txt"),  // cf-tool
    ("in#.txt", "out#.txt"),
    ("DATA#.txt", "OUT#.txt"), // ECOO
];

/// What the extension of one of our own case files says.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Input,
    Answer,
    Error,
    Args,
}

impl Kind {
    pub fn of(path: &Path) -> Option<Self> {
        match path.extension()?.to_ascii_lowercase().to_str()? {
            "in" => Some(Self::Input),
            "ans" | "out" => Some(Self::Answer),
            "err" => Some(Self::Error),
            "args" => Some(Self::Args),
            _ => None,
        }
    }
}

/// Where one layout puts the answer to an input.
pub struct AnswerPath {
    /// The layout's row in the table.
    pub row: usize,
    pub path: PathBuf,
}

/// The paths at which the answer to `input` may lie.
pub fn answers_to(input: &Path) -> Vec<AnswerPath> {
    let mut answers = Vec::new();
    for (row, (from, to)) in LAYOUTS.iter().enumerate() {
        if let Some(path) = translate(input, from, to) {
            answers.push(AnswerPath { row, path });
        }
    }
    answers
}

/// Whether `path` is named as an answer in the layout of this row.
pub fn is_answer_in(row: usize, path: &Path) -> bool {
    let (input, answer) = LAYOUTS[row];
    translate(path, answer, input).is_some()
}

/// Whether `path` was surely meant as a case file, as `1.in.txt` is.
pub fn looks_like_a_case(path: &Path) -> bool {
    Kind::of(path).is_some()
        || (has_extension(path, "txt") && Kind::of(&path.with_extension("")).is_some())
}

/// Whether `path` is named as an input or an answer in any layout.
pub fn is_named_as_a_case(path: &Path) -> bool {
    looks_like_a_case(path)
        || !answers_to(path).is_empty()
        || (0..LAYOUTS.len()).any(|row| is_answer_in(row, path))
}

/// The name of the case with this input.
pub fn case_name(input: &Path) -> PathBuf {
    let mut name = input.to_owned();
    for extension in ["txt", "in", "input"] {
        if has_extension(&name, extension) {
            name.set_extension("");
        }
    }
    name
}

/// The form in which paths are compared, so that letter case does not matter.
pub fn lower_case(path: &Path) -> String {
    text::slashed(path).to_ascii_lowercase()
}

/// Lists an example of every layout, for a message.
pub fn examples() -> String {
    let example = |pattern: &str| {
        pattern
            .replace("*.in.#", "x.in.1")
            .replace("*.out.#", "x.out.1")
            .replace("*_", "a_")
            .replace(['*', '#'], "1")
    };
    let rows = [("*.in", "*.ans"), ("*.in", "*.out")].iter().chain(LAYOUTS);
    let pairs: Vec<_> = rows
        .map(|(input, answer)| format!("{} with {}", example(input), example(answer)))
        .collect();
    pairs.chunks(3).map(|line| format!("\n  {}", line.join(", "))).collect()
}

fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|own| own.eq_ignore_ascii_case(extension))
}

/// Rewrites the end of `path` from one pattern to another, if it matches the first. For example,
/// `in/*` and `out/*` turn `a/in/1.txt` into `a/out/1.txt`.
fn translate(path: &Path, from: &str, to: &str) -> Option<PathBuf> {
    let parts = from.split('/').count();
    let folder = path.ancestors().nth(parts)?;
    let ending = text::slashed(path.strip_prefix(folder).ok()?);
    let mut wildcard_parts = wildcard_parts(from, &ending)?.into_iter();
    let mut translated = String::new();
    for c in to.chars() {
        match c {
            '*' | '#' => translated += wildcard_parts.next()?,
            _ => translated.push(c),
        }
    }
    Some(folder.join(translated))
}

/// What each `*` and `#` of `pattern` stands for, if `name` fits it.
fn wildcard_parts<'a>(pattern: &str, name: &'a str) -> Option<Vec<&'a str>> {
    let Some(at) = pattern.find(['*', '#']) else {
        return if pattern.eq_ignore_ascii_case(name) { Some(Vec::new()) } else { None };
    };
    let (start, rest) = name.split_at_checked(at)?;
    if !start.eq_ignore_ascii_case(&pattern[..at]) {
        return None;
    }
    let needs_number = pattern[at..].starts_with('#');
    for length in (1..=rest.len()).rev() {
        let Some((part, end)) = rest.split_at_checked(length) else { continue };
        if needs_number && !is_number(part) {
            continue;
        }
        if let Some(mut parts) = wildcard_parts(&pattern[at + 1..], end) {
            parts.insert(0, part);
            return Some(parts);
        }
    }
    None
}

/// Whether `part` is the number of a case. Contests also use numbers such as `1a`.
fn is_number(part: &str) -> bool {
    part.starts_with(|c: char| c.is_ascii_digit()) && !part.contains('.')
}

#[cfg(test)]
mod tests {
    use super::*;

    fn answers(input: &str) -> Vec<String> {
        answers_to(Path::new(input)).iter().map(|answer| text::slashed(&answer.path)).collect()
    }

    #[test]
    fn a_pattern_fits_whole_names_at_any_depth() {
        assert_eq!(answers("a/b/sum.dummy.IN.1a"), ["a/b/sum.dummy.out.1a"]);
        assert_eq!(answers("é/in/é.txt"), ["é/out/é.txt"]);
        assert_eq!(answers("tests/01"), ["tests/01.a"]);
        for stranger in ["inputs.txt", "info.txt", "1.in.bak", "main/x.txt", "01.desc", "aé"] {
            assert_eq!(answers(stranger), [""; 0], "{stranger}");
        }
    }
}
