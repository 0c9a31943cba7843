//! The cases and batches of `init.yml`, in the order in which DMOJ runs them.

use anyhow::{bail, ensure, Result};

use super::keys::{whole, Keys, OF_BATCH};
use crate::engine::problem::settings::not_negative;
use crate::engine::problem::yaml::Value;

/// One member of `test_cases`: a batch, or a case that is in no batch.
pub struct Entry {
    pub tests: Vec<Test>,
    pub is_batch: bool,
    /// The indices of the earlier entries that must pass.
    pub needs: Vec<usize>,
}

pub struct Test {
    /// The names of its files. A file that is not named counts as empty.
    pub input: Option<String>,
    pub answer: Option<String>,
    pub points: f64,
    pub keys: Keys,
}

impl Test {
    fn with(keys: Keys) -> Result<Self> {
        let file = |key| keys.parse(key, |name| Ok(name.to_owned()));
        let (input, answer) = (file("in")?, file("out")?);
        Ok(Self { input, answer, points: points_of(&keys)?, keys })
    }
}

pub fn points_of(keys: &Keys) -> Result<f64> {
    Ok(keys.parse("points", not_negative)?.unwrap_or(1.0))
}

/// Adds the members of `list` to the `entries` that come before them.
pub fn add(entries: &mut Vec<Entry>, list: &Value, of_problem: &Keys) -> Result<()> {
    for item in list.items()? {
        let entry = if item.get("batched").is_set() {
            batch(&item, entries, of_problem)?
        } else {
            let test = Test::with(of_problem.with(&item, &[])?)?;
            Entry { tests: vec![test], is_batch: false, needs: Vec::new() }
        };
        entries.push(entry);
    }
    Ok(())
}

fn batch(batch: &Value, earlier: &[Entry], of_problem: &Keys) -> Result<Entry> {
    let keys = of_problem.with(batch, OF_BATCH)?;
    let mut tests = Vec::new();
    for item in batch.get("batched").items()? {
        ensure!(!item.get("batched").is_set(), item.error("a batch cannot hold a batch"));
        tests.push(Test::with(keys.with(&item, &[])?)?);
    }
    ensure!(!tests.is_empty(), batch.error("the batch has no cases"));

    // A dependency counts only batches, and from 1.
    let batches: Vec<_> = (0..earlier.len()).filter(|&index| earlier[index].is_batch).collect();
    let mut needs = Vec::new();
    for dependency in batch.get("dependencies").items()? {
        let number = dependency.parse(whole)?.unwrap_or(0) as usize;
        if !(1..=batches.len()).contains(&number) {
            bail!(dependency.error("expected the number of an earlier batch, from 1"));
        }
        needs.push(batches[number - 1]);
    }
    Ok(Entry { tests, is_batch: true, needs })
}
