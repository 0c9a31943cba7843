//! How the times of a problem's own solutions stand to its limit.

use std::cmp::Reverse;
use std::time::Duration;

use anyhow::{bail, Result};

use super::gather::{gather, Entrant};
use super::marker::{Build, Marker};
use crate::evaluate::Verdict;
use crate::files;
use crate::present::sheet::{Mark, Row};
use crate::problem::{Case, Problem, Rule, Timing};
use crate::program::Languages;
use crate::run::Runner;
use crate::text::{self, millis, seconds};

/// What solutions run under while the limit is still to be found.
const GENEROUS: Duration = Duration::from_secs(20);

/// The time limit of a package that states none, and a line on how it was found.
pub fn work_out_limit(
    problem: &Problem,
    cases: &[Case],
    languages: &Languages,
    marker: &Marker,
) -> Result<(Duration, String)> {
    let mut cases = cases.to_vec();
    cases.iter_mut().for_each(|case| case.settings.set_time_limit(GENEROUS));
    let mut entrants = gather(&[], problem, languages)?.entrants;
    entrants.retain(|entrant| entrant.rules.iter().any(|rule| rule.must_be_in_time()));
    let (marks, _) = marker.mark(&marker.build(&entrants, problem)?, &cases)?;

    let mut times = Vec::new();
    for (entrant, marks) in entrants.iter().zip(&marks) {
        for (_, mark) in runs_under(entrant, Rule::must_be_in_time, &cases, marks) {
            if mark.verdict != Verdict::TimeLimit && !mark.usage.wall.is_zero() {
                times.push((GENEROUS.mul_f64(share_of_limit(mark)), &entrant.name));
            }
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

/// A line on the room between the slowest accepted solution and the limit.
pub fn room_above_accepted(rows: &[Row], cases: &[Case], timing: Timing) -> Option<String> {
    let mut runs = Vec::new();
    for row in rows {
        if row.expected.as_deref() == Some("accepted") && row.verdict() == Verdict::Accepted {
            runs.extend(cases.iter().zip(&row.marks).map(|(case, mark)| (row, case, mark)));
        }
    }
    let (row, case, mark) =
        runs.into_iter().max_by(|a, b| share_of_limit(a.2).total_cmp(&share_of_limit(b.2)))?;
    let (room, wanted) = (1.0 / share_of_limit(mark).max(1e-6), timing.above_accepted);
    let advice = if room < wanted { format!("; aim for {wanted}") } else { String::new() };
    Some(format!(
        "margin: the limit of {} is {room:.1} times the slowest accepted run, {} of {} on {}{advice}",
        seconds(mark.limit),
        millis(mark.usage.cpu),
        row.label(),
        text::path(&case.name),
    ))
}

/// A line on the room between the limit and the fastest solution that is too slow.
pub fn room_below_too_slow(
    entrants: &[Entrant],
    builds: &[Build],
    rows: &[Row],
    cases: &[Case],
    timing: Timing,
    marker: &Marker,
) -> Result<Option<String>> {
    let mut too_slow = Vec::new();
    for ((entrant, build), row) in entrants.iter().zip(builds).zip(rows) {
        let runs = runs_under(entrant, Rule::must_be_too_slow, cases, &row.marks);
        let timed_out = runs.filter(|(_, mark)| mark.verdict == Verdict::TimeLimit);
        let timed_out: Vec<_> = timed_out.map(|(case, _)| case).collect();
        if !timed_out.is_empty() {
            too_slow.push((row.label(), build, timed_out));
        }
    }
    let (wanted, mut overshoots) = (timing.below_too_slow, Vec::new());
    marker.jobs.each(
        &too_slow,
        |runner, (_, build, cases)| overshoot(runner, build, cases, wanted, marker),
        |(name, ..), times| overshoots.push((times, name)),
    )?;
    let Some((times, name)) = overshoots.into_iter().min_by(|a, b| a.0.total_cmp(&b.0)) else {
        return Ok(None);
    };
    let takes = if times.is_finite() {
        format!("only {times:.1} times the limit; aim for {wanted}")
    } else {
        format!("over {wanted} times the limit")
    };
    Ok(Some(format!("margin: the fastest too-slow solution, {name}, takes {takes}")))
}

/// How many times the limit a solution takes on the slowest of `cases`; infinity if over `most`.
///
/// Its runs were ended at the limit, so only new ones can tell.
fn overshoot(
    runner: &mut Runner,
    build: &Build,
    cases: &[&Case],
    most: f64,
    marker: &Marker,
) -> f64 {
    let mut cases: Vec<_> = cases.iter().map(|&case| case.clone()).collect();
    cases.sort_by_key(|case| Reverse(files::length(&case.input)));
    let mut times = 1.0_f64;
    for case in &mut cases {
        case.settings.limits.time = case.settings.limits.time.mul_f64(most);
        let mark = marker.run(runner, build, case);
        if mark.verdict == Verdict::TimeLimit {
            return f64::INFINITY;
        }
        times = times.max(share_of_limit(&mark) * most);
    }
    times
}

fn share_of_limit(mark: &Mark) -> f64 {
    mark.usage.cpu.div_duration_f64(mark.limit)
}

/// The runs that one of the entrant's rules of this `kind` is about.
fn runs_under<'a>(
    entrant: &'a Entrant,
    kind: fn(&Rule) -> bool,
    cases: &'a [Case],
    marks: &'a [Mark],
) -> impl Iterator<Item = (&'a Case, &'a Mark)> {
    cases.iter().zip(marks).filter(move |(case, _)| {
        entrant.rules.iter().any(|rule| kind(rule) && rule.covers(&case.name))
    })
}
