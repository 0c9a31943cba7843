//! What a package expects of the solutions in `submissions/`.
//!
//! A solution's folder gives the usual rule. `submissions.yaml` and DOMjudge's tags change that rule,
//! or add others.

use std::path::Path;

use anyhow::{ensure, Result};

use crate::engine::problem::data::{StatedProgram, SUBMISSIONS};
use crate::engine::problem::expectation::{fits_pattern, Cases, Expectations, Rule};
use crate::engine::problem::yaml::Value;
use crate::engine::verdict::Verdict;
use crate::support::{files, text};

/// These keys say nothing on how a solution is judged.
const CREDITS: [&str; 2] = ["authors", "model_solution"];
const RULES: [&str; 4] = ["permitted", "required", "score", "use_for_time_limit"];
const BUILDING: [&str; 2] = ["language", "entrypoint"];

pub fn expectations(folder: &Path, is_legacy: bool) -> Result<Expectations> {
    let mut all = if is_legacy { Expectations::legacy() } else { Expectations::standard() };
    for (solutions, keys) in entries(folder)? {
        add_rule(&mut all, &solutions, &keys)?;
        for (key, value) in keys.entries()? {
            if key == "message" {
                all.notes.push(not_followed(&value));
            } else if ![&CREDITS[..], &RULES, &BUILDING].concat().contains(&key.as_str()) {
                // Any other key is a pattern for cases.
                add_rule_for_cases(&mut all, &solutions, key, &value)?;
            }
        }
    }
    add_domjudge_rules(&mut all, &folder.join(SUBMISSIONS))?;
    Ok(all)
}

/// The solutions whose language or entry point is stated. Of two patterns, the later one counts.
pub fn stated_programs(folder: &Path) -> Result<Vec<StatedProgram>> {
    let mut entries = entries(folder)?;
    entries.retain(|(_, keys)| keys.any_of(&BUILDING).is_set());
    let mut programs = Vec::new();
    if entries.is_empty() {
        return Ok(programs);
    }
    let submissions = folder.join(SUBMISSIONS);
    for group in files::children(&submissions)?.iter().filter(|path| path.is_dir()) {
        for path in files::children(group)? {
            let (mut language, mut entrypoint) = (None, None);
            for (solutions, keys) in &entries {
                if fits_pattern(solutions, path.strip_prefix(&submissions)?) {
                    language = keys.get("language").text()?.or(language);
                    entrypoint = keys.get("entrypoint").text()?.or(entrypoint);
                }
            }
            if language.is_some() || entrypoint.is_some() {
                programs.push(StatedProgram { path, language, entrypoint });
            }
        }
    }
    Ok(programs)
}

/// Each pattern for solutions, with what the file says of them.
fn entries(folder: &Path) -> Result<Vec<(String, Value)>> {
    Value::load(&folder.join(SUBMISSIONS).join("submissions.yaml"), &[])?.entries()
}

/// Naming a standard folder changes its rule. Any other pattern adds one.
fn add_rule(all: &mut Expectations, solutions: &str, keys: &Value) -> Result<()> {
    if !keys.any_of(&RULES).is_set() {
        return Ok(());
    }
    let standard = all.rules.iter().position(|rule| rule.solutions == solutions);
    let rule = standard.map_or(Rule::about(solutions), |index| all.rules.remove(index));
    let index = standard.unwrap_or(all.rules.len());
    all.rules.splice(index..index, amended(rule, keys)?);
    Ok(())
}

fn add_rule_for_cases(
    all: &mut Expectations,
    solutions: &str,
    cases: String,
    keys: &Value,
) -> Result<()> {
    for (key, value) in keys.entries()? {
        if !RULES.contains(&key.as_str()) {
            all.notes.push(not_followed(&value));
        }
    }
    all.rules
        .extend(amended(Rule { cases: Cases::Matching(cases), ..Rule::about(solutions) }, keys)?);
    Ok(())
}

fn not_followed(value: &Value) -> String {
    value.note("this key is not followed")
}

/// `rule` as `keys` change it, and then the rule that `use_for_time_limit` stands for, if any.
fn amended(mut rule: Rule, keys: &Value) -> Result<Vec<Rule>> {
    // Verdicts for the cases take the place of a legacy folder's verdict for the whole solution.
    if keys.any_of(&["permitted", "required"]).is_set() && rule.verdicts.is_some() {
        let is_for_timing = rule.is_for_timing;
        rule = Rule { is_for_timing, ..Rule::of_folder(&rule.solutions).unwrap_or(rule) };
    }
    if let Some(permitted) = verdicts(&keys.get("permitted"))? {
        rule.permitted = permitted;
    }
    if let Some(required) = verdicts(&keys.get("required"))? {
        rule.required = required;
    }
    rule.score = score_range(&keys.get("score"))?;

    let timing = keys.get("use_for_time_limit");
    let mut bound = Rule { cases: rule.cases.clone(), ..Rule::about(&rule.solutions) };
    match timing.text()?.as_deref() {
        None => return Ok(vec![rule]),
        Some(truth @ ("true" | "false")) => {
            return Ok(vec![Rule { is_for_timing: truth == "true", ..rule }]);
        }
        Some("lower") => {
            ensure!(rule.required != [Verdict::TimeLimit], timing.error("but TLE is required"));
            bound.permitted.retain(|verdict| *verdict != Verdict::TimeLimit);
        }
        Some("upper") => {
            let may_be_slow = rule.permitted.contains(&Verdict::TimeLimit);
            ensure!(may_be_slow, timing.error("but TLE is not permitted"));
            bound.required = vec![Verdict::TimeLimit];
        }
        Some(_) => return Err(timing.error("expected true, false, lower or upper")),
    }
    Ok(vec![rule, bound])
}

fn verdicts(codes: &Value) -> Result<Option<Vec<Verdict>>> {
    if !codes.is_set() {
        return Ok(None);
    }
    let mut verdicts = Vec::new();
    for code in codes.words()? {
        verdicts.push(match code.as_str() {
            "AC" => Verdict::Accepted,
            "WA" => Verdict::WrongAnswer,
            "TLE" => Verdict::TimeLimit,
            "RTE" | "RE" => Verdict::RuntimeError,
            _ => return Err(codes.error("expected a list of AC, WA, TLE and RTE")),
        });
    }
    Ok(Some(verdicts))
}

fn score_range(score: &Value) -> Result<Option<[f64; 2]>> {
    let bounds: Result<Vec<f64>, _> = score.words()?.iter().map(|bound| bound.parse()).collect();
    match bounds.as_deref() {
        Ok([]) => Ok(None),
        Ok(&[exact]) => Ok(Some([exact, exact])),
        Ok(&[least, most]) => Ok(Some([least, most])),
        _ => Err(score.error("expected a number, or a list of two")),
    }
}

const TAG: &str = "@EXPECTED_RESULTS@: ";
const SCORE_TAG: &str = "@EXPECTED_SCORE@: ";
/// In these folders, DOMjudge goes by the folder and not by the tag.
const OFFICIAL_FOLDERS: [&str; 4] =
    ["accepted", "wrong_answer", "time_limit_exceeded", "run_time_error"];
/// A longer file is data, and is not searched for a tag.
const LONGEST_SOURCE: u64 = 1 << 20;

/// Adds what is expected in DOMjudge's two ways: by a folder that is named for a verdict, or by a
/// comment such as `// @EXPECTED_RESULTS@: WRONG-ANSWER, TIMELIMIT` in a source.
fn add_domjudge_rules(all: &mut Expectations, submissions: &Path) -> Result<()> {
    if !submissions.is_dir() {
        return Ok(());
    }
    for folder in files::children(submissions)?.iter().filter(|path| path.is_dir()) {
        let name = files::name(folder);
        let verdict = domjudge_verdict(&name);
        if let Some(verdict) = verdict.filter(|_| all.of(Path::new(&*name)).is_empty()) {
            all.rules.push(rule_of_verdicts(&name, vec![verdict]));
        }
        let fixed_verdict = verdict.filter(|_| OFFICIAL_FOLDERS.contains(&&*name));
        for solution in files::children(folder)? {
            add_tag(all, &solution, solution.strip_prefix(submissions)?, fixed_verdict);
        }
    }
    Ok(())
}

/// `name` is the solution's path below `submissions/`.
fn add_tag(all: &mut Expectations, solution: &Path, name: &Path, fixed_verdict: Option<Verdict>) {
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
        match domjudge_verdict(word) {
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
            all.tags.push(Rule {
                name: codes.join(" or "),
                ..rule_of_verdicts(&text::slashed(name), verdicts)
            });
        }
    }
}

fn rule_of_verdicts(solutions: &str, verdicts: Vec<Verdict>) -> Rule {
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

fn domjudge_verdict(word: &str) -> Option<Verdict> {
    match word.to_ascii_uppercase().replace('_', "-").as_str() {
        "CORRECT" | "ACCEPTED" => Some(Verdict::Accepted),
        "WRONG-ANSWER" | "NO-OUTPUT" => Some(Verdict::WrongAnswer),
        "TIMELIMIT" | "TIME-LIMIT-EXCEEDED" => Some(Verdict::TimeLimit),
        "RUN-ERROR" | "RUN-TIME-ERROR" => Some(Verdict::RuntimeError),
        "MEMORY-LIMIT" => Some(Verdict::MemoryLimit),
        "OUTPUT-LIMIT" => Some(Verdict::OutputLimit),
        "COMPILER-ERROR" => Some(Verdict::CompileError),
        _ => None,
    }
}
