//! The marks of several solutions to one problem.

use std::path::PathBuf;
use std::time::Duration;

use crate::evaluate::Verdict;
use crate::present::report::counts;
use crate::problem::{Award, Case, Score};
use crate::run::Usage;
use crate::text::{self, counted};

pub struct Sheet {
    pub problem: String,
    pub cases: Vec<Case>,
    pub rows: Vec<Row>,
    /// Files that were not marked, each with why.
    pub passed_over: Vec<(String, String)>,
    /// What the marks say of the cases and the time limit.
    pub findings: Vec<String>,
}

pub struct Row {
    pub name: PathBuf,
    /// One for each case.
    pub marks: Vec<Mark>,
    /// `None` if it could not be judged or scored.
    pub score: Option<Score>,
    pub expected: Option<String>,
    /// How it fails to be as expected.
    pub breach: Option<String>,
    /// The command that shows its first failure.
    pub rerun: Option<String>,
}

/// What is kept of one solution's outcome on one case.
#[derive(Clone)]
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
    pub fn passed(&self) -> bool {
        self.verdict == Verdict::Accepted
    }
}

impl Row {
    pub fn new(name: PathBuf, marks: Vec<Mark>) -> Self {
        Self { name, marks, score: None, expected: None, breach: None, rerun: None }
    }

    pub fn label(&self) -> String {
        text::visible(text::slashed(&self.name))
    }

    /// The indices of the cases that it failed.
    pub fn failures(&self) -> impl Iterator<Item = usize> + '_ {
        (0..self.marks.len()).filter(|&case| !self.marks[case].passed())
    }

    /// The case that gives the verdict. One that was not judged leaves the whole row in doubt.
    pub fn first_failure(&self) -> Option<usize> {
        let unjudged =
            self.failures().find(|&case| self.marks[case].verdict == Verdict::JudgeError);
        unjudged.or(self.failures().next())
    }

    pub fn verdict(&self) -> Verdict {
        self.first_failure().map_or(Verdict::Accepted, |case| self.marks[case].verdict)
    }

    pub fn passed(&self) -> usize {
        self.marks.len() - self.failures().count()
    }

    pub fn points(&self) -> Option<f64> {
        self.score.map(|score| (score.points * 100.0).round() / 100.0)
    }

    /// The most time and memory of any case. `None` if it never ran.
    pub fn most_used(&self) -> Option<(Duration, u64)> {
        let runs = self.marks.iter().map(|mark| mark.usage).filter(|usage| !usage.wall.is_zero());
        runs.map(|usage| (usage.cpu, usage.peak)).reduce(|a, b| (a.0.max(b.0), a.1.max(b.1)))
    }
}

impl Sheet {
    pub fn has_expectations(&self) -> bool {
        self.rows.iter().any(|row| row.expected.is_some())
    }

    /// The whole sheet in one line.
    pub fn tally(&self) -> String {
        let count = |verdict| self.rows.iter().filter(|row| row.verdict() == verdict).count();
        let (solutions, cases) =
            (counted(self.rows.len(), "solution"), counted(self.cases.len(), "case"));
        let mut line =
            format!("{solutions} marked on {cases}; {} accepted", count(Verdict::Accepted));
        for failure in counts(self.rows.iter().map(Row::verdict)) {
            line += &format!(", {failure}");
        }
        let unmet = self.rows.iter().filter(|row| row.breach.is_some()).count();
        if unmet > 0 {
            line += &format!("; {unmet} not as expected");
        } else if self.has_expectations() && count(Verdict::JudgeError) == 0 {
            line += "; all as expected";
        }
        line
    }

    pub fn titles(&self) -> Vec<&'static str> {
        let expected = self.has_expectations().then_some("expected");
        let rest = ["passed", "score", "slowest", "memory", "first failure"];
        ["solution", "verdict"].into_iter().chain(expected).chain(rest).collect()
    }

    /// A row as people read it, under the [`titles`](Self::titles).
    pub fn cells(&self, row: &Row) -> Vec<String> {
        let mut cells = vec![row.label(), row.verdict().code().into()];
        if self.has_expectations() {
            let met = if row.breach.is_some() { "NOT MET" } else { "met" };
            cells.push(row.expected.as_ref().map_or("", |_| met).into());
        }
        let used = row.most_used();
        cells.extend([
            format!("{}/{}", row.passed(), row.marks.len()),
            row.points().map_or("-".into(), |points| points.to_string()),
            used.map_or("-".into(), |(time, _)| text::millis(time)),
            used.map_or("-".into(), |(_, peak)| format!("{:.1} MiB", text::mib(peak))),
            self.first_failing_case(row).map_or(String::new(), |case| text::path(&case.name)),
        ]);
        cells
    }

    /// A solution that does not compile fails no case in particular.
    pub fn first_failing_case(&self, row: &Row) -> Option<&Case> {
        row.first_failure()
            .filter(|_| row.verdict() != Verdict::CompileError)
            .map(|case| &self.cases[case])
    }
}
