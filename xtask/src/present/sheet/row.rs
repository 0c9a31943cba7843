//! The marks of several solutions to one problem.

use std::collections::BTreeSet;
use std::fmt;
use std::path::{Path, PathBuf};
use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::engine::evaluate::Verdict;
use crate::engine::problem::{Award, Case, Score};
use crate::engine::run::Usage;
use crate::present::report::counts;
use crate::support::files;
use crate::support::text::{self, counted};

pub struct Sheet {
    pub problem: String,
    pub cases: Vec<Case>,
    pub rows: Vec<Row>,
    pub passed_over: Vec<PassedOver>,
    /// What the marks say of the cases and the time limit.
    pub findings: Vec<String>,
}

/// A file that was not marked.
#[derive(Clone)]
pub struct PassedOver {
    pub name: String,
    pub why: String,
}

impl PassedOver {
    pub fn new(name: &Path, why: &str) -> Self {
        Self { name: text::visible(text::slashed(name)), why: text::visible(why) }
    }

    pub fn is_about(&self, name: &Path) -> bool {
        self.name == text::visible(text::slashed(name))
    }
}

impl fmt::Display for PassedOver {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}: {}", self.name, self.why)
    }
}

pub struct Row {
    pub name: PathBuf,
    /// In a contest, the person who handed the solution in.
    pub author: Option<String>,
    /// The source files that the solution is made of.
    pub parts: BTreeSet<PathBuf>,
    /// There is one mark for each case.
    pub marks: Vec<Mark>,
    /// This is false if a fault of the judging left its score and its expectation in doubt.
    pub is_assessed: bool,
    /// `None` if it could not be judged or scored, or if its problem gives it no score.
    pub score: Option<Score>,
    pub expected: Option<String>,
    /// How it fails to be as expected.
    pub breach: Option<String>,
    /// The command that shows its first failure.
    pub rerun: Option<String>,
}

/// What is kept of one solution's outcome on one case.
#[derive(Clone, Serialize, Deserialize)]
pub struct Mark {
    pub verdict: Verdict,
    pub usage: Usage,
    /// The time limit that it ran under.
    pub limit: Duration,
    pub award: Option<Award>,
    pub is_cleaned: bool,
    pub summary: String,
    /// In plain text. A row keeps these for only a few of its failures.
    pub details: Vec<String>,
}

impl Mark {
    /// The mark for a case that could not be judged, for the reason `why`.
    pub fn unjudged(why: &str, case: &Case) -> Self {
        Self { verdict: Verdict::JudgeError, summary: text::visible(why), ..Self::not_run(case) }
    }

    pub fn not_run(case: &Case) -> Self {
        Self {
            verdict: Verdict::NotRun,
            usage: Usage::default(),
            limit: case.settings.limits.time,
            award: None,
            is_cleaned: false,
            summary: "it was not run, as it could not change the result".into(),
            details: Vec::new(),
        }
    }

    pub fn was_run(&self) -> bool {
        self.verdict != Verdict::NotRun
    }

    pub fn failed(&self) -> bool {
        self.was_run() && !self.passed()
    }

    pub fn passed(&self) -> bool {
        self.verdict == Verdict::Accepted
    }
}

impl Row {
    pub fn new(name: PathBuf, marks: Vec<Mark>) -> Self {
        Self {
            name,
            author: None,
            parts: BTreeSet::new(),
            marks,
            is_assessed: false,
            score: None,
            expected: None,
            breach: None,
            rerun: None,
        }
    }

    pub fn label(&self) -> String {
        text::visible(text::slashed(&self.name))
    }

    /// The indices of the cases that it failed.
    pub fn failures(&self) -> impl Iterator<Item = usize> + '_ {
        (0..self.marks.len()).filter(|&case| self.marks[case].failed())
    }

    /// The case that gives the verdict. One that was not judged leaves the whole row in doubt.
    pub fn first_failure(&self) -> Option<usize> {
        let unjudged =
            self.failures().find(|&case| self.marks[case].verdict == Verdict::JudgeError);
        unjudged.or(self.failures().next())
    }

    /// Of the `cases` that it failed, the index of the one with the shortest input.
    pub fn smallest_failure(&self, cases: &[Case]) -> Option<usize> {
        self.failures().min_by_key(|&case| files::length(&cases[case].input))
    }

    pub fn verdict(&self) -> Verdict {
        self.first_failure().map_or(Verdict::Accepted, |case| self.marks[case].verdict)
    }

    /// Whether it passed every case, and broke no rule.
    pub fn is_flawless(&self) -> bool {
        self.first_failure().is_none() && self.breach.is_none()
    }

    /// `None` if nothing is expected of it, or if a fault of the judging leaves that in doubt.
    pub fn is_as_expected(&self) -> Option<bool> {
        let is_known = self.is_assessed || self.breach.is_some();
        (self.expected.is_some() && is_known).then_some(self.breach.is_none())
    }

    pub fn passed(&self) -> usize {
        self.marks.iter().filter(|mark| mark.passed()).count()
    }

    pub fn points(&self) -> Option<f64> {
        self.score.map(Score::rounded)
    }

    /// The most CPU time of any case. `None` if it never ran.
    pub fn most_time(&self) -> Option<Duration> {
        self.runs().map(|usage| usage.cpu).max()
    }

    /// The most memory of any case. `None` if it never ran, or if its memory is unknown.
    pub fn most_mib(&self) -> Option<f64> {
        self.runs().filter_map(|usage| usage.peak).max().map(text::mib)
    }

    fn runs(&self) -> impl Iterator<Item = Usage> + '_ {
        self.marks.iter().map(|mark| mark.usage).filter(|usage| usage.has_run())
    }
}

impl Sheet {
    pub fn has_expectations(&self) -> bool {
        self.rows.iter().any(|row| row.expected.is_some())
    }

    /// The whole sheet in one line.
    pub fn tally(&self) -> String {
        let count = |verdict| self.rows.iter().filter(|row| row.verdict() == verdict).count();
        let solutions = counted(self.rows.len(), "solution");
        let cases = counted(self.cases.len(), "case");
        let mut line =
            format!("{solutions} marked on {cases}; {} accepted", count(Verdict::Accepted));
        for failure in counts(self.rows.iter().map(Row::verdict)) {
            line += &format!(", {failure}");
        }
        let not_run =
            self.rows.iter().flat_map(|row| &row.marks).filter(|it| !it.was_run()).count();
        if not_run > 0 {
            line += &format!("; {not_run} of {} runs left out", self.rows.len() * self.cases.len());
        }
        let unmet = self.rows.iter().filter(|row| row.breach.is_some()).count();
        if unmet > 0 {
            line += &format!("; {unmet} not as expected");
        } else if self.has_expectations() && self.rows.iter().all(|row| row.is_assessed) {
            line += "; all as expected";
        }
        line
    }

    /// A solution that never ran, as one that does not compile, fails no case in particular.
    pub fn first_failing_case(&self, row: &Row) -> Option<&Case> {
        let is_all_unjudged = row.marks.iter().all(|mark| mark.verdict == Verdict::JudgeError);
        if row.verdict() == Verdict::CompileError || (is_all_unjudged && row.rerun.is_none()) {
            return None;
        }
        Some(&self.cases[row.first_failure()?])
    }
}
