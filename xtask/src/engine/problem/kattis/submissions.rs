//! `submissions/submissions.yaml`, which changes and adds to what is expected of the solutions.

use std::path::Path;

use anyhow::Result;

use crate::engine::problem::case::SUBMISSIONS;
use crate::engine::problem::expectation::{Class, Expectations, Rule};
use crate::engine::problem::yaml::Value;

/// Keys that say nothing on how a solution is judged.
const CREDITS: [&str; 2] = ["authors", "model_solution"];
const RULES: [&str; 4] = ["permitted", "required", "score", "use_for_time_limit"];
const NOT_FOLLOWED: [&str; 3] = ["message", "language", "entrypoint"];

pub fn expectations(folder: &Path, is_legacy: bool) -> Result<Expectations> {
    let mut all = if is_legacy { Expectations::legacy() } else { Expectations::standard() };
    let yaml = Value::load(&folder.join(SUBMISSIONS).join("submissions.yaml"), &[])?;
    for (solutions, keys) in yaml.entries()? {
        add_rule(&mut all, &solutions, &keys)?;
        for (key, value) in keys.entries()? {
            if NOT_FOLLOWED.contains(&key.as_str()) {
                all.notes.push(not_followed(&value));
            } else if !CREDITS.contains(&key.as_str()) && !RULES.contains(&key.as_str()) {
                // Any other key is a pattern for cases.
                add_rule_for_cases(&mut all, &solutions, key, &value)?;
            }
        }
    }
    Ok(all)
}

/// Naming a standard folder changes its rule. Any other pattern adds one.
fn add_rule(all: &mut Expectations, solutions: &str, keys: &Value) -> Result<()> {
    if let Some(standard) = all.rules.iter_mut().find(|rule| rule.solutions == solutions) {
        amend(standard, keys)?;
    } else if keys.any_of(&RULES).is_set() {
        let mut rule = Rule::about(solutions);
        amend(&mut rule, keys)?;
        all.rules.push(rule);
    }
    Ok(())
}

fn add_rule_for_cases(
    all: &mut Expectations,
    solutions: &str,
    cases: String,
    keys: &Value,
) -> Result<()> {
    for (key, value) in keys.entries()? {
        if key == "message" || key == "score" {
            all.notes.push(not_followed(&value));
        }
    }
    let mut rule = Rule::about(solutions);
    amend(&mut rule, keys)?;
    all.rules.push(Rule { cases: Some(cases), score: None, ..rule });
    Ok(())
}

fn not_followed(value: &Value) -> String {
    value.note("this key is not followed")
}

fn amend(rule: &mut Rule, keys: &Value) -> Result<()> {
    if let Some(permitted) = classes(&keys.get("permitted"))? {
        rule.permitted = permitted;
    }
    if let Some(required) = classes(&keys.get("required"))? {
        rule.required = required;
    }
    rule.score = score_range(&keys.get("score"))?;
    rule.is_for_timing = !keys.get("use_for_time_limit").is("false")?;
    Ok(())
}

fn classes(codes: &Value) -> Result<Option<Vec<Class>>> {
    if !codes.is_set() {
        return Ok(None);
    }
    let mut classes = Vec::new();
    for code in codes.words()? {
        match Class::from_code(&code) {
            Some(class) => classes.push(class),
            None => return Err(codes.error("expected a list of AC, WA, TLE and RTE")),
        }
    }
    Ok(Some(classes))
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
