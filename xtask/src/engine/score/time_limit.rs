//! Works out the time limit of a package that states none, from the times of its own solutions.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::Result;

use crate::engine::batch::{Batch, Request, Scheduler, Stop};
use crate::engine::hand_ins::HandIn;
use crate::engine::problem::{Case, Problem};
use crate::engine::program::Builder;
use crate::engine::trial::Trial;
use crate::engine::verdict::Verdict;

/// Solutions run under this limit while the true one is still to be found.
const GENEROUS: Duration = Duration::from_secs(20);

pub struct WorkedOut {
    pub limit: Duration,
    /// The slowest run that the limit must leave room for, without its language's `time-factor`.
    pub slowest: Duration,
    pub solution: PathBuf,
}

pub enum NoLimit {
    NothingRuns,
    /// This `solution` ran out of time on this `case`, so that nobody can tell how slow it is.
    TooSlow {
        solution: PathBuf,
        case: PathBuf,
        limit: Duration,
    },
}

/// `own` are the solutions that come with `problem`.
pub fn work_out_limit(
    problem: &Problem,
    cases: &[Case],
    own: &[HandIn],
    scheduler: Scheduler,
    builder: Builder,
) -> Result<Result<WorkedOut, NoLimit>> {
    let mut cases = cases.to_vec();
    for case in &mut cases {
        case.settings.set_time_limit(GENEROUS);
    }
    let mut own = own.to_vec();
    own.retain(|hand_in| hand_in.rules.iter().any(|rule| rule.must_be_in_time()));
    let batch = &Batch::new(problem, &cases, scheduler);
    let built = Trial { batch, builder, stop: Stop::Never }.build(&own)?;

    // A solution may have to be in time on only some cases, and it may take minutes on the others.
    let due: Vec<_> = own.iter().map(|hand_in| cases_due_in_time(hand_in, &cases)).collect();
    let (mut names, mut requests) = (Vec::new(), Vec::new());
    for (programs, due) in built.iter().zip(&due) {
        for attempt in &programs.attempts {
            names.push(&attempt.name);
            requests.push(Request { only: Some(due), ..Request::new(&attempt.built) });
        }
    }

    let mut times = Vec::new();
    for (solution, results) in names.into_iter().zip(batch.run(&requests)?) {
        for (case, result) in cases.iter().zip(results).filter(|(_, it)| it.usage.has_run()) {
            if result.verdict == Verdict::TimeLimit {
                let (solution, case) = (solution.clone(), case.name.clone());
                return Ok(Err(NoLimit::TooSlow { solution, case, limit: result.time_limit }));
            }
            times.push((GENEROUS.mul_f64(result.share_of_time()), solution));
        }
    }
    let Some((slowest, solution)) = times.into_iter().max() else {
        return Ok(Err(NoLimit::NothingRuns));
    };
    let limit = problem.timing().limit_for(slowest);
    Ok(Ok(WorkedOut { limit, slowest, solution: solution.clone() }))
}

/// The indices of the cases on which `hand_in` must finish in time.
fn cases_due_in_time(hand_in: &HandIn, cases: &[Case]) -> Vec<usize> {
    let is_due = |case: &Case| {
        hand_in.rules.iter().any(|rule| rule.must_be_in_time() && rule.covers(&case.name))
    };
    (0..cases.len()).filter(|&index| is_due(&cases[index])).collect()
}
