//! Finds the cases by the names of the files in the archive, where `init.yml` lists none.

use std::collections::BTreeMap;

use anyhow::{bail, ensure, Result};
use regex_lite::{Match, Regex};

use super::keys::{allow_only, Keys};
use super::listed::{points_of, Entry, Test};
use crate::engine::problem::settings::not_negative;
use crate::engine::problem::yaml::Value;
use crate::support::text;

/// By default the last number in a name is the case. The number before it is the batch, unless it
/// is the end of a word, as in `p4.1.in`.
const NUMBERS: &str = r".*?(?:(?:^|\W)(?P<batch>\d+)[^\d\s]+)?(?P<case>\d+)[^\d\s]*$";

/// What a pattern has matched as a batch or a case. DMOJ puts words before numbers.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
enum Label {
    Word(String),
    Number(u128),
}

impl Label {
    fn of(found: Match) -> Self {
        found.as_str().parse().map_or_else(|_| Self::Word(found.as_str().into()), Self::Number)
    }
}

/// The files that share a batch's label. A case in no batch counts as a batch of its own number.
#[derive(Default)]
struct Found {
    is_batch: bool,
    /// The input and the answer of each case.
    cases: BTreeMap<Label, [Option<String>; 2]>,
}

/// `options` is `test_cases`, which may be left out. `names` are those of the archive's files.
pub fn entries(options: &Value, names: &[String], keys: &Keys) -> Result<Vec<Entry>> {
    allow_only(options, &["input_format", "output_format", "case_points"])?;
    let mut all = BTreeMap::<Label, Found>::new();
    for (side, (key, word)) in [("input_format", "in"), ("output_format", "out")].iter().enumerate()
    {
        let format = options.get(key);
        let own_pattern = format.text()?;
        let pattern = compile(own_pattern.as_deref().unwrap_or(NUMBERS), &format)?;
        for name in names.iter().filter(|name| own_pattern.is_some() || has_word(name, word)) {
            let Some(groups) = pattern.captures(name) else { continue };
            let Some(case) = groups.name("case").map(Label::of) else {
                bail!(format.error("the pattern needs a group (?P<case>...)"));
            };
            let batch = groups.name("batch").map(Label::of);
            let found = all.entry(batch.clone().unwrap_or(case.clone())).or_default();
            found.is_batch |= batch.is_some();
            if let Some(other) = found.cases.entry(case).or_default()[side].replace(name.clone()) {
                let (other, name) = (text::visible(other), text::visible(name));
                bail!(options.error(&format!("{other} and {name} would be the same case")));
            }
        }
    }

    let case_points = options.get("case_points");
    let points = case_points.items()?;
    let too_few = format!("expected {} numbers, one for each case or batch", all.len());
    ensure!(points.is_empty() || points.len() >= all.len(), case_points.error(&too_few));
    let mut entries = Vec::new();
    for (index, Found { is_batch, cases }) in all.into_values().enumerate() {
        let own_points = points.get(index).map_or(Ok(None), |value| value.parse(not_negative))?;
        let points = own_points.unwrap_or(points_of(keys)?);
        let test = |[input, answer]: [_; 2]| Test { input, answer, points, keys: keys.clone() };
        entries.push(Entry {
            tests: cases.into_values().map(test).collect(),
            is_batch,
            needs: Vec::new(),
        });
    }
    Ok(entries)
}

/// By default an input's name starts with `in` or has `.in` in it, and an answer's has `out` so.
fn has_word(name: &str, word: &str) -> bool {
    let name = name.to_lowercase();
    name.starts_with(word) || name.contains(&format!(".{word}"))
}

/// DMOJ matches a pattern from the start of a name, and ignores the case of letters.
fn compile(pattern: &str, place: &Value) -> Result<Regex> {
    Regex::new(&format!("(?i)^(?:{pattern})"))
        .map_err(|why| place.error(&format!("this pattern is not supported: {why}")))
}
