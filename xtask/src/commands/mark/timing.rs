//! Compares the times of a problem's own solutions with its limit, or works the limit out from
//! them.

use std::time::Duration;

use anyhow::{bail, ensure, Result};

use super::gather::{gather, Entrant};
use super::marker::Marker;
use crate::commands::setup::Setup;
use crate::engine::evaluate::Verdict;
use crate::engine::problem::{Case, Problem, Timing};
use crate::present::sheet::{Mark, Row};
use crate::support::text::{self, millis, seconds};

/// Solutions run under this limit while the true one is still to be found.
const GENEROUS: Duration = Duration::from_secs(20);

/// The time limit of a package that states none, and a line on how it was found.
pub fn work_out_limit(
    problem: &Problem,
    cases: &[Case],
    setup: &Setup,
    marker: &Marker,
) -> Result<(Duration, String)> {
    let mut cases = cases.to_vec();
    for case in &mut cases {
        case.settings.set_time_limit(GENEROUS);
    }
    let mut entrants = gather(&[], problem, setup)?.entrants;
    entrants.retain(|entrant| entrant.rules.iter().any(|rule| rule.must_be_in_time()));
    let builds = marker.build(&entrants)?;

    // A solution may have to be in time on only some cases, and it may take minutes on the others.
    let due: Vec<_> = entrants.iter().map(|entrant| cases_due_in_time(entrant, &cases)).collect();
    let mut times = Vec::new();
    let mut start = 0;
    for alike in due.chunk_by(|a, b| a == b) {
        let batch = start..start + alike.len();
        start = batch.end;
        let (entrants, builds) = (&entrants[batch.clone()], &builds[batch]);
        let cases: Vec<_> = alike[0].iter().map(|&index| cases[index].clone()).collect();
        let (marks, _) = marker.mark(entrants, builds, &cases, problem, false)?;
        for (entrant, marks) in entrants.iter().zip(&marks) {
            times.extend(slowest_run(entrant, &cases, marks)?.map(|time| (time, &entrant.name)));
        }
    }
    let Some((slowest, name)) = times.into_iter().max() else {
        bail!("it states no time limit, and no accepted solution runs here; set --time-limit");
    };
    let limit = problem.timing().limit_for(slowest);
    let how = format!(
        "the package states no time limit, so by its format's rule it is {}: {} times the {} of \
         {}, rounded up",
        seconds(limit),
        problem.timing().above_accepted,
        millis(slowest),
        text::path(name)
    );
    Ok((limit, how))
}

/// The indices of the cases on which `entrant` must finish in time.
fn cases_due_in_time(entrant: &Entrant, cases: &[Case]) -> Vec<usize> {
    let is_due = |case: &Case| {
        entrant.rules.iter().any(|rule| rule.must_be_in_time() && rule.covers(&case.name))
    };
    (0..cases.len()).filter(|&index| is_due(&cases[index])).collect()
}

/// Returns `None` if the solution never ran. The time leaves out its language's `time-factor`.
fn slowest_run(entrant: &Entrant, cases: &[Case], marks: &[Mark]) -> Result<Option<Duration>> {
    for (case, mark) in cases.iter().zip(marks) {
        // The limit follows from the slowest run, and how slow this one is cannot be told.
        ensure!(
            mark.verdict != Verdict::TimeLimit,
            "it states no time limit, and none can be worked out, as {} takes over {} on {}; \
             set --time-limit",
            text::path(&entrant.name),
            seconds(mark.limit),
            text::path(&case.name)
        );
    }
    let runs = marks.iter().filter(|mark| mark.usage.has_run());
    Ok(runs.map(|mark| GENEROUS.mul_f64(share_of_limit(mark))).max())
}

/// A line on the room between the slowest accepted solution and the limit.
pub fn room_above_accepted(rows: &[Row], cases: &[Case], timing: Timing) -> Option<String> {
    let mut runs = Vec::new();
    for row in rows {
        if row.expected.as_deref() == Some("accepted") && row.verdict() == Verdict::Accepted {
            for (case, mark) in cases.iter().zip(&row.marks) {
                runs.push(AcceptedRun { row, case, mark, share: share_of_limit(mark) });
            }
        }
    }
    let slowest = runs.iter().max_by(|a, b| a.share.total_cmp(&b.share))?;
    let room = 1.0 / slowest.share.max(1e-6);
    let mut line = format!(
        "margin: the limit of {} is {room:.1} times the slowest accepted run, {} of {} on {}",
        seconds(slowest.mark.limit),
        millis(slowest.mark.usage.cpu),
        slowest.row.label(),
        text::path(&slowest.case.name),
    );
    if room < timing.above_accepted {
        line += &format!("; aim for {}", timing.above_accepted);
    }
    Some(line)
}

struct AcceptedRun<'a> {
    row: &'a Row,
    case: &'a Case,
    mark: &'a Mark,
    /// How much of the limit it took.
    share: f64,
}

/// A line on the room between the limit and the fastest solution that is too slow.
pub fn room_below_too_slow(
    entrants: &[Entrant],
    rows: &[Row],
    cases: &[Case],
    timing: Timing,
) -> Option<String> {
    let mut overshoots = Vec::new();
    for (entrant, row) in entrants.iter().zip(rows) {
        let runs = cases.iter().zip(&row.marks).filter(|(case, _)| {
            entrant.rules.iter().any(|rule| rule.must_be_too_slow() && rule.covers(&case.name))
        });
        let timed_out = runs.filter(|(_, mark)| mark.verdict == Verdict::TimeLimit);
        let most = timed_out.map(|(_, mark)| overshoot(mark)).reduce(f64::max);
        overshoots.extend(most.map(|times| (times, row.label())));
    }
    let (times, name) = overshoots.into_iter().min_by(|(a, _), (b, _)| a.total_cmp(b))?;
    let wanted = timing.below_too_slow;
    let takes = if times < wanted {
        format!("only {times:.2} times the limit; aim for {wanted}")
    } else {
        format!("over {wanted} times the limit")
    };
    Some(format!("margin: the fastest too-slow solution, {name}, takes {takes}"))
}

/// How many times the limit a timed-out run took. A run that timed out asleep might never end.
fn overshoot(mark: &Mark) -> f64 {
    if mark.usage.cpu > mark.limit {
        share_of_limit(mark)
    } else {
        f64::INFINITY
    }
}

fn share_of_limit(mark: &Mark) -> f64 {
    mark.usage.cpu.div_duration_f64(mark.limit)
}
