//! What a problem's own solutions are meant to get.

use std::path::Path;

use super::scoring::{Score, ROUNDING};
use crate::support::text;

/// A verdict, as coarse as Kattis's rules have it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Class {
    Accepted,
    Wrong,
    TooSlow,
    /// Also for passing the memory limit.
    Crash,
}

use Class::{Accepted, Crash, TooSlow, Wrong};

const ANY: &[Class] = &[Accepted, Wrong, TooSlow, Crash];

/// Each sub-folder of `submissions/`: what it permits, and the verdicts of which it needs one.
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

impl Class {
    pub fn code(self) -> &'static str {
        match self {
            Accepted => "AC",
            Wrong => "WA",
            TooSlow => "TLE",
            Crash => "RE",
        }
    }

    pub fn from_code(code: &str) -> Option<Self> {
        let code = if code == "RTE" { "RE" } else { code };
        ANY.iter().copied().find(|class| class.code() == code)
    }
}

#[derive(Clone)]
pub struct Rule {
    /// What reports call it.
    pub name: String,
    /// A pattern for the solutions that it is about, from `submissions/` on.
    pub solutions: String,
    /// A pattern for the cases that it is about. `None` for all.
    pub cases: Option<String>,
    pub permitted: Vec<Class>,
    pub required: Vec<Class>,
    /// The least and the most that it may score.
    pub score: Option<[f64; 2]>,
    /// Whether a time limit may be worked out from it.
    pub is_for_timing: bool,
}

impl Rule {
    /// A rule that asks nothing yet.
    pub fn about(solutions: &str) -> Self {
        let (name, solutions) = (solutions.into(), solutions.into());
        Self {
            name,
            solutions,
            cases: None,
            permitted: ANY.into(),
            required: ANY.into(),
            score: None,
            is_for_timing: true,
        }
    }

    /// The rule of one of Kattis's sub-folders.
    pub fn of_folder(folder: &str) -> Option<Self> {
        let &(_, permitted, required) = FOLDERS.iter().find(|row| row.0 == folder)?;
        Some(Self { permitted: permitted.into(), required: required.into(), ..Self::about(folder) })
    }

    pub fn covers(&self, case: &Path) -> bool {
        self.cases.as_ref().is_none_or(|pattern| matches(pattern, case))
    }

    /// Whether it must finish in time, so that the limit must leave room for it.
    pub fn must_be_in_time(&self) -> bool {
        self.is_for_timing && !self.permitted.contains(&TooSlow)
    }

    pub fn must_be_too_slow(&self) -> bool {
        self.is_for_timing && self.required == [TooSlow]
    }

    pub fn must_fail(&self) -> bool {
        !self.required.contains(&Accepted) || self.name == PARTIAL
    }

    /// How a solution breaks it, if it does. Each case comes with its class and its own verdict.
    pub fn breach(
        &self,
        verdicts: &[(&Path, Class, &str)],
        score: Option<Score>,
    ) -> Option<String> {
        let mut has_required = false;
        for (case, class, code) in verdicts.iter().filter(|(case, ..)| self.covers(case)) {
            if !self.permitted.contains(class) {
                return Some(format!("{} is {code}", text::path(case)));
            }
            has_required |= self.required.contains(class);
        }
        if !has_required {
            let codes: Vec<_> = self.required.iter().map(|class| class.code()).collect();
            let place = self.cases.as_ref().map_or(String::new(), |cases| format!(" of {cases}"));
            return Some(format!("no case{place} is {}", codes.join(" or ")));
        }
        match score {
            Some(score) if !self.permits(score) => Some(format!("it scores {}", score.rounded())),
            _ => None,
        }
    }

    fn permits(&self, Score { points, out_of }: Score) -> bool {
        let is_partial = points > 0.0 && out_of.is_none_or(|most| points < most - ROUNDING);
        if self.name == PARTIAL && !is_partial {
            return false;
        }
        self.score
            .is_none_or(|[least, most]| (least - ROUNDING..=most + ROUNDING).contains(&points))
    }
}

#[derive(Default)]
pub struct Expectations {
    pub rules: Vec<Rule>,
    /// What a package asks for that is not checked.
    pub notes: Vec<String>,
}

impl Expectations {
    pub fn standard() -> Self {
        let rules = FOLDERS.iter().filter_map(|row| Rule::of_folder(row.0)).collect();
        Self { rules, notes: Vec::new() }
    }

    /// Kattis's legacy format lets a slow solution be wrong too, and one that crashes be anything.
    pub fn legacy() -> Self {
        let mut this = Self::standard();
        for rule in &mut this.rules {
            rule.is_for_timing = ["accepted", "time_limit_exceeded"].contains(&rule.name.as_str());
            match rule.name.as_str() {
                "time_limit_exceeded" => rule.permitted.push(Wrong),
                "run_time_error" => rule.permitted = ANY.into(),
                _ => {}
            }
        }
        this
    }

    /// The rules for the solution at this path, from `submissions/` on.
    pub fn of(&self, solution: &Path) -> Vec<&Rule> {
        self.rules.iter().filter(|rule| matches(&rule.solutions, solution)).collect()
    }
}

/// Whether `path`, or a folder above it, fits a pattern with `*` and `{a,b}`.
fn matches(pattern: &str, path: &Path) -> bool {
    if let Some(patterns) = expand_braces(pattern) {
        return patterns.iter().any(|pattern| matches(pattern, path));
    }
    let mut names = path.iter().map(|name| name.to_string_lossy());
    let mut parts = pattern.split('/').filter(|part| !part.is_empty());
    parts.all(|part| names.next().is_some_and(|name| fits(part, &name)))
}

/// A pattern for each choice in the first `{a,b}` to close, if there is one.
fn expand_braces(pattern: &str) -> Option<Vec<String>> {
    let (head, after) = pattern.split_once('}')?;
    let (before, choices) = head.rsplit_once('{')?;
    Some(choices.split(',').map(|choice| format!("{before}{}{after}", choice.trim())).collect())
}

fn fits(pattern: &str, name: &str) -> bool {
    let Some((before, after)) = pattern.split_once('*') else { return pattern == name };
    let Some(rest) = name.strip_prefix(before) else { return false };
    (0..=rest.len()).any(|at| rest.get(at..).is_some_and(|end| fits(after, end)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pattern_fits_a_path_or_a_folder_above_it() {
        let path = Path::new("secret/07-easy/1");
        for pattern in ["secret", "secret/*-easy", "*/{06,07}*/1", "secret/"] {
            assert!(matches(pattern, path), "{pattern}");
        }
        for pattern in ["sec", "*-easy", "secret/*-hard", "secret/07-easy/1/2"] {
            assert!(!matches(pattern, path), "{pattern}");
        }
    }
}
