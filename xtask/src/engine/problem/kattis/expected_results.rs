//! DOMjudge's ways to say what a solution should get: a comment such as
//! `// @EXPECTED_RESULTS@: WRONG-ANSWER, TIMELIMIT` in its source, or a folder named for a verdict.

use std::path::Path;

use anyhow::Result;

use crate::engine::problem::expectation::{Expectations, Rule};
use crate::engine::problem::scoring::Class;
use crate::support::{files, text};

const TAG: &str = "@EXPECTED_RESULTS@: ";
const SCORE_TAG: &str = "@EXPECTED_SCORE@: ";
/// In these folders, DOMjudge goes by the folder and not by the tag.
const OFFICIAL_FOLDERS: [&str; 4] =
    ["accepted", "wrong_answer", "time_limit_exceeded", "run_time_error"];
/// A longer file is data, and is not searched for a tag.
const LONGEST_SOURCE: u64 = 1 << 20;

/// Adds the rules of the solutions in the folder `submissions`.
pub fn add(all: &mut Expectations, submissions: &Path) -> Result<()> {
    if !submissions.is_dir() {
        return Ok(());
    }
    for folder in files::children(submissions)?.iter().filter(|path| path.is_dir()) {
        let name = folder.file_name().unwrap_or_default().to_string_lossy();
        let verdict = class(&name);
        if let Some(verdict) = verdict.filter(|_| all.of(Path::new(&*name)).is_empty()) {
            all.rules.push(rule(&name, vec![verdict]));
        }
        let fixed_verdict = verdict.filter(|_| OFFICIAL_FOLDERS.contains(&&*name));
        for solution in files::children(folder)? {
            add_tag(all, &solution, solution.strip_prefix(submissions)?, fixed_verdict);
        }
    }
    Ok(())
}

/// `name` is the solution's path below `submissions/`.
fn add_tag(all: &mut Expectations, solution: &Path, name: &Path, fixed_verdict: Option<Class>) {
    let source = source_in_capitals(solution);
    let mut note = |what: String| all.notes.push(format!("{}: {what}", text::path(name)));
    if source.contains(SCORE_TAG) {
        note(format!("{SCORE_TAG}this tag is not followed; use `score` in submissions.yaml"));
    }
    let Some((_, rest)) = source.split_once(TAG) else { return };
    let mut verdicts = Vec::new();
    for item in rest.lines().next().unwrap_or_default().split(',') {
        // The end of a comment may follow the last word.
        let word = item.split_whitespace().next().unwrap_or_default();
        match class(word) {
            Some(verdict) => verdicts.push(verdict),
            None => {
                return note(format!("{TAG}'{word}' is no verdict, so the tag is not followed"))
            }
        }
    }
    match fixed_verdict {
        Some(verdict) if verdicts == [verdict] => {}
        Some(_) => note(format!("{TAG}this tag has no effect, as the folder gives the verdict")),
        None => {
            let codes: Vec<_> = verdicts.iter().map(|verdict| verdict.code()).collect();
            all.tags
                .push(Rule { name: codes.join(" or "), ..rule(&text::slashed(name), verdicts) });
        }
    }
}

fn rule(solutions: &str, verdicts: Vec<Class>) -> Rule {
    Rule { verdicts: Some(verdicts), is_for_timing: false, ..Rule::about(solutions) }
}

/// A file that cannot be read is left out here. It is reported when the solution is built.
fn source_in_capitals(solution: &Path) -> String {
    let paths = if solution.is_dir() { files::below(solution) } else { Ok(vec![solution.into()]) };
    let mut source = String::new();
    for path in paths.unwrap_or_default() {
        if path.is_file() && files::length(&path) <= LONGEST_SOURCE {
            source += &String::from_utf8_lossy(&files::read(&path).unwrap_or_default());
            source.push('\n');
        }
    }
    source.to_ascii_uppercase()
}

fn class(word: &str) -> Option<Class> {
    match word.to_ascii_uppercase().replace('_', "-").as_str() {
        "CORRECT" | "ACCEPTED" => Some(Class::Accepted),
        "WRONG-ANSWER" | "NO-OUTPUT" => Some(Class::Wrong),
        "TIMELIMIT" | "TIME-LIMIT-EXCEEDED" => Some(Class::TooSlow),
        "RUN-ERROR" | "RUN-TIME-ERROR" => Some(Class::Crash),
        "MEMORY-LIMIT" => Some(Class::OutOfMemory),
        "OUTPUT-LIMIT" => Some(Class::TooMuchOutput),
        "COMPILER-ERROR" => Some(Class::DoesNotCompile),
        _ => None,
    }
}
