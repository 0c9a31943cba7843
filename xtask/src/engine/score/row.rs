//! One hand-in's row in the table of marks.

use std::path::PathBuf;
use std::time::Duration;

use crate::engine::batch::CaseResult;
use crate::engine::doubt::Doubt;
use crate::engine::hand_ins::{HandIn, PassedOver};
use crate::engine::problem::{Case, Rule, Score};
use crate::engine::program::Source;
use crate::engine::run::Usage;
use crate::engine::verdict::Verdict;
use crate::support::files;

pub struct Row {
    /// The name of its program's file or, if no one program counts, that of the hand-in.
    pub name: PathBuf,
    /// Where the user keeps the hand-in.
    pub origin: PathBuf,
    /// In a contest, the person who handed it in.
    pub author: Option<String>,
    /// The program that counts, if one does.
    pub source: Option<Source>,
    /// There is one for each case.
    pub results: Vec<CaseResult>,
    /// This is `None` if there is a `doubt`, or if the problem gives the row no score.
    pub score: Option<Score>,
    /// Why it is not marked.
    pub doubt: Option<Doubt>,
    /// What it is expected to get.
    pub rules: Vec<Rule>,
    /// The name of the first of the `rules` that it breaks, and how it does.
    pub breach: Option<(String, String)>,
    /// Whether enough is known to say that it keeps the `rules`.
    pub is_expectation_settled: bool,
    pub surprise: Option<Surprise>,
    /// The files of the hand-in that have no part in its mark.
    pub passed_over: Vec<PassedOver>,
    pub rerun: Option<Rerun>,
}

/// How the program of a row is judged again with the same verdict.
pub struct Rerun {
    pub path: PathBuf,
    pub is_alone: bool,
    /// Whether a run on one case might pick another program, or other files for it.
    pub needs_all_cases: bool,
}

/// A result of a package's own grading that the row's cases do not suggest.
#[derive(Clone, Copy)]
pub enum Surprise {
    Graded(Verdict),
    AcceptedWithAFailure,
    AcceptedWithoutFullScore,
}

impl Row {
    /// The row of a hand-in that has not run.
    pub fn unjudged(hand_in: &HandIn, cases: &[Case]) -> Self {
        Self {
            name: hand_in.name.clone(),
            origin: hand_in.origin.clone(),
            author: None,
            source: None,
            results: cases.iter().map(CaseResult::unjudged).collect(),
            score: None,
            doubt: None,
            rules: hand_in.rules.clone(),
            breach: None,
            is_expectation_settled: false,
            surprise: None,
            passed_over: Vec::new(),
            rerun: None,
        }
    }

    pub(super) fn withhold(&mut self, doubt: Doubt) {
        // A second run would show a verdict that may not be this hand-in's at all.
        if !matches!(doubt, Doubt::Unjudged(_) | Doubt::Spacing(_) | Doubt::MissingCases) {
            self.rerun = None;
        }
        (self.score, self.doubt) = (None, Some(doubt));
    }

    /// The verdict of the first failure. A row that is not marked has JE, whatever its cases have.
    /// A problem's own solution keeps its verdict while a case is missing, as it may break a rule.
    pub fn verdict(&self) -> Verdict {
        match &self.doubt {
            Some(Doubt::MissingCases) if !self.rules.is_empty() => {}
            Some(_) => return Verdict::JudgeError,
            None => {}
        }
        self.first_failure().map_or(Verdict::Accepted, |case| self.results[case].verdict)
    }

    /// The indices of the cases that its program failed.
    pub fn failures(&self) -> impl Iterator<Item = usize> + '_ {
        (0..self.results.len()).filter(|&case| self.source.is_some() && self.results[case].failed())
    }

    /// A case that was not judged leaves the whole row in doubt, and so comes first.
    pub fn first_failure(&self) -> Option<usize> {
        match self.doubt {
            Some(Doubt::Unjudged(case)) => Some(case),
            _ => self.failures().next(),
        }
    }

    /// Of the `cases` that it failed, the index of the one with the shortest input.
    pub fn smallest_failure(&self, cases: &[Case]) -> Option<usize> {
        self.failures().min_by_key(|&case| files::length(&cases[case].input))
    }

    pub fn passes_all(&self) -> bool {
        self.results.iter().all(CaseResult::passed)
    }

    /// Whether it is marked, passed every case, and broke no rule.
    pub fn is_flawless(&self) -> bool {
        self.doubt.is_none() && self.first_failure().is_none() && self.breach.is_none()
    }

    /// What reports call the rule that it is held to.
    pub fn expected(&self) -> Option<&str> {
        self.rules.first().map(|rule| rule.name.as_str())
    }

    /// `None` if nothing is expected of it, or if too little is known to tell.
    pub fn is_as_expected(&self) -> Option<bool> {
        let is_known = self.is_expectation_settled || self.breach.is_some();
        (!self.rules.is_empty() && is_known).then_some(self.breach.is_none())
    }

    pub fn passed(&self) -> usize {
        self.results.iter().filter(|result| result.passed()).count()
    }

    /// The cases that it passed, with the shares of those that are partly right.
    pub(super) fn share(&self) -> f64 {
        self.results.iter().map(CaseResult::share).sum()
    }

    pub fn points(&self) -> Option<f64> {
        self.score.map(Score::rounded)
    }

    /// The most CPU time of any case. `None` if it never ran.
    pub fn most_time(&self) -> Option<Duration> {
        self.runs().map(|usage| usage.cpu).max()
    }

    /// The most bytes of memory of any case. `None` if it never ran, or if its memory is unknown.
    pub fn most_memory(&self) -> Option<u64> {
        self.runs().filter_map(|usage| usage.peak).max()
    }

    fn runs(&self) -> impl Iterator<Item = Usage> + '_ {
        self.results.iter().map(|result| result.usage).filter(|usage| usage.has_run())
    }
}
