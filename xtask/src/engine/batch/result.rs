//! What is kept of one program's outcome on one case, in this run and for later ones. The output may
//! be huge, and is not kept.

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::Result;
use serde::{Deserialize, Serialize};

use crate::engine::evaluate::{Outcome, Reason, Tools};
use crate::engine::problem::settings::{Compare, Rules, Settings, Tool};
use crate::engine::problem::{Award, Case, EXTRA};
use crate::engine::program::Built;
use crate::engine::run::{CannotStart, Usage};
use crate::engine::verdict::Verdict;
use crate::support::files;
use crate::support::hash::Hasher;

#[derive(Clone, Serialize, Deserialize)]
pub struct CaseResult {
    pub verdict: Verdict,
    pub usage: Usage,
    /// The limits that the program ran under.
    pub time_limit: Duration,
    pub memory_limit: u64,
    pub award: Option<Award>,
    /// Whether the verdict is that of the input's clean form.
    pub is_cleaned: bool,
    /// Whether the output is right apart from white space, where nobody said how that is compared.
    pub is_spaced_otherwise: bool,
    /// Whether it printed nothing at all.
    pub is_silent: bool,
    /// A hash of the output of a run that ended well. It tells whether another run went the same way.
    pub output_hash: Option<String>,
    /// The two ends of standard error after a crash. They may name a module that was missing.
    pub last_words: String,
    /// The number of the source line at which it failed, if standard error tells that.
    pub faulty_line: Option<usize>,
    /// This is set if the machine failed, so that there is no outcome. The verdict is then JE.
    #[serde(skip)]
    pub trouble: Option<Trouble>,
    pub account: Account,
}

#[derive(Clone)]
pub struct Trouble {
    pub why: String,
    /// Whether the program is missing or is no program, so that no case will do better.
    pub cannot_start: bool,
}

/// The outcome in words, which an [`Observer`](super::Observer) makes while the output is at hand.
/// The engine keeps them for the reports, and never reads them.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Account {
    /// Why it failed, in one line.
    pub summary: String,
    /// Why it failed, in full.
    pub details: Vec<String>,
    /// The details in colour, if the terminal shows that.
    pub painted: Option<Vec<String>>,
    /// This is equal for failures that have one cause whatever the input, such as a syntax error.
    pub cause: Option<String>,
}

impl CaseResult {
    pub fn of(outcome: &Outcome, case: &Case, account: Account) -> Self {
        let verdict = outcome.verdict();
        let has_ended_well =
            matches!(verdict, Verdict::Accepted | Verdict::PartlyRight | Verdict::WrongAnswer);
        let has_crashed = verdict == Verdict::RuntimeError;
        let faulty_line = outcome.diagnosis.as_ref().and_then(|diagnosis| diagnosis.lines.first());
        Self {
            verdict,
            usage: outcome.usage,
            time_limit: outcome.limits.time,
            memory_limit: outcome.limits.memory,
            award: outcome.award(),
            is_cleaned: outcome.cleaned.is_some(),
            is_spaced_otherwise: case.settings.compare.is_none() && has_the_right_words(outcome),
            is_silent: outcome.output.is_empty(),
            output_hash: has_ended_well.then(|| Hasher::default().add(&outcome.output).finish()),
            last_words: if has_crashed { both_ends(&outcome.stderr) } else { String::new() },
            faulty_line: faulty_line.map(|line| line.number),
            trouble: None,
            account,
        }
    }

    pub fn not_run(case: &Case) -> Self {
        Self {
            verdict: Verdict::NotRun,
            usage: Usage::default(),
            time_limit: case.settings.limits.time,
            memory_limit: case.settings.limits.memory,
            award: None,
            is_cleaned: false,
            is_spaced_otherwise: false,
            is_silent: true,
            output_hash: None,
            last_words: String::new(),
            faulty_line: None,
            trouble: None,
            account: Account::default(),
        }
    }

    /// The result of a case on which there was no program to run.
    pub fn unjudged(case: &Case) -> Self {
        Self { verdict: Verdict::JudgeError, ..Self::not_run(case) }
    }

    pub(super) fn after_trouble(error: &anyhow::Error, case: &Case) -> Self {
        let trouble =
            Trouble { why: format!("{error:#}"), cannot_start: error.is::<CannotStart>() };
        Self { trouble: Some(trouble), ..Self::unjudged(case) }
    }

    pub fn was_run(&self) -> bool {
        self.verdict != Verdict::NotRun
    }

    pub fn passed(&self) -> bool {
        self.verdict == Verdict::Accepted
    }

    pub fn failed(&self) -> bool {
        self.was_run() && !self.passed()
    }

    /// How right it is: 1 if it passed, 0 if it failed, and else its share.
    pub fn share(&self) -> f64 {
        match self.award {
            Some(Award::Partial(share)) => share,
            _ => f64::from(self.passed()),
        }
    }

    /// How much of its time limit it took.
    pub fn share_of_time(&self) -> f64 {
        self.usage.cpu.div_duration_f64(self.time_limit)
    }
}

fn has_the_right_words(outcome: &Outcome) -> bool {
    let Reason::Differs { answer, rules, .. } = &outcome.reason else { return false };
    let by_words = Rules { compare: Compare::Tokens, ..*rules };
    by_words.first_difference(answer, &outcome.output).is_none()
}

/// Node names the error at the start of a long trace, and Python at the end.
fn both_ends(stderr: &[u8]) -> String {
    const END: usize = 1000;
    let (start, rest) = stderr.split_at(stderr.len().min(END));
    String::from_utf8_lossy(&[start, &rest[rest.len().saturating_sub(END)..]].concat()).into()
}

/// The kept results of one program. They lie in one JSON file, each under its case's key.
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
    pub fn load(&self) -> HashMap<String, CaseResult> {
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

/// A hash of everything that can change a verdict on `case`.
///
/// Each struct is taken apart here with no `..`. So a new setting does not compile until someone has
/// decided what it means for the key.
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
