//! The keys of `init.yml`: which of them we follow, and how a case inherits them.

use anyhow::{bail, Result};

use crate::engine::problem::yaml::Value;

/// These may stand on a case, on its batch or at the top of the file.
const INHERITED: [&str; 9] = [
    "in",
    "out",
    "points",
    "checker",
    "binary_data",
    "output_limit_length",
    "wall_time_factor",
    // DMOJ shows this much of a wrong output, which changes no verdict.
    "output_prefix_length",
    // DMOJ's judge accepts this key, and never reads it.
    "short_circuit",
];

pub const OF_PROBLEM: &[&str] =
    &["archive", "test_cases", "pretest_test_cases", "interactive", "unbuffered", "hints"];
pub const OF_BATCH: &[&str] = &["batched", "dependencies"];

/// The keys of one case. Its own come first, then those of its batch, and then the problem's.
#[derive(Clone)]
pub struct Keys(Vec<(String, Value)>);

impl Keys {
    pub fn of_problem(root: &Value) -> Result<Self> {
        Self(Vec::new()).with(root, OF_PROBLEM)
    }

    /// Adds the keys of a batch or a case. Beside the inherited keys, it may have only its `own`.
    pub fn with(&self, inner: &Value, own: &[&str]) -> Result<Self> {
        allow_only(inner, &[own, &INHERITED].concat())?;
        let mut keys = inner.entries()?;
        keys.retain(|(key, _)| INHERITED.contains(&key.as_str()));
        keys.extend(self.0.iter().cloned());
        Ok(Self(keys))
    }

    pub fn get(&self, key: &str) -> Option<&Value> {
        self.0.iter().find(|(own, _)| own == key).map(|(_, value)| value)
    }

    pub fn parse<T>(
        &self,
        key: &str,
        parse: impl Fn(&str) -> Result<T, &'static str>,
    ) -> Result<Option<T>> {
        self.get(key).map_or(Ok(None), |value| value.parse(parse))
    }
}

/// Refuses the first key of `map` that is not among the `known`.
pub fn allow_only(map: &Value, known: &[&str]) -> Result<()> {
    for (key, value) in map.entries()? {
        if !known.contains(&key.as_str()) {
            bail!(value.error(why_refused(&key)));
        }
    }
    Ok(())
}

fn why_refused(key: &str) -> &'static str {
    match key {
        "generator" | "generator_args" | "generator_in" => {
            "generators are not supported; store the cases as files"
        }
        "signature_grader" => "signature graders are not supported",
        "custom_judge" => "graders that are written against DMOJ's Python API are not supported",
        "symlinks" => "links in the solution's folder are not supported",
        _ if key.ends_with('+') => "keys that are worked out by Python code are not supported",
        _ => "this key is not supported here",
    }
}

/// DMOJ reads the older YAML 1.1, in which `yes` and `on` are true as well.
pub fn truth(text: &str) -> Result<bool, &'static str> {
    match text.to_ascii_lowercase().as_str() {
        "true" | "yes" | "on" => Ok(true),
        "false" | "no" | "off" => Ok(false),
        _ => Err("expected true or false"),
    }
}

pub fn whole(text: &str) -> Result<u32, &'static str> {
    text.parse().map_err(|_| "expected a whole number, 0 or more")
}
