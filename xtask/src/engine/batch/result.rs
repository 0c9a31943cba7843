//! What is kept of one program's outcome on one case. The output may be huge, and is not kept.

use crate::engine::verdict::Verdict;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::engine::evaluate::{Outcome, Reason};
use crate::engine::problem::rules::{Compare, Rules};
use crate::engine::problem::{Award, Case};
use crate::engine::run::{CannotStart, Usage};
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
    /// A hash of a wrong output, which tells whether another run went the same way.
    pub wrong_output: Option<String>,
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
        let is_wrong = matches!(verdict, Verdict::WrongAnswer | Verdict::PartlyRight);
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
            wrong_output: is_wrong.then(|| Hasher::default().add(&outcome.output).finish()),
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
            wrong_output: None,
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
