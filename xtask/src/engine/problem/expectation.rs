//! What a problem's own solutions are meant to get, and how a solution can fall short of that.
//!
//! Every format's way to say so, be it a folder's name, a YAML file or a tag, becomes a [`Rule`].

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::scoring::{Total, ROUNDING};
use crate::engine::verdict::Verdict::{
    self, Accepted, CompileError, RuntimeError, TimeLimit, WrongAnswer,
};
use crate::support::text;

/// Each row has a sub-folder of `submissions/`, the verdicts that it permits on a case, and the
/// verdicts of which some case must get one.
const FOLDERS: &[(&str, &[Verdict], &[Verdict])] = &[
    ("accepted", &[Accepted], ANY),
    ("wrong_answer", &[Accepted, WrongAnswer], &[WrongAnswer]),
    ("time_limit_exceeded", &[Accepted, TimeLimit], &[TimeLimit]),
    ("run_time_error", &[Accepted, RuntimeError], &[RuntimeError]),
    ("rejected", ANY, &[WrongAnswer, TimeLimit, RuntimeError]),
    ("brute_force", &[Accepted, TimeLimit, RuntimeError], &[TimeLimit, RuntimeError]),
    (PARTIAL, ANY, ANY),
];
const PARTIAL: &str = "partially_accepted";

/// In Kattis's legacy format, these folders name the verdict of the whole solution instead.
const LEGACY_FOLDERS: &[(&str, Verdict)] = &[
    ("accepted", Accepted),
    ("wrong_answer", WrongAnswer),
    ("time_limit_exceeded", TimeLimit),
    ("run_time_error", RuntimeError),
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
            if !is_replaced && fits_pattern(&rule.solutions, solution) {
                rules.push(rule);
            }
        }
        rules
    }
}

/// Between them, these cover every verdict of a solution that runs.
const ANY: &[Verdict] = &[Accepted, WrongAnswer, TimeLimit, RuntimeError];

#[derive(Clone)]
pub struct Rule {
    /// What reports call the rule.
    pub name: String,
    /// A pattern for the solutions that it is about, by their paths below `submissions/`.
    pub solutions: String,
    pub cases: Cases,
    /// Every case must get one of these verdicts.
    pub permitted: Vec<Verdict>,
    /// Some case must get one of these verdicts.
    pub required: Vec<Verdict>,
    /// The solution as a whole must get one of these verdicts.
    pub verdicts: Option<Vec<Verdict>>,
    /// The least and the most that the solution may score, or each group that `cases` names.
    pub score: Option<[f64; 2]>,
    /// Whether the solution must earn only a part of the full score.
    pub is_partial: bool,
    /// Whether a time limit may be worked out from the solutions.
    pub is_for_timing: bool,
}

/// The cases that a rule is about.
#[derive(Clone)]
pub enum Cases {
    All,
    /// Those that fit this pattern, or lie in a folder that does.
    Matching(String),
    Named(BTreeSet<PathBuf>),
}

/// How one solution did.
pub struct Performance<'a> {
    /// The verdict of each case, in the order in which they are judged.
    pub cases: &'a [(&'a Path, Verdict)],
    pub total: &'a Total,
}

impl Performance<'_> {
    /// The contest's verdict. Where no grader gives one, the first failure decides.
    fn verdict(&self) -> Verdict {
        let first_failure =
            self.cases.iter().map(|case| case.1).find(|verdict| *verdict != Accepted);
        self.total.verdict.or(first_failure).unwrap_or(Accepted)
    }
}

impl Rule {
    /// A rule that asks nothing yet.
    pub fn about(solutions: &str) -> Self {
        Self {
            name: solutions.into(),
            solutions: solutions.into(),
            cases: Cases::All,
            permitted: ANY.into(),
            required: ANY.into(),
            verdicts: None,
            score: None,
            is_partial: false,
            is_for_timing: true,
        }
    }

    pub fn covers(&self, case: &Path) -> bool {
        match &self.cases {
            Cases::All => true,
            Cases::Matching(cases) => fits_pattern(cases, case),
            Cases::Named(names) => names.contains(case),
        }
    }

    /// Whether the solutions must finish in time, so that the limit must leave room for them.
    pub fn must_be_in_time(&self) -> bool {
        self.is_for_timing && (!self.permitted.contains(&TimeLimit) || self.demands(Accepted))
    }

    pub fn must_be_too_slow(&self) -> bool {
        self.is_for_timing && (self.required == [TimeLimit] || self.demands(TimeLimit))
    }

    pub fn must_fail(&self) -> bool {
        let may_pass = self.verdicts.as_ref().is_none_or(|verdicts| verdicts.contains(&Accepted));
        !may_pass || !self.required.contains(&Accepted) || self.is_partial
    }

    /// Whether `verdict` is the only one that the solution as a whole may get.
    pub fn demands(&self, verdict: Verdict) -> bool {
        self.verdicts.as_deref() == Some(&[verdict])
    }

    /// How a solution breaks the rule, if it does.
    pub fn breach(&self, solution: &Performance) -> Option<String> {
        let verdict = solution.verdict();
        let is_listed = self.verdicts.as_ref().map(|verdicts| verdict.is_among(verdicts));
        if verdict == CompileError {
            return (is_listed != Some(true)).then(|| "it does not compile".into());
        }
        if is_listed == Some(false) {
            return Some(format!("its verdict is {}", verdict.code()));
        }
        self.breach_by_cases(solution).or_else(|| self.breach_by_score(solution.total))
    }

    fn breach_by_cases(&self, solution: &Performance) -> Option<String> {
        let mut has_required = false;
        for &(case, verdict) in solution.cases.iter().filter(|(case, _)| self.covers(case)) {
            let name = text::path(case);
            // A skipped case is not accepted, but it has no particular verdict either.
            if solution.total.skipped.iter().any(|skipped| skipped == case) {
                if self.permitted == [Accepted] {
                    return Some(format!("{name} is skipped, as its group needs one that failed"));
                }
                has_required |= [WrongAnswer, TimeLimit, RuntimeError]
                    .iter()
                    .all(|it| self.required.contains(it));
            } else if verdict.is_among(&self.permitted) {
                has_required |= verdict.is_among(&self.required);
            } else {
                return Some(format!("{name} is {}", verdict.code()));
            }
        }
        if has_required {
            return None;
        }
        let codes: Vec<_> = self.required.iter().map(|verdict| verdict.code()).collect();
        let place = match &self.cases {
            Cases::Matching(cases) => format!(" of {cases}"),
            Cases::All | Cases::Named(_) => String::new(),
        };
        Some(format!("no case{} is {}", text::visible(place), codes.join(" or ")))
    }

    fn breach_by_score(&self, total: &Total) -> Option<String> {
        let score = total.score?;
        if let Cases::Matching(cases) = &self.cases {
            return self.breach_by_groups(cases, total);
        }
        // A grader's verdict tells whether the solution earned anything, even with a score of 0.
        let has_earned = total.verdict.is_some() || score.points > 0.0;
        let is_partial = has_earned && !total.is_best;
        let is_broken = (self.is_partial && !is_partial) || !self.permits(score.points);
        is_broken.then(|| format!("it scores {}", score.rounded()))
    }

    fn breach_by_groups(&self, names: &str, total: &Total) -> Option<String> {
        self.score?;
        let mut groups = total.groups.clone();
        groups.retain(|(name, _)| fits_exactly(names, name));
        if groups.is_empty() {
            return Some(format!("{} is no group with a score", text::visible(names)));
        }
        let (name, points) = groups.iter().find(|(_, points)| !self.permits(*points))?;
        Some(format!("{} scores {points}", text::path(name)))
    }

    fn permits(&self, points: f64) -> bool {
        self.score
            .is_none_or(|[least, most]| least - ROUNDING <= points && points <= most + ROUNDING)
    }
}

/// Whether `path`, or a folder above it, fits `pattern`. A pattern may hold `*`, which stays within
/// one name, and `{a,b}`. That is how `submissions.yaml` names solutions and cases.
pub fn fits_pattern(pattern: &str, path: &Path) -> bool {
    path.ancestors().any(|path| fits_exactly(pattern, path))
}

/// Whether `path` itself fits `pattern`.
fn fits_exactly(pattern: &str, path: &Path) -> bool {
    if let Some(patterns) = expand_braces(pattern) {
        return patterns.iter().any(|pattern| fits_exactly(pattern, path));
    }
    let mut names = path.iter().map(|name| name.to_string_lossy());
    let mut parts = pattern.split('/').filter(|part| !part.is_empty());
    parts.all(|part| names.next().is_some_and(|name| name_fits(part, &name)))
        && names.next().is_none()
}

/// A pattern for each choice in the first `{a,b}` to close, if there is one.
fn expand_braces(pattern: &str) -> Option<Vec<String>> {
    let (head, after) = pattern.split_once('}')?;
    let (before, choices) = head.rsplit_once('{')?;
    Some(choices.split(',').map(|choice| format!("{before}{}{after}", choice.trim())).collect())
}

fn name_fits(pattern: &str, name: &str) -> bool {
    let Some((before, after)) = pattern.split_once('*') else { return pattern == name };
    let Some(rest) = name.strip_prefix(before) else { return false };
    (0..=rest.len()).any(|at| rest.get(at..).is_some_and(|end| name_fits(after, end)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pattern_fits_a_path_or_a_folder_above_it() {
        let path = Path::new("secret/07-easy/1");
        for pattern in ["secret", "secret/*-easy", "*/{06,07}*/1", "secret/"] {
            assert!(fits_pattern(pattern, path), "{pattern}");
        }
        for pattern in ["sec", "*-easy", "secret/*-hard", "secret/07-easy/1/2"] {
            assert!(!fits_pattern(pattern, path), "{pattern}");
        }
    }
}
