//! One demand on some solutions, and how a solution can break it.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::pattern;
use crate::engine::problem::scoring::Class::{
    self, Accepted, Crash, DoesNotCompile, TooSlow, Wrong,
};
use crate::engine::problem::scoring::{Total, ROUNDING};
use crate::support::text;

/// Between them, these cover every verdict of a solution that runs.
pub const ANY: &[Class] = &[Accepted, Wrong, TooSlow, Crash];

#[derive(Clone)]
pub struct Rule {
    /// What reports call the rule.
    pub name: String,
    /// A pattern for the solutions that it is about, by their paths below `submissions/`.
    pub solutions: String,
    pub cases: Cases,
    /// Every case must get one of these verdicts.
    pub permitted: Vec<Class>,
    /// Some case must get one of these verdicts.
    pub required: Vec<Class>,
    /// The solution as a whole must get one of these verdicts.
    pub verdicts: Option<Vec<Class>>,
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
    pub cases: &'a [(&'a Path, Class)],
    pub total: &'a Total,
}

impl Performance<'_> {
    /// The contest's verdict. Where no grader gives one, the first failure decides.
    fn verdict(&self) -> Class {
        let first_failure = self.cases.iter().map(|case| case.1).find(|class| *class != Accepted);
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
            Cases::Matching(cases) => pattern::matches(cases, case),
            Cases::Named(names) => names.contains(case),
        }
    }

    /// Whether the solutions must finish in time, so that the limit must leave room for them.
    pub fn must_be_in_time(&self) -> bool {
        self.is_for_timing && (!self.permitted.contains(&TooSlow) || self.demands(Accepted))
    }

    pub fn must_be_too_slow(&self) -> bool {
        self.is_for_timing && (self.required == [TooSlow] || self.demands(TooSlow))
    }

    pub fn must_fail(&self) -> bool {
        let may_pass = self.verdicts.as_ref().is_none_or(|verdicts| verdicts.contains(&Accepted));
        !may_pass || !self.required.contains(&Accepted) || self.is_partial
    }

    /// Whether `verdict` is the only one that the solution as a whole may get.
    pub fn demands(&self, verdict: Class) -> bool {
        self.verdicts.as_deref() == Some(&[verdict])
    }

    /// How a solution breaks the rule, if it does.
    pub fn breach(&self, solution: &Performance) -> Option<String> {
        let verdict = solution.verdict();
        let is_listed = self.verdicts.as_ref().map(|verdicts| verdict.is_among(verdicts));
        if verdict == DoesNotCompile {
            return (is_listed != Some(true)).then(|| "it does not compile".into());
        }
        if is_listed == Some(false) {
            return Some(format!("its verdict is {}", verdict.code()));
        }
        self.breach_by_cases(solution).or_else(|| self.breach_by_score(solution.total))
    }

    fn breach_by_cases(&self, solution: &Performance) -> Option<String> {
        let mut has_required = false;
        for &(case, class) in solution.cases.iter().filter(|(case, _)| self.covers(case)) {
            let name = text::path(case);
            // A skipped case is not accepted, but it has no particular verdict either.
            if solution.total.skipped.iter().any(|skipped| skipped == case) {
                if self.permitted == [Accepted] {
                    return Some(format!("{name} is skipped, as its group needs one that failed"));
                }
                has_required |= [Wrong, TooSlow, Crash].iter().all(|it| self.required.contains(it));
            } else if class.is_among(&self.permitted) {
                has_required |= class.is_among(&self.required);
            } else {
                return Some(format!("{name} is {}", class.code()));
            }
        }
        if has_required {
            return None;
        }
        let codes: Vec<_> = self.required.iter().map(|class| class.code()).collect();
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
        groups.retain(|(name, _)| pattern::matches_whole(names, name));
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
