//! `submissions/submissions.yaml`, which changes and adds to what is expected of the solutions.

use std::path::Path;

use anyhow::Result;

use super::yaml::Value;
use crate::problem::case::SUBMISSIONS;
use crate::problem::expectation::{Class, Expectations, Rule};

/// Keys that say nothing on how a solution is judged.
const CREDITS: [&str; 2] = ["authors", "model_solution"];
const RULES: [&str; 4] = ["permitted", "required", "score", "use_for_time_limit"];
const NOT_FOLLOWED: [&str; 3] = ["message", "language", "entrypoint"];

pub fn expectations(folder: &Path, is_legacy: bool) -> Result<Expectations> {
    let mut all = if is_legacy { Expectations::legacy() } else { Expectations::standard() };
    let yaml = Value::load(&folder.join(SUBMISSIONS).join("submissions.yaml"), &[])?;
    for (solutions, keys) in yaml.entries()? {
        // Naming a standard folder changes its rule. Any other pattern adds one.
        let standard = all.rules.iter().position(|rule| rule.solutions == solutions);
        let rule = standard.map_or(Rule::about(&solutions), |at| all.rules.remove(at));
        if standard.is_some() || RULES.iter().any(|key| keys.get(key).is_set()) {
            all.rules.insert(standard.unwrap_or(all.rules.len()), amend(rule, &keys)?);
        }
        for (key, value) in keys.entries()? {
            if NOT_FOLLOWED.contains(&key.as_str()) {
                all.notes.push(value.error("this key is not followed").to_string());
            } else if !CREDITS.contains(&key.as_str()) && !RULES.contains(&key.as_str()) {
                let unchecked = value
                    .entries()?
                    .into_iter()
                    .filter(|(key, _)| key == "message" || key == "score");
                all.notes.extend(
                    unchecked.map(|(_, value)| value.error("this key is not followed").to_string()),
                );
                let rule = amend(Rule { cases: Some(key), ..Rule::about(&solutions) }, &value)?;
                all.rules.push(Rule { score: None, ..rule });
            }
        }
    }
    Ok(all)
}

fn amend(mut rule: Rule, keys: &Value) -> Result<Rule> {
    for (key, classes) in [("permitted", &mut rule.permitted), ("required", &mut rule.required)] {
        let value = keys.get(key);
        if value.is_set() {
            let named: Option<_> =
                value.words()?.iter().map(|code| Class::from_code(code)).collect();
            *classes =
                named.ok_or_else(|| value.error("expected a list of AC, WA, TLE and RTE"))?;
        }
    }
    let score = keys.get("score");
    let bounds: Result<Vec<f64>, _> = score.words()?.iter().map(|bound| bound.parse()).collect();
    rule.score = match bounds.as_deref() {
        Ok([]) => None,
        Ok(&[exact]) => Some([exact; 2]),
        Ok(&[least, most]) => Some([least, most]),
        _ => return Err(score.error("expected a number, or a list of two")),
    };
    rule.is_for_timing = keys.get("use_for_time_limit").text()?.as_deref() != Some("false");
    Ok(rule)
}
