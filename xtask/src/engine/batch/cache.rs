//! Keeps results for later runs. Each program has one JSON file, with its result for each case's key.
//!
//! A case's key is a hash of everything that can change a verdict on that case. Each struct is taken
//! apart here with no `..`. So a new setting does not compile until someone has decided what it
//! means for the key.

use crate::engine::verdict::Verdict;
use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::result::CaseResult;
use crate::engine::evaluate::Tools;
use crate::engine::problem::settings::{Settings, Tool};
use crate::engine::problem::{Case, EXTRA};
use crate::engine::program::Built;
use crate::support::files;
use crate::support::hash::Hasher;

/// The kept results of one program.
pub struct Store(PathBuf);

impl Store {
    /// `program` is the name of its build.
    pub fn of(program: &str, cache: &Path) -> Self {
        // A new version of the judge may judge otherwise.
        let mut hasher = Hasher::default();
        hasher.add(program).add_stamp(&std::env::current_exe().unwrap_or_default());
        Self(cache.join("marks").join(hasher.finish()))
    }

    /// The results by the key of each case. A file that cannot be read holds none.
    pub fn load(&self) -> BTreeMap<String, CaseResult> {
        serde_json::from_slice(&fs::read(&self.0).unwrap_or_default()).unwrap_or_default()
    }

    /// Adds `results`, apart from those that may be the machine's doing.
    pub fn save<'a>(&self, results: impl Iterator<Item = (&'a str, &'a CaseResult)>) -> Result<()> {
        let mut kept = self.load();
        for (key, result) in results {
            match result.verdict {
                Verdict::TimeLimit | Verdict::JudgeError => kept.remove(key),
                _ => kept.insert(key.into(), result.clone()),
            };
        }
        files::replace(&self.0, &serde_json::to_vec(&kept)?)
    }
}

pub fn case_key(case: &Case, tools: &Tools) -> Result<String> {
    // No program sees a case's name. It matters only in that `extra/` has a rule of its own.
    let Case { problem: _, name: _, input, answer: _, complaints, args, files, settings } = case;
    let mut hasher = Hasher::default();
    hasher.add(format!("{complaints:?} {args:?} {}", case.is_in(EXTRA)));
    hasher.add_file(input)?;
    if let Some(answer) = case.answer_file() {
        hasher.add("answer").add_file(answer)?;
    }
    if let Some(folder) = files {
        for file in files::below(folder)? {
            hasher.add_path(file.strip_prefix(folder)?).add_file(&file)?;
        }
    }
    add_settings(&mut hasher, settings, tools);
    Ok(hasher.finish())
}

fn add_settings(hasher: &mut Hasher, settings: &Settings, tools: &Tools) {
    let Settings {
        limits,
        compare,
        ignore_case,
        tolerance,
        built_in,
        checkers,
        interactor,
        convention,
        full_marks,
        score_files,
        is_unbuffered,
        most_passes,
        tool_time,
        input_file,
        output_file,
        // An open limit is settled before any case runs, and only generators are told sizes.
        time_limit_is_open: _,
        sizes: _,
        // `mark` does not check the inputs.
        validator: _,
    } = settings;
    hasher.add(format!("{limits:?} {compare:?} {ignore_case} {tolerance:?}"));
    hasher.add(format!("{convention:?} {most_passes} {tool_time:?}"));
    hasher.add(format!("{input_file:?} {output_file:?}"));
    hasher.add(format!("{built_in:?} {full_marks} {score_files:?} {is_unbuffered}"));
    for checker in checkers {
        add_tool(hasher.add("checker"), checker, tools);
    }
    if let Some(interactor) = interactor {
        add_tool(hasher.add("interactor"), interactor, tools);
    }
}

fn add_tool(hasher: &mut Hasher, tool: &Tool, tools: &Tools) {
    let Tool { path, convention, args, is_unbuffered } = tool;
    hasher.add(format!("{convention:?} {args:?} {is_unbuffered}"));
    // The build's name covers the tool's files, wherever they lie. A tool that did not build gives
    // JE, which is never kept.
    if let Some(Built::Ready(_, name)) = tools.built.get(path) {
        hasher.add(name);
    }
}
