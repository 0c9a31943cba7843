//! `mark --debug`: runs failed solutions again with their checks on, to name the faulty line.
//!
//! This happens after the marks are given and kept. It only adds words to them.

use anyhow::{bail, Result};

use super::gather::Entrant;
use super::marker::Marker;
use crate::engine::evaluate::evaluate;
use crate::engine::problem::Case;
use crate::engine::program::{build, Built, Fault};
use crate::engine::run::Runner;
use crate::present::console::Console;
use crate::present::fault;
use crate::present::sheet::Row;
use crate::support::text;

/// There is one of `rows` for each of `entrants`.
pub fn add_faulty_lines(
    rows: &mut [Row],
    entrants: &[Entrant],
    cases: &[Case],
    marker: &Marker,
) -> Result<()> {
    let mut tasks = Vec::new();
    for (index, row) in rows.iter().enumerate() {
        // The table tells of the first failure, and the feedback of the smallest.
        let mut shown: Vec<_> =
            row.first_failure().into_iter().chain(row.smallest_failure(cases)).collect();
        shown.dedup();
        shown.retain(|&case| row.marks[case].verdict.may_have_a_faulty_line());
        if !shown.is_empty() && entrants[index].source.language.checks.exist() {
            tasks.push((index, shown));
        }
    }
    marker.jobs.each(
        &tasks,
        |runner, (index, shown)| find_faults(runner, &entrants[*index], shown, cases, marker),
        |(index, _), found| match found {
            Ok(faults) => add(&mut rows[*index], faults),
            Err(error) => {
                let name = text::path(&entrants[*index].name);
                Console::note(&format!("cannot look for the faulty line of {name}: {error:#}"));
            }
        },
    )
}

/// The fault on each of the cases at the indices `shown`, where the checks find one.
fn find_faults(
    runner: &mut Runner,
    entrant: &Entrant,
    shown: &[usize],
    cases: &[Case],
    marker: &Marker,
) -> Result<Vec<(usize, Fault)>> {
    let mut source = entrant.source.clone();
    source.language.turn_checks_on();
    let built = build(runner, &source, &marker.tools.cache)?;
    if let Built::Failed(_) = built {
        bail!("it does not compile with its checks on");
    }
    let mut faults = Vec::new();
    for &case in shown {
        let outcome = evaluate(runner, &built, &cases[case], &marker.tools)?;
        faults.extend(outcome.fault.map(|fault| (case, fault)));
    }
    Ok(faults)
}

fn add(row: &mut Row, faults: Vec<(usize, Fault)>) {
    for (case, fault) in faults {
        let (mark, headline) = (&mut row.marks[case], fault::headline(&fault));
        // A panic or a failed assert has named its line in the plain run already.
        if mark.summary.ends_with(&headline) {
            continue;
        }
        mark.summary += &format!("; with checks on, {headline}");
        mark.details.push(format!("with checks on, {headline}"));
        mark.details.extend(fault::source_lines(&fault));
    }
}
