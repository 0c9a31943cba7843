//! Marks from earlier runs: a file for each solution, with an entry for each case and its settings.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::Result;
use serde_json::{json, Value};

use crate::evaluate::{Tools, Verdict};
use crate::files;
use crate::hash::Hasher;
use crate::present::sheet::Mark;
use crate::problem::{Award, Case, EXTRA};
use crate::program::Built;
use crate::run::Usage;

/// A name for all of a case that bears on a verdict.
pub fn case_key(case: &Case, tools: &Tools) -> Result<String> {
    let (settings, mut hasher) = (&case.settings, Hasher::default());
    hasher.add_file(&case.input)?;
    if let Some(answer) = case.answer_file() {
        hasher.add("answer").add_file(answer)?;
    }
    if let Some(folder) = &case.files {
        for file in files::below(folder)? {
            hasher.add_path(file.strip_prefix(folder)?).add_file(&file)?;
        }
    }
    for (role, tool) in [("checker", &settings.checker), ("interactor", &settings.interactor)] {
        if let Some((tool, Built::Ready(_, name))) =
            tool.as_ref().and_then(|tool| Some((tool, tools.built.get(&tool.path)?)))
        {
            hasher.add(format!(
                "{role} {name} {:?} {:?}",
                tool.convention.unwrap_or(settings.convention),
                tool.args
            ));
        } else {
            hasher.add(format!("{role} {}", tool.is_some()));
        }
    }
    let own = (&case.complaints, &case.args, case.is_in(EXTRA));
    let rest = (
        settings.limits,
        settings.tool_time,
        settings.rules(),
        &settings.input_file,
        &settings.output_file,
    );
    Ok(hasher.add(format!("{own:?} {rest:?}")).finish())
}

/// The marks of one solution.
pub struct Store(PathBuf);

impl Store {
    pub fn of(solution: &str, cache: &Path) -> Self {
        // A new version of the judge may judge otherwise.
        let mut hasher = Hasher::default();
        hasher.add(solution).add_stamp(&std::env::current_exe().unwrap_or_default());
        Self(cache.join("marks").join(hasher.finish()))
    }

    /// By the key of each case. Whatever cannot be read is run again.
    pub fn load(&self) -> BTreeMap<String, Mark> {
        let text = fs::read_to_string(&self.0).unwrap_or_default();
        let entry = |line: &str| {
            let (key, mark) = line.split_once(' ')?;
            Some((key.into(), decode(&serde_json::from_str(mark).ok()?)?))
        };
        text.lines().filter_map(entry).collect()
    }

    /// Adds `marks`, apart from those that may be the machine's doing.
    pub fn save<'a>(&self, marks: impl Iterator<Item = (&'a str, &'a Mark)>) -> Result<()> {
        let old = fs::read_to_string(&self.0).unwrap_or_default();
        let mut entries: BTreeMap<_, _> = old
            .lines()
            .filter_map(|line| line.split_once(' '))
            .map(|(key, mark)| (key, mark.to_owned()))
            .collect();
        for (key, mark) in marks {
            match mark.verdict {
                Verdict::TimeLimit | Verdict::JudgeError => entries.remove(key),
                _ => entries.insert(key, encode(mark).to_string()),
            };
        }
        let text: String = entries.iter().map(|(key, mark)| format!("{key} {mark}\n")).collect();
        files::replace(&self.0, text.as_bytes())
    }
}

fn encode(mark: &Mark) -> Value {
    let [cpu, wall, limit] =
        [mark.usage.cpu, mark.usage.wall, mark.limit].map(|time| time.as_micros() as u64);
    let (points, share) = match mark.award {
        Some(Award::Points(points)) => (Some(points.to_bits()), None),
        Some(Award::Share(share)) => (None, Some(share.to_bits())),
        None => (None, None),
    };
    json!([
        mark.verdict.code(),
        cpu,
        wall,
        limit,
        mark.usage.peak,
        points,
        share,
        mark.is_cleaned,
        mark.summary,
        mark.details
    ])
}

fn decode(entry: &Value) -> Option<Mark> {
    let [verdict, cpu, wall, limit, peak, points, share, is_cleaned, summary, details] =
        &entry.as_array()?[..]
    else {
        return None;
    };
    let time = |micros: &Value| micros.as_u64().map(Duration::from_micros);
    let number = |bits: &Value| bits.as_u64().map(f64::from_bits);
    Some(Mark {
        verdict: Verdict::ALL.into_iter().find(|own| verdict == own.code())?,
        usage: Usage { cpu: time(cpu)?, wall: time(wall)?, peak: peak.as_u64()? },
        limit: time(limit)?,
        award: number(points).map(Award::Points).or(number(share).map(Award::Share)),
        is_cleaned: is_cleaned.as_bool()?,
        summary: summary.as_str()?.into(),
        details: details
            .as_array()?
            .iter()
            .map(|line| line.as_str().map(String::from))
            .collect::<Option<_>>()?,
    })
}
