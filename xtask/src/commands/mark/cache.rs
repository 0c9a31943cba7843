//! Marks from earlier runs: a file for each solution, with an entry for each case and its settings.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::Result;
use serde_json::{json, Value};

use crate::engine::evaluate::{Tools, Verdict};
use crate::engine::problem::settings::{Settings, Tool};
use crate::engine::problem::{Award, Case, EXTRA};
use crate::engine::program::Built;
use crate::engine::run::Usage;
use crate::present::sheet::Mark;
use crate::support::files;
use crate::support::hash::Hasher;

/// A name for all of a case that bears on a verdict.
pub fn case_key(case: &Case, tools: &Tools) -> Result<String> {
    let settings = &case.settings;
    let mut hasher = Hasher::default();
    hasher.add_file(&case.input)?;
    if let Some(answer) = case.answer_file() {
        hasher.add("answer").add_file(answer)?;
    }
    if let Some(folder) = &case.files {
        for file in files::below(folder)? {
            hasher.add_path(file.strip_prefix(folder)?).add_file(&file)?;
        }
    }
    for tool in [&settings.checker, &settings.interactor] {
        let key = tool.as_ref().map(|tool| tool_key(tool, settings, tools));
        hasher.add(key.unwrap_or_default());
    }
    hasher.add(format!("{:?} {:?} {}", case.complaints, case.args, case.is_in(EXTRA)));
    hasher.add(format!("{:?} {:?} {:?}", settings.limits, settings.tool_time, settings.rules()));
    hasher.add(format!("{:?} {:?}", settings.input_file, settings.output_file));
    Ok(hasher.finish())
}

/// Which build of the tool it is, and how it is called.
fn tool_key(tool: &Tool, settings: &Settings, tools: &Tools) -> String {
    let Some(Built::Ready(_, name)) = tools.built.get(&tool.path) else {
        return "not built".into();
    };
    format!("{name} {:?} {:?}", settings.convention_of(tool), tool.args)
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
        let mut marks = BTreeMap::new();
        for (key, entry) in self.entries() {
            if let Some(mark) = decode(&entry) {
                marks.insert(key, mark);
            }
        }
        marks
    }

    /// Adds `marks`, apart from those that may be the machine's doing.
    pub fn save<'a>(&self, marks: impl Iterator<Item = (&'a str, &'a Mark)>) -> Result<()> {
        let mut entries = self.entries();
        for (key, mark) in marks {
            match mark.verdict {
                Verdict::TimeLimit | Verdict::JudgeError => entries.remove(key),
                _ => entries.insert(key.into(), encode(mark)),
            };
        }
        let text: String = entries.iter().map(|(key, entry)| format!("{key} {entry}\n")).collect();
        files::replace(&self.0, text.as_bytes())
    }

    /// Each line of the file has a key, a space and an encoded mark.
    fn entries(&self) -> BTreeMap<String, String> {
        let text = fs::read_to_string(&self.0).unwrap_or_default();
        let entries = text.lines().filter_map(|line| line.split_once(' '));
        entries.map(|(key, entry)| (key.into(), entry.into())).collect()
    }
}

fn encode(mark: &Mark) -> String {
    let micros = |time: Duration| time.as_micros() as u64;
    // As bits, so that they come back exactly.
    let (points, share) = match mark.award {
        Some(Award::Points(points)) => (Some(points.to_bits()), None),
        Some(Award::Share(share)) => (None, Some(share.to_bits())),
        None => (None, None),
    };
    let fields = json!([
        mark.verdict.code(),
        micros(mark.usage.cpu),
        micros(mark.usage.wall),
        micros(mark.limit),
        mark.usage.peak,
        points,
        share,
        mark.is_cleaned,
        mark.summary,
        mark.details
    ]);
    fields.to_string()
}

fn decode(entry: &str) -> Option<Mark> {
    let fields: [Value; 10] = serde_json::from_str(entry).ok()?;
    let [verdict, cpu, wall, limit, peak, points, share, is_cleaned, summary, details] = fields;
    let time = |micros: Value| micros.as_u64().map(Duration::from_micros);
    let points = points.as_u64().map(f64::from_bits).map(Award::Points);
    let share = share.as_u64().map(f64::from_bits).map(Award::Share);
    Some(Mark {
        verdict: Verdict::ALL.into_iter().find(|own| verdict == own.code())?,
        usage: Usage { cpu: time(cpu)?, wall: time(wall)?, peak: peak.as_u64()? },
        limit: time(limit)?,
        award: points.or(share),
        is_cleaned: is_cleaned.as_bool()?,
        summary: summary.as_str()?.into(),
        details: serde_json::from_value(details).ok()?,
    })
}
