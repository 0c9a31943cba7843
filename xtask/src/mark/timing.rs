//! How the times of a problem's own solutions stand to its limit.

use std::time::Duration;

use anyhow::{Context, Result};

use super::gather::Entrant;
use super::marker::{Build, Marker};
use crate::evaluate::Verdict;
use crate::files;
use crate::present::sheet::{Mark, Row};
use crate::problem::{Case, Rule, Timing};
use crate::text::{self, millis, seconds};

/// What solutions run under while the limit is still to be found.
const GENEROUS: Duration = Duration::from_secs(20);

/// The time limit of a package that states none, and a line on how it was found.
pub fn work_out_limit(
    entrants: &[Entrant],
    builds: &[Build],
    cases: &[Case],
    timing: Timing,
    marker: &Marker,
) -> Result<(Duration, String)> {
    let mut cases = cases.to_vec();
    cases.iter_mut().for_each(|case| case.settings.set_time_limit(GENEROUS));
    let in_time = entrants
        .iter()
        .zip(builds)
        .filter(|(entrant, _)| entrant.rules.iter().any(|rule| rule.must_be_in_time()));
    let (entrants, builds): (Vec<_>, Vec<_>) = in_time.unzip();
    let mut times = Vec::new();
    for (entrant, marks) in entrants.iter().zip(marker.mark(&builds, &cases)?) {
        let runs = runs_under(entrant, Rule::must_be_in_time, &cases, &marks);
        let ended = runs
            .filter(|(_, mark)| mark.verdict != Verdict::TimeLimit && !mark.usage.wall.is_zero());
        times
            .extend(ended.map(|(_, mark)| (GENEROUS.mul_f64(share_of_limit(mark)), &entrant.name)));
    }
    let (slowest, name) = times.into_iter().max().context(
        "it states no time limit, and has no accepted solution that runs here; set --time-limit",
    )?;
    let limit = timing.limit_for(slowest);
    let how = format!(
        "{} times the {} of {}, rounded up",
        timing.above_accepted,
        millis(slowest),
        text::path(name)
    );
    Ok((
        limit,
        format!(
            "the package states no time limit, so by its format's rule it is {}: {how}",
            seconds(limit)
        ),
    ))
}

/// Lines on the room that the limit leaves above the slowest accepted solution, and below the
/// fastest one that is too slow.
pub fn margins(
    entrants: &[Entrant],
    builds: &[Build],
    rows: &[Row],
    cases: &[Case],
    timing: Timing,
    marker: &Marker,
) -> Result<Vec<String>> {
    let mut lines = Vec::new();
    let accepted = rows.iter().filter(|row| {
        row.expected.as_deref() == Some("accepted") && row.verdict() == Verdict::Accepted
    });
    let runs = accepted
        .flat_map(|row| cases.iter().zip(&row.marks).map(move |(case, mark)| (row, case, mark)));
    if let Some((row, case, mark)) =
        runs.max_by(|a, b| share_of_limit(a.2).total_cmp(&share_of_limit(b.2)))
    {
        let room = 1.0 / share_of_limit(mark).max(1e-6);
        lines.push(format!(
            "margin: the limit of {} is {room:.1} times the slowest accepted run, {} of {} on {}{}",
            seconds(mark.limit),
            millis(mark.usage.cpu),
            row.label(),
            text::path(&case.name),
            if room < timing.above_accepted {
                format!("; aim for {}", timing.above_accepted)
            } else {
                String::new()
            }
        ));
    }

    // A run was ended at the limit, so only another run can tell how far beyond it would go.
    let mut too_slow = Vec::new();
    for ((entrant, build), row) in entrants.iter().zip(builds).zip(rows) {
        let runs = runs_under(entrant, Rule::must_be_too_slow, cases, &row.marks);
        let mut ended: Vec<_> = runs
            .filter(|(_, mark)| mark.verdict == Verdict::TimeLimit)
            .map(|(case, _)| case)
            .collect();
        ended.sort_by_key(|case| std::cmp::Reverse(files::length(&case.input)));
        too_slow.extend((!ended.is_empty()).then_some((row, build, ended)));
    }
    let (wanted, mut overshoots) = (timing.below_too_slow, Vec::new());
    marker.jobs.each(
        &too_slow,
        |runner, (_, build, ended)| {
            let mut most = 1.0_f64;
            for &case in ended {
                let mut case = case.clone();
                case.settings.limits.time = case.settings.limits.time.mul_f64(wanted);
                let mark = marker.run(runner, build, &case);
                if mark.verdict == Verdict::TimeLimit {
                    return f64::INFINITY;
                }
                most = most.max(share_of_limit(&mark) * wanted);
            }
            most
        },
        |(row, ..), overshoot| overshoots.push((overshoot, row.label())),
    )?;
    lines.extend(overshoots.into_iter().min_by(|a, b| a.0.total_cmp(&b.0)).map(|(overshoot, name)| match overshoot.is_finite() {
        true => format!("margin: the fastest too-slow solution, {name}, takes only {overshoot:.1} times the limit; aim for {wanted}"),
        false => format!("margin: the fastest too-slow solution, {name}, takes over {wanted} times the limit"),
    }));
    Ok(lines)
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
