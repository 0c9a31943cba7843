//! `mark --debug`: runs failed solutions again with their checks on, to name the faulty line.
//!
//! This happens after the marks are given and kept. It only adds words to them.

use anyhow::{anyhow, ensure, Result};

use crate::commands::setup::Setup;
use crate::engine::batch::{Batch, CaseResult};
use crate::engine::evaluate::evaluate;
use crate::engine::program::{Builder, Diagnosis, Source};
use crate::engine::run::Runner;
use crate::engine::score::Row;
use crate::present::console::Console;
use crate::present::{diagnosis, doubt};

pub fn add_faulty_lines(rows: &mut [Row], batch: &Batch, setup: &Setup) -> Result<()> {
    let builder = &Builder { with_checks: true, ..setup.builder() };
    let mut tasks = Vec::new();
    for (index, row) in rows.iter().enumerate() {
        // The table tells of the first failure, and the feedback of the smallest.
        let mut shown = Vec::from_iter(
            row.first_failure().into_iter().chain(row.smallest_failure(batch.cases)),
        );
        shown.dedup();
        shown.retain(|&case| row.results[case].verdict.may_have_a_faulty_line());
        let source =
            row.source.clone().filter(|it| !shown.is_empty() && it.language.checks.exist());
        tasks.extend(source.map(|source| (index, source, shown)));
    }

    batch.scheduler.jobs.each(
        &tasks,
        |runner, (_, source, shown)| diagnose(runner, source, shown, batch, builder),
        |&(index, ..), found| match found {
            Ok(found) => {
                for (case, diagnosis) in found {
                    add(&mut rows[index].results[case], &diagnosis);
                }
            }
            Err(error) => {
                let name = doubt::name(&rows[index].name);
                Console::note(&format!("cannot look for the faulty line of {name}: {error:#}"));
            }
        },
    )
}

/// The fault on each of the cases at the indices `shown`, where the checks find one.
fn diagnose(
    runner: &mut Runner,
    source: &Source,
    shown: &[usize],
    batch: &Batch,
    builder: &Builder,
) -> Result<Vec<(usize, Diagnosis)>> {
    let built = builder.build(runner, source).map_err(|why| anyhow!(doubt::in_words(&why)))?;
    ensure!(built.program().is_some(), "it does not compile with its checks on");
    let mut found = Vec::new();
    for &case in shown {
        let outcome = evaluate(runner, &built, &batch.cases[case], batch.scheduler.tools)?;
        found.extend(outcome.diagnosis.map(|diagnosis| (case, diagnosis)));
    }
    Ok(found)
}

fn add(result: &mut CaseResult, diagnosis: &Diagnosis) {
    // A panic or a failed assert has named its line in the plain run already.
    if diagnosis.lines.first().is_some_and(|line| Some(line.number) == result.faulty_line) {
        return;
    }
    let (account, headline) = (&mut result.account, diagnosis::headline(diagnosis));
    account.summary += &format!("; with checks on, {headline}");
    account.details.push(format!("with checks on, {headline}"));
    account.details.extend(diagnosis::source_lines(diagnosis));
}
