//! What a problem's own solutions are meant to get.

pub mod pattern;
mod rule;

use std::path::Path;

use self::rule::ANY;
pub use self::rule::{Cases, Performance, Rule};
use super::scoring::Class::{self, Accepted, Crash, TooSlow, Wrong};

/// Each row has a sub-folder of `submissions/`, the verdicts that it permits on a case, and the
/// verdicts of which some case must get one.
const FOLDERS: &[(&str, &[Class], &[Class])] = &[
    ("accepted", &[Accepted], ANY),
    ("wrong_answer", &[Accepted, Wrong], &[Wrong]),
    ("time_limit_exceeded", &[Accepted, TooSlow], &[TooSlow]),
    ("run_time_error", &[Accepted, Crash], &[Crash]),
    ("rejected", ANY, &[Wrong, TooSlow, Crash]),
    ("brute_force", &[Accepted, TooSlow, Crash], &[TooSlow, Crash]),
    (PARTIAL, ANY, ANY),
];
const PARTIAL: &str = "partially_accepted";

/// In Kattis's legacy format, these folders name the verdict of the whole solution instead.
const LEGACY_FOLDERS: &[(&str, Class)] = &[
    ("accepted", Accepted),
    ("wrong_answer", Wrong),
    ("time_limit_exceeded", TooSlow),
    ("run_time_error", Crash),
    (PARTIAL, Accepted),
];

impl Rule {
    /// The rule of one of Kattis's sub-folders.
    pub fn of_folder(folder: &str) -> Option<Self> {
        let &(_, permitted, required) = FOLDERS.iter().find(|row| row.0 == folder)?;
        Some(Self {
            permitted: permitted.into(),
            required: required.into(),
            is_partial: folder == PARTIAL,
            ..Self::about(folder)
        })
    }
}

#[derive(Default)]
pub struct Expectations {
    pub rules: Vec<Rule>,
    /// The rules that solutions state in their own source. Each takes the place of the rule of its
    /// solution's folder.
    pub tags: Vec<Rule>,
    /// What a package asks for that is not checked.
    pub notes: Vec<String>,
}

impl Expectations {
    pub fn standard() -> Self {
        let rules = FOLDERS.iter().filter_map(|row| Rule::of_folder(row.0)).collect();
        Self { rules, ..Self::default() }
    }

    pub fn legacy() -> Self {
        let mut this = Self::standard();
        for rule in &mut this.rules {
            if let Some(&(folder, verdict)) = LEGACY_FOLDERS.iter().find(|row| row.0 == rule.name) {
                let is_partial = rule.is_partial;
                *rule = Rule { verdicts: Some(vec![verdict]), is_partial, ..Rule::about(folder) };
            }
            rule.is_for_timing = ["accepted", "time_limit_exceeded"].contains(&rule.name.as_str());
        }
        this
    }

    /// The rules for the solution at this path below `submissions/`.
    pub fn of(&self, solution: &Path) -> Vec<&Rule> {
        let tag = self.tags.iter().find(|tag| Path::new(&tag.solutions) == solution);
        let mut rules = Vec::from_iter(tag);
        for rule in &self.rules {
            let is_replaced = tag.is_some() && solution.parent() == Some(rule.solutions.as_ref());
            if !is_replaced && pattern::matches(&rule.solutions, solution) {
                rules.push(rule);
            }
        }
        rules
    }
}
