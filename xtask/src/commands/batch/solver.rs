//! Judges a case with the one or two programs that solve its problem.
//!
//! A crate of the workspace may have two: its binary, and a `contest.rs` that is a program of its
//! own. The case then passes only if both pass it.

use anyhow::Result;

use crate::engine::evaluate::{evaluate, Outcome, Tools};
use crate::engine::problem::{Case, EXTRA};
use crate::engine::program::Built;
use crate::engine::run::{Runner, Usage};
use crate::present::Failed;

#[derive(Clone, Copy)]
pub struct Solver<'a> {
    /// The solution that the user named, or else the workspace's binary.
    pub main: &'a Built,
    pub contest_file: Option<&'a Built>,
}

pub struct Finding {
    /// The run that failed, if one did.
    pub outcome: Outcome,
    /// This is `None` if the case passed, or if only one program ran.
    pub failed: Option<Failed>,
}

impl Finding {
    pub fn of(outcome: Outcome) -> Self {
        Self { outcome, failed: None }
    }
}

impl<'a> Solver<'a> {
    /// The cases in `extra/` go beyond the statement, so `contest.rs` need not solve them.
    pub fn for_case(case: &Case, main: &'a Built, contest_file: Option<&'a Built>) -> Self {
        Self { main, contest_file: contest_file.filter(|_| !case.is_in(EXTRA)) }
    }

    pub fn judge(self, runner: &mut Runner, case: &Case, tools: &Tools) -> Result<Finding> {
        let mut main = evaluate(runner, self.main, case, tools)?;
        let Some(contest_file) = self.contest_file else { return Ok(Finding::of(main)) };
        let contest = evaluate(runner, contest_file, case, tools)?;
        Ok(match (main.passed(), contest.passed()) {
            (true, true) => {
                main.usage = most_of(main.usage, contest.usage);
                main.cleaned = main.cleaned.or(contest.cleaned);
                Finding::of(main)
            }
            (true, false) => Finding { outcome: contest, failed: Some(Failed::ContestFile) },
            (false, true) => Finding { outcome: main, failed: Some(Failed::Binary) },
            (false, false) => Finding { outcome: main, failed: Some(Failed::Both) },
        })
    }

    /// How `contest.rs` fails `case`, whose answer is the binary's output. `None` if they agree.
    pub fn objection(
        self,
        runner: &mut Runner,
        case: &Case,
        tools: &Tools,
    ) -> Result<Option<Finding>> {
        let Some(contest_file) = self.contest_file else { return Ok(None) };
        let outcome = evaluate(runner, contest_file, case, tools)?;
        Ok((!outcome.passed()).then_some(Finding { outcome, failed: Some(Failed::ContestFile) }))
    }

    /// The program whose run a report shows.
    pub fn shown(self, failed: Option<Failed>) -> &'a Built {
        self.contest_file.filter(|_| failed == Some(Failed::ContestFile)).unwrap_or(self.main)
    }
}

fn most_of(a: Usage, b: Usage) -> Usage {
    Usage { cpu: a.cpu.max(b.cpu), wall: a.wall.max(b.wall), peak: a.peak.max(b.peak) }
}
